#include <src/ibaudit/site.h>

Site site_of(const DiagFinding *finding)
{
	GPtrArray *ports = finding->ports;
	const DiagPort *first = ports->len ? ports->pdata[0] : NULL;
	const DiagPort *port = diag_finding_site(finding);
	Site site = { first ? diag_port_node(first) : NULL };

	if (port && diag_port_number(port)) {
		site = (Site){ diag_port_node(port), { port, diag_port_peer(port) } };
		/* A link that is gone has two ports that are no longer peers. */
		if (port == first && ports->len > 1 && !g_ptr_array_find(ports, site.ends[1], NULL))
			site.ends[1] = ports->pdata[1];
		return site;
	}
	if (port)
		return (Site){ diag_port_node(port) };
	/* An adapter that stands for its host may be the healthy one. */
	for (guint i = 0; i < ports->len; i++)
		if (diag_port_node(ports->pdata[i]) != site.node ||
		    g_str_has_prefix(finding->rule->name, "host."))
			site.node = NULL;
	return site;
}
