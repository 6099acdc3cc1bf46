/* Finds out whether a request failed because the local port itself takes no SMPs. */
#include <libdiag/source/private.h>

static gboolean ask_local_port(DiagSource *source, GError **error)
{
	DiagRecord *info = diag_read_node_info(source->engine, &(DiagRoute){ 0 }, error);

	if (info)
		diag_record_free(info);
	return info != NULL;
}

gboolean diag_source_refuses_smps(DiagSource *source)
{
	g_autoptr(GError) error = NULL;

	return !diag_source_engine(source, NULL) ||
	       (!ask_local_port(source, &error) && error->code == DIAG_ERROR_IO);
}

gboolean diag_source_blame_local_port(DiagSource *source, GError **error)
{
	g_autofree char *label = diag_port_label(source->local.ports[DIAG_SMI]);
	g_autoptr(GError) cause = NULL;
	DiagError code = (*error)->code;

	if ((code != DIAG_ERROR_SILENT && code != DIAG_ERROR_INVALID && code != DIAG_ERROR_IO) ||
	    source->whole || source->unswept->nodes->len || ask_local_port(source, &cause) ||
	    cause->code == DIAG_ERROR_INTERRUPTED)
		return FALSE;
	g_clear_error(error);
	source->takes_no_smps = TRUE;
	if (cause->code == DIAG_ERROR_IO)
		diag_fail(
			error, DIAG_ERROR_IO,
			"%s does not accept subnet management packets (SMPs), so it may be a virtual function; to reach the fabric, name a physical function with -C, or use another host",
			label);
	else
		diag_fail(
			error, DIAG_ERROR_SILENT,
			"the local port %s does not answer: %s; it may be a virtual function, or %s",
			label, cause->message, diag_source_key_advice(source));
	return TRUE;
}

const char *diag_source_key_advice(const DiagSource *source)
{
	return source->settings.m_key ? "have a different M_Key from the one given" :
					"need an M_Key (-y)";
}

DiagPort *diag_source_find_local(DiagSource *source, const DiagTarget *target, DiagPort *local,
				 GError **error)
{
	g_autoptr(GError) failure = NULL;
	DiagPort *port = diag_source_engine(source, NULL) ?
				 diag_source_find(source, target, &failure) :
				 local;

	if (!failure)
		return port;
	if (!source->takes_no_smps || source->for_change) {
		g_propagate_error(error, g_steal_pointer(&failure));
		return NULL;
	}
	diag_log(&source->settings, DIAG_LOG_WARNING, "showing only what sysfs knows: %s",
		 failure->message);
	g_clear_pointer(&source->engine, diag_engine_free);
	return local;
}
