/* The source that is files. */
#include <libdiag/import/import.h>
#include <libdiag/source/private.h>

enum {
	MAX_DISPUTES_SHOWN = 20
};

static void warn_of_disputes(const DiagSource *source)
{
	guint count = 0;

	DIAG_FOR_EACH_NODE(node, source->whole) {
		DIAG_FOR_EACH_PORT(port, node) {
			g_autofree char *label = port->dispute ? diag_port_label(port) : NULL;

			if (label && ++count <= MAX_DISPUTES_SHOWN)
				diag_log(&source->settings, DIAG_LOG_WARNING, "%s: %s", label,
					 port->dispute);
		}
	}
	if (count > MAX_DISPUTES_SHOWN)
		diag_log(&source->settings, DIAG_LOG_WARNING,
			 "the files disagree about %u more ports; ibaudit -v lists them all",
			 count - MAX_DISPUTES_SHOWN);
}

gboolean diag_files_open(DiagSource *source, const char *const *paths, GError **error)
{
	g_autoptr(DiagImport) import = diag_import_new();
	g_autoptr(DiagLater) later = diag_later_new(import->fabric);
	g_autoptr(GString) names = g_string_new(NULL);

	import->skip_groups = source->settings.skip_groups;
	import->among_others = paths[1] != NULL;
	import->later = later;
	for (; *paths; paths++) {
		diag_later_begin(later, diag_input_name(*paths));
		if (!diag_import_path(import, *paths, error))
			return FALSE;
		diag_later_end(later);
		diag_text_add(names, ", ", "%s", diag_input_name(*paths));
	}
	if (import->restated)
		diag_log(&source->settings, DIAG_LOG_WARNING, "%s", import->restated);
	source->whole = diag_import_finish(import);
	diag_later_finish(later);
	if (!source->whole->source)
		source->whole->source = g_strdup(names->str);
	diag_fabric_finish(source->whole, source->aliases);
	warn_of_disputes(source);
	return TRUE;
}

static DiagFabric *whole(DiagSource *source, G_GNUC_UNUSED GError **error)
{
	return source->whole;
}

static DiagPort *find(DiagSource *source, const DiagTarget *target, GError **error)
{
	return diag_fabric_find(source->whole, target, error);
}

static gboolean read_groups(G_GNUC_UNUSED DiagSource *source, DiagSelection *selection,
			    guint groups, GError **error)
{
	return !(groups & DIAG_GROUP_COUNTERS) || diag_mark_uncounted(selection->ports) ||
	       diag_fail(error, DIAG_ERROR_NOT_FOUND,
			 "the input holds no counters; ibsweep --save FILE --counters stores them");
}

const DiagSourceMethods diag_files_methods = { whole, whole, find, read_groups };
