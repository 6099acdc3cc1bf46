#include <src/common/describe.h>

/* The label, if the text is to be as detailed as that. */
static const char *from(Detail least, Detail detail, const char *label)
{
	return detail >= least ? label : NULL;
}

void describe_port_id(Output *out, const DiagPort *port, Detail detail)
{
	const DiagNode *node = diag_port_node(port);
	g_autofree char *number =
		diag_port_number_is_known(port) ? diag_port_number_text(port) : NULL;
	gboolean row = detail == DETAIL_ROW;

	out_guid(out, "guid", NULL, diag_node_guid(node));
	out_text(out, "name", NULL, diag_node_name(node));
	if (row)
		out_text(out, NULL, "Node", diag_node_label(node));
	if (number)
		out_number(out, "port", NULL, diag_port_number(port));
	else
		out_null(out, "port", NULL);
	if (row)
		out_text(out, NULL, "Port", number);
	out_text(out, "host", NULL, diag_node_host(node));
	if (diag_port_panel(port))
		out_text(out, "label", NULL, diag_port_panel(port));
	if (detail == DETAIL_BLOCK && number)
		out_line(out, OUT_PLAIN, "%s port %s", diag_node_label(node), number);
	else if (detail == DETAIL_BLOCK)
		out_line(out, OUT_PLAIN, "%s", diag_node_label(node));
}

/* Takes a set's text, "HDR, NDR", and gives it to scripts as a list. An empty one is unknown. */
static void describe_members(Output *out, const char *key, char *text)
{
	g_auto(GStrv) members = g_strsplit(text, ", ", -1);

	if (*text)
		out_texts(out, key, members);
	else
		out_null(out, key, NULL);
	g_free(text);
}

void describe_rate(Output *out, DiagRate rate, const char *label)
{
	gboolean known = rate.gbps > 0 || rate.width || rate.speed || rate.undefined_value;

	out_text(out, "width", NULL, diag_width_name(rate.width));
	out_text(out, "speed", NULL, diag_speed_name(rate.speed));
	if (rate.gbps > 0)
		out_real(out, "gbps", NULL, rate.gbps);
	else
		out_null(out, "gbps", NULL);
	if (rate.could_also_be)
		describe_members(out, "could_also_be", diag_speeds_text(rate.could_also_be));
	if (label)
		out_take(out, NULL, label, known ? diag_rate_text(rate) : NULL);
}

void describe_field(Output *out, const char *key, const char *label, const DiagPort *port,
		    DiagField field)
{
	/* A switch's base port 0 has no state, and says 0. */
	if (!diag_port_has(port, field) ||
	    ((field == DIAG_FIELD_STATE || field == DIAG_FIELD_PHYS_STATE) &&
	     !diag_port_get(port, field)))
		out_null(out, key, label);
	else if (diag_field_info(field)->format == DIAG_FORMAT_DECIMAL)
		out_number(out, key, label, diag_port_get(port, field));
	else
		out_take(out, key, label, diag_field_text(field, diag_port_get(port, field)));
}

static void describe_modes(Output *out, const char *key, const char *label, DiagModes modes)
{
	g_autofree char *widths = modes.widths ? diag_widths_text(modes.widths) : NULL;
	g_autofree char *speeds = modes.speeds ? diag_speeds_text(modes.speeds) : NULL;

	out_object(out, key);
	describe_members(out, "widths", diag_widths_text(modes.widths));
	describe_members(out, "speeds", diag_speeds_text(modes.speeds));
	out_end(out);
	if (widths || speeds)
		out_take(out, NULL, label,
			 g_strdup_printf("%s at %s", widths ?: "unknown widths",
					 speeds ?: "unknown speeds"));
}

void describe_peer(Output *out, const DiagPort *peer, const char *label)
{
	if (peer) {
		out_object(out, "peer");
		describe_port_id(out, peer, DETAIL_NONE);
		out_end(out);
	} else {
		out_null(out, "peer", NULL);
	}
	out_take(out, NULL, label, peer ? diag_port_label(peer) : NULL);
}

/* An Ethernet port has made-up values in these. In a switch's table, only port 0 shows them. */
static void describe_address(Output *out, const DiagPort *port, Detail detail)
{
	gboolean shown = detail == DETAIL_BLOCK || diag_port_end_port(port) == port;
	const char *label = shown ? from(DETAIL_ROW, detail, "LID") : NULL;

	if (diag_port_link_layer(port) == DIAG_LAYER_ETHERNET) {
		out_null(out, "lid", label);
		out_null(out, "sm_lid", NULL);
		return;
	}
	describe_field(out, "lid", label, port, DIAG_FIELD_LID);
	describe_field(out, "sm_lid", from(DETAIL_BLOCK, detail, "SM LID"), port,
		       DIAG_FIELD_SM_LID);
}

static void describe_node(Output *out, const DiagPort *port, Detail detail)
{
	const DiagNode *node = diag_port_node(port);
	const char *description = diag_node_text(node, DIAG_TEXT_DESCRIPTION);
	Detail of_adapter = diag_node_text(node, DIAG_TEXT_DEVICE) ? DETAIL_ROW : DETAIL_BLOCK;

	out_text(out, "type", from(DETAIL_BLOCK, detail, "Node type"),
		 diag_node_type_name(diag_node_type(node)));
	out_text(out, "description",
		 description != diag_node_name(node) ? from(DETAIL_BLOCK, detail, "Description") :
						       NULL,
		 description);
	out_text(out, "model", from(of_adapter, detail, "Model"),
		 diag_node_text(node, DIAG_TEXT_MODEL));
	out_text(out, "firmware", from(of_adapter, detail, "Firmware"),
		 diag_node_text(node, DIAG_TEXT_FIRMWARE));
	out_text(out, "board", from(DETAIL_BLOCK, detail, "Board"),
		 diag_node_text(node, DIAG_TEXT_BOARD));
	out_guid(out, NULL, from(DETAIL_BLOCK, detail, "Node GUID"), diag_node_guid(node));
	out_guid(out, "port_guid", from(DETAIL_BLOCK, detail, "Port GUID"), diag_port_guid(port));
}

void describe_port(Output *out, const DiagPort *port, Detail detail)
{
	gboolean is_adapter = diag_node_text(diag_port_node(port), DIAG_TEXT_DEVICE) != NULL;

	describe_port_id(out, port, detail);
	describe_field(out, "state", from(DETAIL_ROW, detail, "State"), port, DIAG_FIELD_STATE);
	describe_field(out, "physical_state", from(DETAIL_ROW, detail, "Physical"), port,
		       DIAG_FIELD_PHYS_STATE);
	describe_rate(out, diag_port_rate(port), from(DETAIL_ROW, detail, "Rate"));
	out_text(out, "link_layer", from(is_adapter ? DETAIL_ROW : DETAIL_BLOCK, detail, "Layer"),
		 diag_link_layer_name(diag_port_link_layer(port)));
	describe_address(out, port, detail);
	describe_peer(out, diag_port_peer(port), from(DETAIL_ROW, detail, "Peer"));
	out_take(out, "verdict", from(DETAIL_ROW, detail, "Link"), diag_link_verdict_text(port));
	describe_modes(out, "enabled", from(DETAIL_BLOCK, detail, "Enabled"),
		       diag_port_enabled(port));
	describe_modes(out, "supported", from(DETAIL_BLOCK, detail, "Supported"),
		       diag_port_supported(port));
	if (!diag_port_is_down(port) && diag_port_has(port, DIAG_FIELD_NEIGHBOR_MTU))
		describe_field(out, "mtu", from(DETAIL_BLOCK, detail, "MTU"), port,
			       DIAG_FIELD_NEIGHBOR_MTU);
	/* Bit 0 of that mask says whether the FEC fields mean anything. */
	if (!diag_port_is_down(port) && diag_port_has(port, DIAG_FIELD_FEC_ACTIVE) &&
	    (!diag_port_has(port, DIAG_FIELD_EXT_CAP_MASK) ||
	     (diag_port_get(port, DIAG_FIELD_EXT_CAP_MASK) & 1)))
		describe_field(out, "fec", from(DETAIL_BLOCK, detail, "FEC"), port,
			       DIAG_FIELD_FEC_ACTIVE);
	describe_node(out, port, detail);
}

static gboolean is_shown(const DiagPort *port, DiagField field, DiagAttr attr, gboolean show_keys)
{
	const DiagFieldInfo *info = diag_field_info(field);

	return info->attr == attr && diag_port_has(port, field) && field != DIAG_FIELD_SM_KEY &&
	       (show_keys || info->format != DIAG_FORMAT_KEY);
}

void describe_all_fields(Output *out, const DiagPort *port, gboolean show_keys)
{
	out_object(out, "attributes");
	for (DiagAttr attr = 0; attr < DIAG_N_ATTRS; attr++) {
		guint count = 0;

		for (DiagField field = 0; field < DIAG_N_FIELDS; field++) {
			const char *name = diag_field_info(field)->name;

			if (!is_shown(port, field, attr, show_keys))
				continue;
			if (!count++) {
				out_line(out, OUT_PLAIN, " %s", diag_attr_name(attr));
				out_object(out, diag_attr_name(attr));
			}
			describe_field(out, name, name, port, field);
		}
		if (count)
			out_end(out);
	}
	out_end(out);
}
