/* Writes today's cabling as a plan. */
#include <csv.h>

#include <libdiag/export/private.h>

/*
 * A name must read back as itself, and no part of it may start a formula, even in a spreadsheet
 * that splits the row at semicolons.
 */
static gboolean is_safe(const DiagNode *node, const GRegex *unsafe)
{
	const char *name = diag_node_name(node);
	g_autofree char *printable = name ? diag_text_printable(name) : NULL;
	DiagTarget target;

	return name && !node->shares_name && !strcmp(name, printable) &&
	       !g_regex_match(unsafe, name, 0, NULL) &&
	       diag_target_parse(name, DIAG_TARGET_ANY, &target, NULL) &&
	       target.kind == DIAG_TARGET_NAME;
}

static void write_end(const DiagPort *port, const GRegex *unsafe, FILE *file)
{
	const char *name = diag_node_name(port->node);

	if (!is_safe(port->node, unsafe))
		fprintf(file, DIAG_GUID_FORMAT, port->node->guid ?: diag_port_guid(port));
	else if (strpbrk(name, ",;\""))
		csv_fwrite(file, name, strlen(name));
	else
		fputs(name, file);
	fprintf(file, ",%u,", port->number);
}

void diag_write_plan(const DiagFabric *fabric, FILE *file)
{
	g_autoptr(GRegex) unsafe = g_regex_new(
		"^[^\\p{L}\\d]|[,;][\\s\"']*[=+@-]|[\\x{a0}\\x{feff}\\x{2018}-\\x{201d}]", 0, 0,
		NULL);
	g_autoptr(GPtrArray) links = diag_fabric_links(fabric);

	fputs(DIAG_PLAN_HEADER ",Rate\n", file);
	for (guint i = 0; i < links->len; i++) {
		const DiagPort *port = links->pdata[i];
		DiagRate rate = diag_link_rate(port);
		g_autofree char *width =
			rate.width ? g_ascii_strdown(diag_width_name(rate.width), -1) : NULL;

		if (!diag_link_is_cabled(port))
			continue;
		write_end(port, unsafe, file);
		write_end(port->peer, unsafe, file);
		fprintf(file, "%s%s\n", width ?: "", diag_speed_name(rate.speed) ?: "");
	}
	/* Unlike the other formats, this one does not quote what is missing: that holds names. */
	if (!diag_fabric_is_complete(fabric))
		fputs("# Incomplete: part of the fabric could not be seen\n", file);
}
