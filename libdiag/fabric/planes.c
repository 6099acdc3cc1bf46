/* An XDR cable carries up to four planes. Each is a 1X link to another chip of the switch. */
#include <libdiag/fabric/private.h>

enum {
	MAX_PLANES = 4
};

gboolean diag_nodes_share_chassis(const DiagNode *a, const DiagNode *b)
{
	return a != b && diag_product_is_plane_chip(diag_node_get(a, DIAG_FIELD_DEVICE_ID)) &&
	       b->type == DIAG_NODE_SWITCH && diag_node_get(a, DIAG_FIELD_SYSTEM_GUID) &&
	       diag_node_get(a, DIAG_FIELD_SYSTEM_GUID) == diag_node_get(b, DIAG_FIELD_SYSTEM_GUID);
}

static gboolean has_wider_xdr(const DiagNode *node)
{
	DIAG_FOR_EACH_PORT(port, node) {
		DiagRate rate = port->number ? diag_port_rate(port) : (DiagRate){ 0 };

		if (rate.speed >= DIAG_SPEED_XDR && rate.width > DIAG_WIDTH_1X &&
		    diag_link_is_cabled(port))
			return TRUE;
	}
	return FALSE;
}

/* No field marks a plane. All links of a plane are 1X, so one among wider ones is a fault. */
gboolean diag_link_is_plane(const DiagPort *port)
{
	DiagRate rate = diag_link_rate(port);

	return rate.speed == DIAG_SPEED_XDR && rate.width == DIAG_WIDTH_1X &&
	       !has_wider_xdr(port->node) && !(port->peer && has_wider_xdr(port->peer->node));
}

static int by_index(gconstpointer a, gconstpointer b)
{
	return (int)(*(DiagNode *const *)a)->index - (int)(*(DiagNode *const *)b)->index;
}

/* The chips that links inside the chassis join to this one, and itself. */
static GPtrArray *chips_of(DiagNode *node)
{
	GPtrArray *chips = g_ptr_array_new();

	g_ptr_array_add(chips, node);
	for (guint i = 0; i < chips->len && chips->len < MAX_PLANES; i++)
		DIAG_FOR_EACH_PORT(port, chips->pdata[i])
			if (port->peer && diag_nodes_share_chassis(port->peer->node, node) &&
			    !g_ptr_array_find(chips, port->peer->node, NULL))
				g_ptr_array_add(chips, port->peer->node);
	g_ptr_array_sort(chips, by_index);
	return chips;
}

/* A plane that has trained below XDR still counts, and is judged by itself. */
static void add_if_one_lane(GPtrArray *planes, DiagPort *port)
{
	if (port && port->peer && diag_link_rate(port).width == DIAG_WIDTH_1X)
		g_ptr_array_add(planes, port);
}

GPtrArray *diag_link_planes(const DiagPort *port, guint *n_planes)
{
	const DiagPort *near = !port->peer || diag_port_is_first_end(port) ? port : port->peer;
	const DiagNode *far = near->peer ? near->peer->node : near->node;
	g_autoptr(GPtrArray) chips = chips_of(near->node);
	GPtrArray *planes = g_ptr_array_new();
	guint n_ports = MAX_PLANES;

	if (far->type == DIAG_NODE_SWITCH) {
		for (guint i = 0; i < chips->len; i++)
			add_if_one_lane(planes, diag_node_port(chips->pdata[i], near->number));
	} else {
		DIAG_FOR_EACH_PORT(own, far)
			add_if_one_lane(planes, own->peer);
		n_ports = diag_node_get(far, DIAG_FIELD_NUM_PORTS) ?: MAX_PLANES;
	}
	if (!planes->len)
		g_ptr_array_add(planes, (gpointer)near);
	/* Where the chips are not linked, a sweep sees one plane at a time. */
	*n_planes = near->peer && planes->len == 1 && chips->len == 1 ? MIN(n_ports, MAX_PLANES) :
									planes->len;
	return planes;
}

DiagPort *diag_link_lost_plane(const DiagPort *port)
{
	g_autoptr(GPtrArray) chips = chips_of(port->node);

	for (guint i = 0; i < chips->len; i++) {
		DiagPort *other = diag_node_port(chips->pdata[i], port->number);

		if (other && diag_port_is_down(other))
			return other;
	}
	return NULL;
}
