/* Reads the text of mlxlink and mstlink: titles, and lines of "Key : value". */
#include <libdiag/import/mlxlink.h>

static gboolean read_title(DiagImport *import)
{
	diag_mlxlink_read_heading(import, import->state);
	return TRUE;
}

static gboolean read_value(DiagImport *import)
{
	char *key = diag_import_capture(import, "key");
	const char *value = diag_import_value(import);

	diag_mlxlink_read_heading(import, import->state);
	return diag_mlxlink_read_value(import, import->state, g_strchomp(key), value);
}

static void leave(DiagImport *import)
{
	diag_mlxlink_finish(import, import->state);
}

/* clang-format off */
#define OWN_KEYS \
	"amBER Version|Symbol (?:Errors|BER)|(?:Effective|Raw) Physical (?:Errors(?: Per Lane)?|BER)|" \
	"[RT]x Power Current \\[dBm\\]|Time Since Last Clear \\[Min\\]"

/* ibstat has some of the same keys, but no space before the colon. */
static const DiagLineRule rules[] = {
	{ TRUE,  "^(?:(?:Operational|Module|Troubleshooting|Physical Counters and BER) Info|Histogram of FEC Errors)$", read_title },
	{ TRUE,  "^(?<key>" OWN_KEYS "|FEC(?=\\s+:.*-FEC))\\s*:\\s*(?<value>.*)", read_value },
	{ FALSE, "^(?<key>[A-Za-z][^:]{0,60})\\s:\\s*(?<value>.*)", read_value },
	{ 0 },
};

const DiagImporter diag_mlxlink_importer = {
	.name = "mlxlink",
	.wordy = TRUE,
	.rules = rules,
	.resembles = "^(?:Symbol BER|(?:Effective|Raw) Physical BER|[RT]x Power Current \\[dBm\\])\\s*$",
	.state_size = sizeof(DiagMlxlinkPort),
	.leave = leave,
};
/* clang-format on */
