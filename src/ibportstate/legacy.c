#include <src/ibportstate/legacy.h>

enum {
	LABEL_WIDTH = 33
};

/* clang-format off */
static const DiagField link_fields[] = {
	DIAG_FIELD_STATE, DIAG_FIELD_PHYS_STATE, DIAG_FIELD_LID, DIAG_FIELD_SM_LID, DIAG_FIELD_LMC,
	DIAG_FIELD_WIDTH_SUPPORTED, DIAG_FIELD_WIDTH_ENABLED, DIAG_FIELD_WIDTH_ACTIVE,
	DIAG_FIELD_SPEED_SUPPORTED, DIAG_FIELD_SPEED_ENABLED, DIAG_FIELD_SPEED_ACTIVE,
	DIAG_FIELD_SPEED_EXT_SUPPORTED, DIAG_FIELD_SPEED_EXT_ENABLED, DIAG_FIELD_SPEED_EXT_ACTIVE,
	DIAG_FIELD_SPEED_EXT2_SUPPORTED, DIAG_FIELD_SPEED_EXT2_ENABLED, DIAG_FIELD_SPEED_EXT2_ACTIVE,
};
static const DiagField key_fields[] = {
	DIAG_FIELD_M_KEY, DIAG_FIELD_M_KEY_LEASE, DIAG_FIELD_M_KEY_PROTECT,
};
static const DiagField vendor_fields[] = {
	DIAG_FIELD_VENDOR_STATE_CHANGE, DIAG_FIELD_VENDOR_SUPPORTED, DIAG_FIELD_VENDOR_ENABLED,
	DIAG_FIELD_VENDOR_ACTIVE,
};
/* clang-format on */

/* The port's own bytes, even where a switch keeps the real value on port 0. */
static void print_fields(Output *out, const Legacy *legacy, const DiagPort *port,
			 const DiagField *fields, guint count)
{
	for (guint i = 0; i < count; i++) {
		const DiagFieldInfo *info = diag_field_info(fields[i]);
		const DiagRecord *record = diag_port_record(port, info->attr);
		gboolean is_key = info->format == DIAG_FORMAT_KEY;
		g_autofree char *dots = g_strnfill(LABEL_WIDTH - 1 - strlen(info->label), '.');
		g_autofree char *text =
			diag_field_legacy_text(fields[i], diag_record_get(record, fields[i]));

		if (!diag_port_field_is_valid(port, fields[i]) ||
		    /* A snapshot has no key, but the line stays. */
		    !diag_record_has(record, is_key ? DIAG_FIELD_M_KEY_LEASE : fields[i]))
			continue;
		out_line(out, OUT_PLAIN, "%s:%s%s", info->label, dots,
			 is_key && !(legacy->show_keys && diag_record_has(record, fields[i])) ?
				 "<not displayed>" :
				 text);
	}
}

static void print_info(Output *out, const Legacy *legacy, const DiagPort *port, const char *address)
{
	out_line(out, OUT_PLAIN, "# Port info: %s", address);
	print_fields(out, legacy, port, link_fields, G_N_ELEMENTS(link_fields));
	if (diag_port_end_port(port) == port)
		print_fields(out, legacy, port, key_fields, G_N_ELEMENTS(key_fields));
}

static void print_vendor(Output *out, const Legacy *legacy, const DiagPort *port,
			 const char *address)
{
	if (!diag_port_has(port, DIAG_FIELD_VENDOR_ACTIVE))
		return;
	out_line(out, OUT_PLAIN, "# MLNX ext Port info: %s", address);
	print_fields(out, legacy, port, vendor_fields, G_N_ELEMENTS(vendor_fields));
}

static DiagRoute route_of(const Legacy *legacy, const DiagPort *port)
{
	DiagRoute by_lid = { .lid = diag_port_get(port, DIAG_FIELD_LID) };

	if (legacy->target &&
	    (legacy->target->kind == DIAG_TARGET_LID || legacy->target->kind == DIAG_TARGET_ROUTE))
		return legacy->target->route;
	return diag_lid_is_assigned(by_lid.lid) || !diag_port_route(port) ? by_lid :
									    *diag_port_route(port);
}

static char *address_of(const Legacy *legacy, const DiagRoute *route, guint port)
{
	g_autofree char *hops = diag_route_text(route);
	GString *text = g_string_new(NULL);

	if (route->lid)
		g_string_printf(text, "Lid %u", route->lid);
	if (!route->lid || route->n_hops)
		diag_text_add(text, " ", "DR path slid %u; dlid %u; %s",
			      route->lid ? legacy->local_lid : DIAG_PERMISSIVE_LID,
			      DIAG_PERMISSIVE_LID, hops);
	g_string_append_printf(text, " port %u", port);
	return g_string_free(text, FALSE);
}

static void print_peer(Output *out, const Legacy *legacy, const DiagPort *port, DiagRoute route)
{
	const DiagPort *peer = diag_port_peer(port);
	g_autofree char *address = NULL;

	if (!peer || diag_port_end_port(port) == port || !diag_port_has(peer, DIAG_FIELD_STATE) ||
	    diag_port_get(port, DIAG_FIELD_STATE) != DIAG_STATE_ACTIVE ||
	    !diag_route_extend(&route, diag_port_number(port)))
		return;
	address = address_of(legacy, &route, diag_port_number(peer));
	out_line(out, OUT_PLAIN, "Peer PortInfo:");
	print_info(out, legacy, peer, address);
	print_vendor(out, legacy, peer, address);
}

static void print_after(Output *out, const Legacy *legacy, const DiagResult *result,
			const char *address)
{
	if (result->sent_vendor_set && diag_port_has(result->after, DIAG_FIELD_VENDOR_ACTIVE)) {
		out_gap(out);
		out_line(out, OUT_PLAIN, "After MLNXExtendedPortInfo set:");
		print_vendor(out, legacy, result->after, address);
	}
	if (diag_port_has(result->after, DIAG_FIELD_STATE)) {
		out_gap(out);
		out_line(out, OUT_PLAIN, "After PortInfo set:");
		print_info(out, legacy, result->after, address);
	}
}

void legacy_print(Output *out, const Legacy *legacy, const DiagChange *change,
		  const DiagResult *result)
{
	const DiagPort *port = result->before;
	gboolean query = diag_change_is_query(change);
	DiagRoute route = route_of(legacy, port);
	g_autofree char *address =
		address_of(legacy, &route, legacy->target ? legacy->port : diag_port_number(port));

	if (query)
		port = result->after;
	out_line(out, OUT_PLAIN, "%s%s PortInfo:", query ? "" : "Initial ",
		 diag_node_type(diag_port_node(port)) == DIAG_NODE_SWITCH ? "Switch" : "CA/RT");
	print_info(out, legacy, port, address);
	print_vendor(out, legacy, port, address);
	if (query)
		print_peer(out, legacy, port, route);
	if (result->sent_set && diag_change_disables(change))
		out_line(out, OUT_PLAIN, "Disable may be irreversible");
	if (result->outcome == DIAG_OUTCOME_UNCHANGED && diag_change_is_on(change))
		out_line(out, OUT_PLAIN, "Port is already in enable state");
	else if (result->sent_set || result->sent_vendor_set ||
		 result->outcome == DIAG_OUTCOME_UNCHANGED)
		print_after(out, legacy, result, address);
}
