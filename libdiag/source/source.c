/* Opens a source, and passes each question on to live.c or files.c. */
#include <libdiag/import/import.h>
#include <libdiag/source/private.h>

enum {
	NAP = 100000 /* microseconds between looks at the stop flag */
};

static gboolean read_name_map(DiagSource *source, GError **error)
{
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
	g_auto(DiagLines) lines = { 0 };

	if (!source->settings.name_map)
		return TRUE;
	if (!diag_lines_open(&lines, source->settings.name_map, error))
		return FALSE;
	source->aliases = diag_name_map_read(&lines, warnings, error);
	for (guint i = 0; source->aliases && i < warnings->len; i++)
		diag_log(&source->settings, DIAG_LOG_WARNING, "%s", (char *)warnings->pdata[i]);
	return source->aliases != NULL;
}

DiagSource *diag_source_new(const DiagSettings *settings, const char *const *paths, GError **error)
{
	g_autoptr(DiagSource) source = g_new0(DiagSource, 1);

	source->settings = *settings;
	source->live = !paths || !*paths;
	source->methods = source->live ? &diag_live_methods : &diag_files_methods;
	source->unswept = diag_fabric_new();
	source->clock_offset = g_get_real_time() - g_get_monotonic_time();
	if (!read_name_map(source, error) ||
	    (!source->live && !diag_files_open(source, paths, error)))
		return NULL;
	return g_steal_pointer(&source);
}

void diag_source_free(DiagSource *source)
{
	if (!source)
		return;
	diag_engine_free(source->engine);
	diag_fabric_free(source->whole);
	diag_fabric_free(source->adapters);
	diag_fabric_free(source->unswept);
	diag_fabric_free(source->directory);
	g_clear_pointer(&source->aliases, g_hash_table_unref);
	g_free(source);
}

gboolean diag_source_is_live(const DiagSource *source)
{
	return source->live;
}

guint diag_source_local_lid(const DiagSource *source)
{
	const DiagPort *local =
		source->live ? source->local.ports[DIAG_GSI] : source->whole->origin;

	return local ? diag_port_get(local, DIAG_FIELD_LID) : 0;
}

DiagFabric *diag_source_fabric(DiagSource *source, GError **error)
{
	return source->methods->fabric(source, error);
}

DiagFabric *diag_source_adapters(DiagSource *source, GError **error)
{
	return source->methods->adapters(source, error);
}

DiagPort *diag_source_find(DiagSource *source, const DiagTarget *target, GError **error)
{
	return source->methods->find(source, target, error);
}

gboolean diag_source_read(DiagSource *source, DiagSelection *selection, guint groups,
			  GError **error)
{
	if (!groups)
		return TRUE;
	if (!source->methods->read(source, selection, groups, error))
		return FALSE;
	diag_selection_update(selection, source);
	return TRUE;
}

void diag_source_prepare_for_change(DiagSource *source)
{
	source->for_change = TRUE;
}

gboolean diag_source_pause(const DiagSource *source, double seconds, GError **error)
{
	gint64 end = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC), left;

	while ((left = end - g_get_monotonic_time()) > 0) {
		if (diag_is_stopped(&source->settings))
			return diag_fail(error, DIAG_ERROR_INTERRUPTED, "interrupted");
		g_usleep(MIN(left, NAP));
	}
	return TRUE;
}
