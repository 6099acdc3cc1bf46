/* Opens a source, and gives the whole of what it holds. */
#include <errno.h>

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

static gboolean read_files(DiagSource *source, const char *const *paths, GError **error)
{
	g_autoptr(DiagImport) import = diag_import_new();
	g_autoptr(GString) names = g_string_new(NULL);

	for (; *paths; paths++) {
		if (!diag_import_path(import, *paths, error))
			return FALSE;
		diag_text_add(names, ", ", "%s", diag_input_name(*paths));
	}
	if (import->restated)
		diag_log(&source->settings, DIAG_LOG_WARNING, "%s", import->restated);
	source->whole = diag_import_finish(import);
	if (!source->whole->source)
		source->whole->source = g_strdup(names->str);
	diag_fabric_finish(source->whole, source->aliases);
	return TRUE;
}

DiagSource *diag_source_new(const DiagSettings *settings, const char *const *paths, GError **error)
{
	g_autoptr(DiagSource) source = g_new0(DiagSource, 1);

	source->settings = *settings;
	source->live = !paths || !*paths;
	source->unswept = diag_fabric_new();
	source->clock_offset = g_get_real_time() - g_get_monotonic_time();
	if (!read_name_map(source, error) || (!source->live && !read_files(source, paths, error)))
		return NULL;
	return g_steal_pointer(&source);
}

DiagSource *diag_source_new_on(const DiagSource *source, const DiagPort *local)
{
	DiagSettings settings = source->settings;
	DiagSource *other;

	settings.name_map = NULL;
	settings.device = local->node->texts[DIAG_TEXT_DEVICE];
	settings.port = local->number;
	other = diag_source_new(&settings, NULL, NULL);
	other->aliases = source->aliases ? g_hash_table_ref(source->aliases) : NULL;
	return other;
}

void diag_source_free(DiagSource *source)
{
	if (!source)
		return;
	diag_engine_free(source->engine);
	diag_fabric_free(source->whole);
	diag_fabric_free(source->adapters);
	diag_fabric_free(source->unswept);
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

DiagFabric *diag_source_adapters(DiagSource *source, GError **error)
{
	g_autoptr(DiagFabric) adapters = NULL;

	if (!source->live || source->adapters)
		return source->live ? source->adapters : source->whole;
	adapters = diag_fabric_new();
	if (!diag_sysfs_read(adapters, DIAG_SYSFS_CLASS) && errno != ENOENT) {
		diag_fail(error, DIAG_ERROR_IO, "%s: %s", DIAG_SYSFS_CLASS, g_strerror(errno));
		return NULL;
	}
	adapters->source = g_strdup(g_get_host_name());
	adapters->of_this_host = TRUE;
	adapters->time = g_get_real_time();
	/* Without the name map: a local adapter goes by its device's name. */
	diag_fabric_finish(adapters, NULL);
	source->adapters = g_steal_pointer(&adapters);
	return source->adapters;
}

DiagEngine *diag_source_engine(DiagSource *source, GError **error)
{
	DiagTransport *transport;
	DiagFabric *adapters;

	if (source->engine)
		return source->engine;
	adapters = diag_source_adapters(source, error);
	if (!adapters ||
	    !diag_local_port_choose(adapters, &source->settings, &source->local, error))
		return NULL;
	transport = diag_umad_open(&source->local, &source->settings, error);
	if (!transport)
		return NULL;
	source->engine = diag_engine_new(transport, &source->settings);
	diag_engine_header(source->engine)->local_lid = diag_source_local_lid(source);
	return source->engine;
}

DiagFabric *diag_source_fabric(DiagSource *source, GError **error)
{
	g_autofree char *local = NULL;

	if (source->whole || !diag_source_engine(source, error))
		return source->whole;
	source->whole = diag_sweep(source->engine, &source->settings, NULL, error);
	if (!source->whole)
		return NULL;
	local = diag_port_label(source->local.ports[DIAG_SMI]);
	source->whole->source = g_strjoin(" ", g_get_host_name(), local, NULL);
	diag_fabric_finish(source->whole, source->aliases);
	return source->whole;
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
