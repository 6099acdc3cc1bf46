/* The findings as CSV, for those who go to the racks. */
#include <src/common/csv.h>
#include <src/ibaudit/report.h>
#include <src/ibaudit/site.h>

static void write_end(FILE *file, const DiagNode *node, const DiagPort *port)
{
	g_autofree char *number = port && diag_port_number_is_known(port) ?
					  g_strdup_printf("%u", diag_port_number(port)) :
					  NULL;

	csv_text(file, node ? diag_node_label(node) : NULL, ',');
	csv_text(file, number, ',');
	csv_text(file, port ? diag_port_panel(port) : NULL, ',');
}

/* A cable with a transceiver at each end has two numbers. */
static void write_serial(FILE *file, const Site *site)
{
	g_autoptr(GString) serials = g_string_new(NULL);

	for (guint i = 0; i < G_N_ELEMENTS(site->ends) && site->ends[i]; i++) {
		DiagModule module = diag_port_module(site->ends[i]);

		if (*module.serial && strcmp(module.serial, serials->str) != 0)
			diag_text_add(serials, " ", "%s", module.serial);
	}
	csv_text(file, serials->str, ',');
}

/* The last cell of our own, and then a cell for each of the plan's other columns. */
static void end_row(FILE *file, const char *last, const GPtrArray *cells, guint count)
{
	csv_text(file, last, count ? ',' : '\n');
	for (guint i = 0; i < count; i++)
		csv_text(file, cells ? cells->pdata[i] : NULL, i + 1 < count ? ',' : '\n');
}

static void write_finding(FILE *file, const DiagFinding *finding, const DiagPlan *plan)
{
	Site site = site_of(finding);

	csv_text(file, diag_severity_name(finding->severity), ',');
	csv_text(file, finding->rule->name, ',');
	write_end(file, site.node, site.ends[0]);
	write_end(file, site.ends[1] ? diag_port_node(site.ends[1]) : NULL, site.ends[1]);
	write_serial(file, &site);
	csv_text(file, finding->advice, ',');
	end_row(file, finding->message,
		plan ? diag_plan_other_cells(plan, site.ends[0], site.ends[1]) : NULL,
		plan ? diag_plan_other_headings(plan)->len : 0);
}

void report_write_csv(FILE *file, gconstpointer data)
{
	const Audited *audited = data;
	const DiagPlan *plan = audited->report ? audited->options->plan : NULL;
	const GPtrArray *headings = plan ? diag_plan_other_headings(plan) : NULL;

	fputs("severity,rule,node,port,label,peer_node,peer_port,peer_label,serial,action,", file);
	end_row(file, "finding", headings, headings ? headings->len : 0);
	for (guint i = 0; audited->report && i < audited->report->findings->len; i++)
		write_finding(file, audited->report->findings->pdata[i], plan);
	/* An empty list would say that there is nothing to do. */
	if (!audited->report) {
		fputs("unknown,,,,,,,,,run the audit again,", file);
		csv_text(file, audited->error ? audited->error->message : NULL, '\n');
	}
}
