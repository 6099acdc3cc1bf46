#include <src/common/describe.h>
#include <src/ibportstate/disabled.h>

static void describe_time(Output *out, gint64 time)
{
	g_autoptr(GDateTime) date =
		time ? g_date_time_new_from_unix_utc(time / G_USEC_PER_SEC) : NULL;

	out_take(out, "time", NULL, date ? g_date_time_format_iso8601(date) : NULL);
	out_take(out, NULL, "Since", diag_text_time(time));
}

static void describe_ports(Output *out, const GPtrArray *ports, const DiagJournal *journal)
{
	out_list(out, "ports", OUT_TABLE);
	for (guint i = 0; i < ports->len; i++) {
		const DiagJournalEntry *entry = diag_journal_find(journal, ports->pdata[i]);
		const DiagPort *peer = entry ? diag_port_peer(entry->port) : NULL;

		out_item(out);
		describe_port_id(out, ports->pdata[i], DETAIL_ROW);
		describe_field(out, "physical_state", "Physical", ports->pdata[i],
			       DIAG_FIELD_PHYS_STATE);
		describe_peer(out, peer, "Led to");
		describe_time(out, entry ? entry->time : 0);
		out_text(out, "user", "By", entry ? entry->user : NULL);
		out_text(out, "host", "On", entry ? entry->host : NULL);
		out_text(out, "reason", "Reason", entry ? entry->reason : NULL);
		out_end(out);
	}
	out_end(out);
}

Status disabled_list(Tool *tool, const char *journal_path, GError **error)
{
	g_autoptr(DiagJournal) journal = tool_read_journal(tool, journal_path);
	g_autoptr(DiagSelection) selection =
		tool_source(tool, error) ? diag_disabled_ports(tool->source, journal, error) : NULL;

	if (!selection)
		return STATUS_UNKNOWN;
	describe_ports(tool->out, selection->ports, journal);
	if (!selection->ports->len && !selection->missing[0])
		tool_remark(tool, "no port is disabled");
	tool_report_missing(tool, selection->missing);
	return STATUS_OK;
}
