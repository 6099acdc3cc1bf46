/* Chooses the local port. libibumad's own choice may be Ethernet, or the half with no QP0. */
#include <libdiag/host/private.h>

static gboolean is_infiniband(const DiagPort *port)
{
	return port->link_layer == DIAG_LAYER_INFINIBAND && !diag_port_is_external(port);
}

static gboolean is_gsi_only(const DiagPort *port)
{
	return diag_port_has_capability(port, DIAG_CAP_SM_DISABLED);
}

static guint rank(const DiagPort *port)
{
	if (diag_port_is_up(port))
		return diag_port_get(port, DIAG_FIELD_STATE) == DIAG_STATE_ACTIVE ? 4 : 3;
	return diag_port_is_disabled(port) ? 1 : 2;
}

/* The halves of an XDR port share a port GUID, and only the GSI half has IsSMdisabled. */
static const DiagPort *other_half(const DiagPort *half, guint wanted_number)
{
	const DiagPort *best = NULL;

	DIAG_FOR_EACH_NODE(node, half->node->fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			if (node == half->node || !is_infiniband(port) || !port->guid ||
			    port->guid != half->guid || is_gsi_only(port) == is_gsi_only(half))
				continue;
			if (port->number == wanted_number)
				return port;
			if (!best || rank(port) > rank(best))
				best = port;
		}
	}
	return best;
}

static DiagLocalPort pair_up(const DiagPort *port, guint plane)
{
	const DiagPort *other = other_half(port, plane);

	if (!other)
		return (DiagLocalPort){ { port, port } };
	return is_gsi_only(port) ? (DiagLocalPort){ { other, port } } :
				   (DiagLocalPort){ { port, other } };
}

static gboolean is_on_device(const DiagPort *port, const char *device)
{
	return !device || !g_strcmp0(port->node->texts[DIAG_TEXT_DEVICE], device);
}

/* Either half's name selects a pair; a port number counts planes, which the SMI half has. */
static gboolean fits(const DiagLocalPort *local, const DiagSettings *settings)
{
	const DiagPort *smi = local->ports[DIAG_SMI];

	return (is_on_device(smi, settings->device) ||
		is_on_device(local->ports[DIAG_GSI], settings->device)) &&
	       (!settings->port || settings->port == smi->number);
}

/* A port with IsSMdisabled and no other half may be unable to send SMPs, so it comes last. */
static guint merit(const DiagLocalPort *local)
{
	const DiagPort *smi = local->ports[DIAG_SMI];

	return rank(smi) + (diag_port_is_up(smi) && !is_gsi_only(smi) ? 4 : 0);
}

static gboolean explain_none(const DiagFabric *adapters, const DiagSettings *settings,
			     GError **error)
{
	g_autoptr(GString) usable = g_string_new(NULL);
	g_autoptr(GString) wanted = g_string_new(settings->device);
	gboolean ethernet = FALSE, other = FALSE;

	DIAG_FOR_EACH_NODE(node, adapters) {
		DIAG_FOR_EACH_PORT(port, node) {
			if (is_infiniband(port))
				diag_text_add(usable, ", ", "%s/%u", node->texts[DIAG_TEXT_DEVICE],
					      port->number);
			if (!is_on_device(port, settings->device) ||
			    (settings->port && settings->port != port->number))
				continue;
			ethernet |= port->link_layer == DIAG_LAYER_ETHERNET;
			other |= port->link_layer == DIAG_LAYER_OTHER;
		}
	}
	if (!usable->len)
		return diag_fail(error, DIAG_ERROR_NOT_FOUND,
				 "this host has no InfiniBand port%s; --from reads a file instead",
				 ethernet ? ", only Ethernet ones" : "");
	if (settings->port)
		diag_text_add(wanted, " ", "port %u", settings->port);
	return diag_fail(error, DIAG_ERROR_NOT_FOUND, "%s %s; the InfiniBand ports are %s",
			 wanted->str,
			 ethernet ? "is Ethernet" :
			 other	  ? "is not InfiniBand" :
				    "is not on this host",
			 usable->str);
}

gboolean diag_local_port_choose(const DiagFabric *adapters, const DiagSettings *settings,
				DiagLocalPort *local, GError **error)
{
	guint best = 0;

	DIAG_FOR_EACH_NODE(node, adapters) {
		DIAG_FOR_EACH_PORT(port, node) {
			DiagLocalPort pair;

			if (!is_infiniband(port) &&
			    !(port->link_layer == DIAG_LAYER_NVSWITCH && settings->device))
				continue;
			pair = pair_up(port, settings->port);
			if (fits(&pair, settings) && merit(&pair) > best) {
				best = merit(&pair);
				*local = pair;
			}
		}
	}
	return best || explain_none(adapters, settings, error);
}

DiagTransport *diag_local_port_open(const DiagLocalPort *local, const DiagSettings *settings,
				    GError **error)
{
	DiagUmadPort ports[DIAG_N_CHANNELS];

	for (DiagChannel channel = 0; channel < DIAG_N_CHANNELS; channel++) {
		const DiagPort *port = local->ports[channel];

		ports[channel] =
			(DiagUmadPort){ port->node->texts[DIAG_TEXT_DEVICE], port->number };
	}
	ports[DIAG_GSI].sl = diag_port_get(local->ports[DIAG_GSI], DIAG_FIELD_SM_SL);
	ports[DIAG_GSI].pkey_index = settings->pkey_index || settings->force_pkey_index ?
					     settings->pkey_index :
					     diag_sysfs_default_pkey_index(local->ports[DIAG_GSI]);
	return diag_umad_open(ports, error);
}
