/* From the names of hosts to their ports. */
#include <libdiag/source/private.h>

DiagHosts *diag_source_find_hosts(DiagSource *source, char *const *names, GError **error)
{
	DiagFabric *fabric;

	if (!source->whole && !diag_source_engine(source, error))
		return NULL;
	if (!source->whole && diag_source_read_hosts(source, names))
		return diag_hosts_find(source->unswept, names);
	fabric = diag_source_fabric(source, error);
	return fabric ? diag_hosts_find(fabric, names) : NULL;
}

DiagSelection *diag_source_select_hosts(const DiagSource *source, const DiagHosts *hosts,
					gboolean ends_only)
{
	g_autoptr(GPtrArray) ports =
		g_ptr_array_copy(ends_only ? hosts->adapter_ports : hosts->ports, NULL, NULL);

	return diag_selection_new(source, hosts->fabric, ports, FALSE);
}
