#include <src/common/describe.h>
#include <src/ibaudit/report.h>
#include <src/ibaudit/sources.h>

enum {
	ALL_SHOWN_UP_TO = 20, /* findings in the whole report, other than info */
	SHOWN_OF_KIND = 3,
	PLACES_LENGTH = 160,
	RULES_NAMED = 4, /* in the head of a report; of more, only their families */
};

static OutTone tone_of(DiagSeverity severity)
{
	static const OutTone tones[] = { OUT_GOOD, OUT_PLAIN, OUT_DOUBTFUL, OUT_DOUBTFUL, OUT_BAD };

	return tones[severity];
}

static void print_finding(Output *out, const DiagFinding *finding, gboolean in_text)
{
	const char *severity = diag_severity_name(finding->severity);

	out_item(out);
	out_text(out, "rule", NULL, finding->rule->name);
	out_text(out, "severity", NULL, severity);
	out_text(out, "message", NULL, finding->message);
	out_text(out, "advice", NULL, finding->advice);
	if (finding->excuse)
		out_text(out, "comment", NULL, finding->excuse);
	out_list(out, "merged", OUT_INLINE);
	for (guint i = 0; i < finding->merged->len; i++) {
		const DiagFinding *part = finding->merged->pdata[i];

		if (!i || part->rule != ((DiagFinding *)finding->merged->pdata[i - 1])->rule)
			out_text(out, NULL, NULL, part->rule->name);
	}
	out_end(out);
	out_list(out, "ports", OUT_INLINE);
	for (guint i = 0; i < finding->ports->len; i++) {
		const DiagPort *port = finding->ports->pdata[i];

		out_item(out);
		describe_port_id(out, port, DETAIL_NONE);
		out_text(out, "type", NULL,
			 diag_node_type_name(diag_node_type(diag_port_node(port))));
		out_end(out);
	}
	out_end(out);
	out_end(out);
	if (!in_text)
		return;
	out_line(out, tone_of(finding->severity), "%-8s  %s  %s", severity, finding->rule->name,
		 finding->message);
	out_line(out, OUT_PLAIN, "%10s%s", "", finding->advice);
}

static void add_place(GString *text, const DiagPort *port, const DiagNode *last)
{
	const DiagNode *node = diag_port_node(port);

	if (node != last)
		g_string_append_printf(text, "%s%s", last ? ", " : ", at ", diag_node_label(node));
	if (diag_port_number(port))
		g_string_append_printf(text, "%c%u", node == last ? ',' : '/',
				       diag_port_number(port));
}

/* ", at spine-01/3,4, spine-02/3,4", for as long as a line or two allows. */
static char *places_of(DiagFinding *const *findings, guint count)
{
	GString *text = g_string_new(NULL);
	const DiagNode *last = NULL;

	for (guint i = 0; i < count; i++) {
		const GPtrArray *ports = findings[i]->ports;

		if (text->len > PLACES_LENGTH)
			return g_string_free(g_string_append(text, " ..."), FALSE);
		if (ports->len) {
			add_place(text, ports->pdata[0], last);
			last = diag_port_node(ports->pdata[0]);
		}
	}
	return g_string_free(text, FALSE);
}

static void print_kind(Output *out, DiagFinding *const *findings, guint count, gboolean all)
{
	guint shown = all || count <= SHOWN_OF_KIND + 1 ? count : SHOWN_OF_KIND;
	g_autofree char *places = places_of(findings + shown, count - shown);
	g_autofree char *more = diag_text_count(count - shown, "");

	for (guint i = 0; i < count; i++)
		print_finding(out, findings[i], i < shown);
	if (shown < count)
		out_line(out, tone_of(findings[0]->severity),
			 "%-8s  %s  and %s more (-v lists them)%s",
			 diag_severity_name(findings[0]->severity), findings[0]->rule->name, more,
			 places);
}

guint report_count_kind(const GPtrArray *findings, guint first)
{
	DiagFinding *const *kind = (DiagFinding *const *)findings->pdata + first;
	guint count = 1;

	while (first + count < findings->len && kind[count]->rule == kind[0]->rule &&
	       kind[count]->severity == kind[0]->severity)
		count++;
	return count;
}

static void print_findings(Output *out, const GPtrArray *list, gboolean verbose)
{
	DiagFinding *const *findings = (DiagFinding *const *)list->pdata;
	gboolean few = list->len <= ALL_SHOWN_UP_TO ||
		       findings[ALL_SHOWN_UP_TO]->severity == DIAG_SEVERITY_INFO;

	out_list(out, "findings", OUT_INLINE);
	for (guint first = 0, count; first < list->len; first += count) {
		count = report_count_kind(list, first);
		out_gap(out);
		print_kind(out, findings + first, count,
			   verbose || (few && findings[first]->severity != DIAG_SEVERITY_INFO));
	}
	out_end(out);
}

static void print_ignored(Output *out, const GPtrArray *ignored, gboolean verbose)
{
	out_list(out, "ignored", OUT_INLINE);
	if (verbose && ignored->len)
		out_gap(out);
	for (guint i = 0; i < ignored->len; i++) {
		const DiagFinding *finding = ignored->pdata[i];

		print_finding(out, finding, FALSE);
		if (verbose)
			out_line(out, OUT_PLAIN, "ignored   %s  %s (%s)", finding->rule->name,
				 finding->message,
				 *finding->excuse ? finding->excuse : "no comment");
	}
	out_end(out);
}

char *report_rule_names(const GPtrArray *rules)
{
	GString *names = g_string_new(NULL);

	for (guint i = 0; i < rules->len; i++)
		diag_text_add(names, ", ", "%s", ((const DiagRule *)rules->pdata[i])->name);
	return g_string_free(names, FALSE);
}

/* "14 rules (node, route, phy); -v names them". */
static char *summarise_rules(const GPtrArray *rules, gboolean verbose)
{
	g_autoptr(GHashTable) seen = NULL;
	g_autoptr(GString) families = NULL;

	if (verbose || rules->len <= RULES_NAMED)
		return report_rule_names(rules);
	seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	families = g_string_new(NULL);
	for (guint i = 0; i < rules->len; i++) {
		const char *name = ((const DiagRule *)rules->pdata[i])->name;
		int length = (int)strcspn(name, ".");

		if (g_hash_table_add(seen, g_strndup(name, length)))
			diag_text_add(families, ", ", "%.*s", length, name);
	}
	return g_strdup_printf("%u rules (%s); -v names them", rules->len, families->str);
}

static char *not_examined_text(const DiagReport *report, gboolean verbose)
{
	g_autofree char *names = summarise_rules(report->not_examined, verbose);
	guint n_deep =
		report->not_examined->len - MIN(report->n_left_out, report->not_examined->len);

	if (!*names)
		return NULL;
	if (!report->n_left_out)
		return g_strconcat("--deep would add: ", names, NULL);
	return n_deep ? g_strdup_printf("Not examined: %s; %u of them need --deep", names, n_deep) :
			g_strconcat("Not examined: ", names, NULL);
}

char *report_not_examined(const DiagReport *report)
{
	return not_examined_text(report, TRUE);
}

static void print_rule_list(Output *out, const char *key, const GPtrArray *rules)
{
	out_list(out, key, OUT_INLINE);
	for (guint i = 0; i < rules->len; i++)
		out_text(out, NULL, NULL, ((const DiagRule *)rules->pdata[i])->name);
	out_end(out);
}

static void print_scope(Output *out, const Audited *audited, gboolean verbose)
{
	const DiagFabric *fabric = audited->fabric;
	const DiagReport *report = audited->report;
	g_autofree char *time = diag_text_time(diag_fabric_time(fabric));
	g_autofree char *skipped = summarise_rules(report->skipped, verbose);
	g_autofree char *not_examined = not_examined_text(report, verbose);

	out_text(out, "source", NULL, diag_fabric_source(fabric));
	out_line(out, OUT_PLAIN, "Checked %s, from %s%s%s", report->scope,
		 diag_fabric_source(fabric), time ? " at " : "", time ?: "");
	sources_print(out, fabric, verbose);
	if (audited->baseline)
		out_line(out, OUT_PLAIN, "Compared with the baseline %s", audited->baseline);
	if (audited->plan)
		out_line(out, OUT_PLAIN, "Compared with the plan %s", audited->plan);
	print_rule_list(out, "skipped", report->skipped);
	print_rule_list(out, "not_examined", report->not_examined);
	if (*skipped)
		out_line(out, OUT_PLAIN, "Skipped for lack of data: %s", skipped);
	if (not_examined)
		out_line(out, OUT_PLAIN, "%s", not_examined);
}

DiagSeverity report_severity(const Audited *audited)
{
	return audited->report ? audited->report->status : DIAG_SEVERITY_UNKNOWN;
}

Status report_status(const Audited *audited)
{
	static const Status statuses[] = { STATUS_OK, STATUS_OK, STATUS_WARNING, STATUS_UNKNOWN,
					   STATUS_CRITICAL };

	return statuses[report_severity(audited)];
}

static void print_verdict(Output *out, const Audited *audited, const char *text)
{
	g_autofree char *status = g_ascii_strup(diag_severity_name(report_severity(audited)), -1);

	out_line(out, tone_of(report_severity(audited)), "%s: %s", status, text);
}

void report_print(Output *out, const Audited *audited, gboolean verbose)
{
	const DiagReport *report = audited->report;
	g_autofree char *tally = report ? diag_report_tally(report) : NULL;

	if (!report)
		return;
	out_text(out, "status", NULL, diag_severity_name(report->status));
	print_scope(out, audited, verbose);
	print_findings(out, report->findings, verbose);
	print_ignored(out, report->ignored, verbose);
	out_gap(out);
	print_verdict(out, audited, tally);
}

void report_print_brief(Output *out, const Audited *audited)
{
	g_autoptr(GString) text = g_string_new(audited->error ? audited->error->message : NULL);
	const GPtrArray *findings = audited->report ? audited->report->findings : NULL;
	g_autofree char *narrowing = findings ? diag_report_narrowing(audited->report) : NULL;
	guint count = 0;

	for (guint i = 0; findings && i < findings->len; i++) {
		const DiagFinding *finding = findings->pdata[i];

		if (finding->severity != DIAG_SEVERITY_INFO && ++count <= SHOWN_OF_KIND)
			diag_text_add(text, "; ", "%s", finding->brief ?: finding->message);
	}
	if (count > SHOWN_OF_KIND)
		g_string_append_printf(text, "; and %u more", count - SHOWN_OF_KIND);
	if (narrowing && text->len)
		diag_text_add(text, "; ", "%s", narrowing);
	if (audited->report && !text->len) {
		g_autofree char *tally = diag_report_tally(audited->report);

		g_string_printf(text, "%s, %s", audited->report->scope, tally);
	}
	/* Nagios takes what follows a bar for performance data. */
	print_verdict(out, audited, g_strdelimit(text->str, "|", '/'));
}

void report_print_rules(Output *out)
{
	const DiagRule *rule;

	out_list(out, "rules", OUT_TABLE);
	for (guint i = 0; (rule = diag_rule_nth(i)); i++) {
		out_item(out);
		out_text(out, "rule", "Rule", rule->name);
		out_text(out, "severity", "Severity", diag_severity_name(rule->severity));
		out_text(out, "fires_when", "Fires when", rule->fires_when);
		out_end(out);
	}
	out_end(out);
}
