#include <libdiag/fabric/private.h>
#include <libdiag/routing/managers.h>

enum {
	SM_MASTER = 3
};

static int rank(const DiagPort *port)
{
	return (int)(diag_port_get(port, DIAG_FIELD_SM_STATE) << 4 |
		     diag_port_get(port, DIAG_FIELD_SM_PRIORITY));
}

static int highest_first(gconstpointer a, gconstpointer b)
{
	return rank(*(DiagPort *const *)b) - rank(*(DiagPort *const *)a);
}

GPtrArray *diag_fabric_managers(const DiagFabric *fabric)
{
	GPtrArray *ports = g_ptr_array_new();

	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (!diag_port_is_external(port) &&
			    (diag_port_has(port, DIAG_FIELD_SM_STATE) ||
			     diag_port_has_capability(port, DIAG_CAP_IS_SM)))
				g_ptr_array_add(ports, port);
	g_ptr_array_sort(ports, highest_first);
	return ports;
}

DiagPort *diag_fabric_master(const DiagFabric *fabric)
{
	g_autoptr(GPtrArray) managers = diag_fabric_managers(fabric);
	DiagPort *master = NULL;

	for (guint i = 0; i < managers->len; i++) {
		if (diag_port_get(managers->pdata[i], DIAG_FIELD_SM_STATE) != SM_MASTER)
			continue;
		if (master)
			return NULL;
		master = managers->pdata[i];
	}
	return master;
}

const char *diag_manager_state_name(const DiagPort *port)
{
	static const char *const names[] = { "not active", "discovering", "standby", "master" };
	guint state = diag_port_get(port, DIAG_FIELD_SM_STATE);

	return diag_port_has(port, DIAG_FIELD_SM_STATE) && state <= SM_MASTER ? names[state] : NULL;
}
