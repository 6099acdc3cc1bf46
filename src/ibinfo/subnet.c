#include <src/ibinfo/subnet.h>

static void print_manager(Tool *tool, const DiagPort *port)
{
	g_autofree char *label = diag_port_label(port);
	Output *out = tool->out;

	out_item(out);
	describe_port_id(out, port, DETAIL_ROW);
	describe_field(out, "lid", "LID", port, DIAG_FIELD_LID);
	out_text(out, "state", "State", diag_manager_state_name(port));
	describe_field(out, "priority", "Priority", port, DIAG_FIELD_SM_PRIORITY);
	describe_field(out, "activity", "Activity", port, DIAG_FIELD_SM_ACTIVITY);
	out_guid(out, "port_guid", "Port GUID", diag_port_guid(port));
	out_end(out);
	if (!diag_port_has(port, DIAG_FIELD_SM_STATE))
		tool_add_missing(tool, "%s: SMInfo: %s", label,
				 diag_record_state_name(diag_record_state(
					 diag_port_record(port, DIAG_ATTR_SM_INFO))));
}

/* Only the capability mask shows that a port has no subnet manager. */
static gboolean shows_managers(const GPtrArray *ends)
{
	for (guint i = 0; i < ends->len; i++)
		if (!diag_port_has(ends->pdata[i], DIAG_FIELD_CAP_MASK) &&
		    diag_port_peer(ends->pdata[i]))
			return FALSE;
	return ends->len > 0;
}

Status subnet_print_managers(Tool *tool, GError **error)
{
	g_autoptr(DiagSelection) ends = diag_source_select_ends(tool->source, error);
	g_autoptr(GPtrArray) managers = ends ? diag_fabric_managers(ends->fabric) : NULL;

	if (!managers)
		return STATUS_UNKNOWN;
	if (!managers->len && !diag_source_is_live(tool->source) && !shows_managers(ends->ports)) {
		diag_fail(
			error, DIAG_ERROR_NOT_FOUND,
			"the source does not tell of subnet managers; a snapshot or ibdiagnet2.db_csv does");
		return STATUS_UNKNOWN;
	}
	out_list(tool->out, "managers", OUT_TABLE);
	for (guint i = 0; i < managers->len; i++)
		print_manager(tool, managers->pdata[i]);
	out_end(tool->out);
	if (!managers->len)
		out_line(tool->out, OUT_BAD, "No subnet manager was found.");
	tool_report_missing(tool, ends->missing);
	return STATUS_OK;
}

static void print_members(const Tool *tool, const char *key, const GPtrArray *ports)
{
	g_autofree char *names = describe_ports_briefly(ports);

	describe_port_list(tool->out, key, ports);
	if (ports->len)
		out_line(tool->out, OUT_PLAIN, "  %s: %s", key, names);
	for (guint i = 0; tool->verbose && i < ports->len; i++) {
		g_autofree char *label = diag_port_label(ports->pdata[i]);

		out_line(tool->out, OUT_PLAIN, "    " DIAG_GUID_FORMAT "  %s",
			 diag_port_guid(ports->pdata[i]), label);
	}
}

/* Live, the ports that gave no answer are listed as missing already. */
static void note_unknown_keys(Tool *tool, const GPtrArray *ports)
{
	g_autoptr(GPtrArray) unknown = g_ptr_array_new();
	g_autofree char *names = NULL;

	for (guint i = 0; i < ports->len; i++)
		if (diag_port_peer(ports->pdata[i]) &&
		    !diag_port_table(ports->pdata[i], DIAG_TABLE_PKEYS))
			g_ptr_array_add(unknown, ports->pdata[i]);
	names = describe_ports_briefly(unknown);
	if (unknown->len)
		tool_add_missing(tool, "the P_Keys are not known for %s", names);
}

Status subnet_print_partitions(Tool *tool, GError **error)
{
	g_autoptr(DiagSelection) ends = tool->host_names ?
						tool_select(tool, error) :
						diag_source_select_ends(tool->source, error);
	g_autoptr(GPtrArray) partitions = NULL;

	if (!ends || !diag_source_read(tool->source, ends, DIAG_GROUP_PARTITIONS, error))
		return STATUS_UNKNOWN;
	if (!diag_source_is_live(tool->source) &&
	    !diag_fabric_has_table(ends->fabric, DIAG_TABLE_PKEYS)) {
		diag_fail(
			error, DIAG_ERROR_NOT_FOUND,
			"the source holds no P_Keys; ibsweep --deep --save FILE stores them, and ibdiagnet2.db_csv has them");
		return STATUS_UNKNOWN;
	}
	partitions = diag_partitions_of(ends->ports);
	out_list(tool->out, "partitions", OUT_INLINE);
	for (guint i = 0; i < partitions->len; i++) {
		const DiagPartition *partition = partitions->pdata[i];
		g_autofree char *pkey = g_strdup_printf(DIAG_PKEY_FORMAT, partition->pkey);

		out_item(tool->out);
		out_text(tool->out, "pkey", NULL, pkey);
		out_line(tool->out, OUT_PLAIN, "Partition %s", pkey);
		print_members(tool, "full", partition->full);
		print_members(tool, "limited", partition->limited);
		out_end(tool->out);
	}
	out_end(tool->out);
	note_unknown_keys(tool, ends->ports);
	tool_report_missing(tool, ends->missing);
	return STATUS_OK;
}

void subnet_describe_pkeys(Output *out, const DiagPort *port, Detail detail)
{
	g_autoptr(GArray) keys = diag_port_pkeys(port);

	if (!keys) {
		out_null(out, "pkeys", NULL);
		return;
	}
	out_list(out, "pkeys", OUT_INLINE);
	for (guint i = 0; i < keys->len; i++) {
		const DiagMembership *member = &g_array_index(keys, DiagMembership, i);

		out_item(out);
		out_take(out, "pkey", NULL, g_strdup_printf(DIAG_PKEY_FORMAT, member->pkey));
		out_flag(out, "full", NULL, member->full);
		out_end(out);
	}
	out_end(out);
	out_take(out, NULL, detail == DETAIL_BLOCK ? "P_Keys" : NULL, diag_memberships_text(keys));
}
