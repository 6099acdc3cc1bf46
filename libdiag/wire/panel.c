/* The labels on a switch's front panel. */
#include <libdiag/wire/private.h>

enum {
	MAX_LABEL_PARTS = 4,
	QUANTUM_SPLIT_PORTS = 81,
	QUANTUM2_SPLIT_PORTS = 129
};

/* The odd port at the end is the aggregation node's, and need not be there. */
gboolean diag_panel_is_split_mode(guint n_ports)
{
	return (n_ports | 1) == QUANTUM_SPLIT_PORTS || (n_ports | 1) == QUANTUM2_SPLIT_PORTS;
}

/* The label's numbers, and how many there are; 0 if it holds anything else. */
static guint read_label(const char *label, guint64 *parts)
{
	g_auto(GStrv) words = g_strsplit(label, "/", MAX_LABEL_PARTS);

	for (guint i = 0; words[i]; i++)
		if (!g_ascii_string_to_unsigned(words[i], 10, 1, DIAG_MAX_PORT, &parts[i], NULL))
			return 0;
	return g_strv_length(words);
}

gboolean diag_panel_is_half(const char *label)
{
	guint64 parts[MAX_LABEL_PARTS];
	guint count = read_label(label, parts);

	return count == 2 || count == 4;
}

guint diag_panel_port(const char *label, gboolean split_mode)
{
	guint64 parts[MAX_LABEL_PARTS] = { 0 }, port, half;
	guint count = read_label(label, parts);

	if (!count || (count > 2 && (parts[0] != 1 || parts[2] > 2)))
		return 0;
	port = count > 2 ? 2 * (parts[1] - 1) + parts[2] : parts[0];
	half = count % 2 ? 1 : parts[count - 1];
	if (split_mode)
		port = 2 * (port - 1) + half;
	return half <= 2 && (split_mode || count % 2) && port <= DIAG_MAX_PORT ? port : 0;
}
