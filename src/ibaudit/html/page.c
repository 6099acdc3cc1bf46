/* The audit as one page: fills the slots of page.html with what must be readable with no script. */
#include <src/ibaudit/html/html.h>
#include <src/ibaudit/sources.h>

enum {
	SHOWN_OF_KIND = 20,
	SOURCES_SHOWN = 4,
};

/* `format` is markup with one %s, for any bytes. */
static void put(FILE *file, const char *format, const char *bytes)
{
	g_autofree char *text = diag_text_printable(bytes ?: "");
	g_autofree char *escaped = g_markup_escape_text(text, -1);
	const char *slot = strstr(format, "%s");

	fprintf(file, "%.*s%s%s", (int)(slot - format), format, escaped, slot + 2);
}

static const char *status_of(const Audited *audited)
{
	return diag_severity_name(report_severity(audited));
}

static void write_status(FILE *file, const Audited *audited)
{
	fputs(status_of(audited), file);
}

/* How the options narrowed the audit, as a clause; NULL if they did not. */
static const char *narrowing_of(const Audited *audited)
{
	if (audited->report && audited->report->n_left_out)
		return "Only some of the rules ran";
	return audited->report && audited->options->hosts ? "Only some hosts were checked" : NULL;
}

static void write_coverage(FILE *file, const Audited *audited)
{
	fputs(narrowing_of(audited) ? "partial" : "whole", file);
}

static void write_verdict(FILE *file, const Audited *audited)
{
	g_autofree char *status = g_ascii_strup(status_of(audited), -1);
	g_autofree char *tally = audited->report ? diag_report_tally(audited->report) : NULL;

	put(file, "%s: ", status);
	put(file, "%s", audited->report ? tally : audited->error->message);
}

static void write_rules(FILE *file, const GPtrArray *rules)
{
	g_autofree char *count = diag_text_count(rules->len, "rule");

	if (!rules->len)
		return;
	put(file, "<details id=\"ran\"><summary>%s ran</summary><dl>\n", count);
	for (guint i = 0; i < rules->len; i++) {
		const DiagRule *rule = rules->pdata[i];

		put(file, "<dt>%s</dt>", rule->name);
		put(file, "<dd>%s</dd>\n", rule->fires_when);
	}
	fputs("</dl></details>\n", file);
}

static void write_sources(FILE *file, const DiagFabric *fabric)
{
	g_autoptr(GPtrArray) lines = sources_lines(fabric, TRUE);
	gboolean folded = lines->len > SOURCES_SHOWN;

	if (folded)
		fputs("<details><summary>The files that were read or passed over</summary>\n",
		      file);
	for (guint i = 0; i < lines->len; i++)
		put(file, "<p class=\"source\">%s</p>\n", lines->pdata[i]);
	if (folded)
		fputs("</details>\n", file);
}

static void write_scope(FILE *file, const Audited *audited)
{
	const DiagReport *report = audited->report;
	g_autofree char *time = report ? diag_text_time(diag_fabric_time(audited->fabric)) : NULL;
	g_autofree char *skipped = report ? report_rule_names(report->skipped) : NULL;
	g_autofree char *not_examined = report ? report_not_examined(report) : NULL;

	if (!report) {
		fputs("<p id=\"scope\">The audit failed, so nothing was checked.</p>\n", file);
		return;
	}
	if (narrowing_of(audited))
		put(file,
		    "<p id=\"partial\"><b>%s, so the fabric may have faults that this page does "
		    "not show.</b></p>\n",
		    narrowing_of(audited));
	put(file, "<p id=\"scope\">Checked %s", report->scope);
	if (diag_fabric_source(audited->fabric))
		put(file, ", from %s", diag_fabric_source(audited->fabric));
	if (time)
		put(file, " at %s", time);
	fputs("</p>\n", file);
	write_sources(file, audited->fabric);
	if (audited->baseline)
		put(file, "<p>Compared with the baseline %s</p>\n", audited->baseline);
	if (audited->plan)
		put(file, "<p>Compared with the plan %s</p>\n", audited->plan);
	if (*skipped)
		put(file, "<p id=\"skipped\">Skipped for lack of data: %s</p>\n", skipped);
	if (not_examined)
		put(file, "<p id=\"not-examined\">%s</p>\n", not_examined);
	write_rules(file, report->ran);
}

static void write_kind(FILE *file, DiagFinding *const *findings, guint count)
{
	const char *severity = diag_severity_name(findings[0]->severity);

	fprintf(file, "<div class=\"kind %s\"><h3><span class=\"badge\">%s</span> ", severity,
		severity);
	put(file, "<code>%s</code></h3><ul>\n", findings[0]->rule->name);
	for (guint i = 0; i < MIN(count, SHOWN_OF_KIND); i++) {
		put(file, "<li><p>%s</p>", findings[i]->message);
		put(file, "<p class=\"advice\">%s</p></li>\n", findings[i]->advice);
	}
	fputs("</ul>", file);
	if (count > SHOWN_OF_KIND) {
		g_autofree char *more = diag_text_count(count - SHOWN_OF_KIND, "");

		put(file, "<p class=\"more\">and %s more</p>", more);
	}
	fputs("</div>\n", file);
}

static void write_list(FILE *file, const GPtrArray *list)
{
	DiagFinding *const *findings = (DiagFinding *const *)list->pdata;

	for (guint first = 0, count; first < list->len; first += count) {
		count = report_count_kind(list, first);
		write_kind(file, findings + first, count);
	}
}

static void write_findings(FILE *file, const Audited *audited)
{
	if (audited->report && audited->report->findings->len)
		write_list(file, audited->report->findings);
	else
		fputs("<p>The rules that ran found nothing.</p>", file);
}

static void write_hidden_if_failed(FILE *file, const Audited *audited)
{
	fputs(audited->report ? "" : "hidden", file);
}

/* The policy lets only the script with this hash run. */
static void write_script_hash(FILE *file, const Audited *audited G_GNUC_UNUSED)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	g_autofree char *text = NULL;
	guint8 digest[32];
	gsize size = sizeof(digest);

	g_checksum_update(checksum, (const guchar *)html_script, -1);
	g_checksum_get_digest(checksum, digest, &size);
	text = g_base64_encode(digest, size);
	fputs(text, file);
}

/* clang-format off */
static const struct {
	const char *name;
	void (*write)(FILE *file, const Audited *audited);
	const char *text;
} slots[] = {
	{ "{{status}}",        write_status },
	{ "{{coverage}}",      write_coverage },
	{ "{{verdict}}",       write_verdict },
	{ "{{scope}}",         write_scope },
	{ "{{findings}}",      write_findings },
	{ "{{if-failed}}",     write_hidden_if_failed },
	{ "{{data}}",          html_write_data },
	{ "{{script-hash}}",   write_script_hash },
	{ "{{script}}",        .text = html_script },
	{ "{{style}}",         .text = html_style },
	{ "{{version}}",       .text = PACKAGE_STRING },
};
/* clang-format on */

/* Returns the markup after the slot. */
static const char *fill_slot(FILE *file, const char *slot, const Audited *audited)
{
	for (guint i = 0; i < G_N_ELEMENTS(slots); i++) {
		if (!g_str_has_prefix(slot, slots[i].name))
			continue;
		if (slots[i].write)
			slots[i].write(file, audited);
		else
			fputs(slots[i].text, file);
		return slot + strlen(slots[i].name);
	}
	g_assert_not_reached();
}

void report_write_html(FILE *file, gconstpointer audited)
{
	const char *rest = html_markup, *slot;

	while ((slot = strstr(rest, "{{"))) {
		fwrite(rest, 1, slot - rest, file);
		rest = fill_slot(file, slot, audited);
	}
	fputs(rest, file);
}
