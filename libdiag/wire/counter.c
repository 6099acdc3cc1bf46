#include <libdiag/wire/counter.h>
#include <libdiag/wire/private.h>

/* clang-format off */
#define BOTH(id) DIAG_FIELD_##id, DIAG_FIELD_WIDE_##id
#define WIDE(id) DIAG_N_FIELDS, DIAG_FIELD_WIDE_##id

static const DiagCounter counters[] = {
	{ BOTH(INTEGRITY_ERRORS), DIAG_COUNTS_ERRORS,       1,   1, -1, "local_link_integrity_errors" },
	{ BOTH(BUFFER_OVERRUNS),  DIAG_COUNTS_ERRORS,       1,   1, -1, "excessive_buffer_overrun_errors" },
	{ BOTH(LINK_DOWNS),       DIAG_COUNTS_ERRORS,       1,   3, -1, "link_downed" },
	{ BOTH(LINK_RECOVERIES),  DIAG_COUNTS_ERRORS,       1,   0, -1, "link_error_recovery" },
	{ BOTH(SYMBOL_ERRORS),    DIAG_COUNTS_ERRORS,       1,   0, -1, "symbol_error" },
	{ BOTH(RCV_ERRORS),       DIAG_COUNTS_ERRORS,       1,   0, -1, "port_rcv_errors" },
	{ BOTH(XMIT_DISCARDS),    DIAG_COUNTS_ERRORS,       100, 0, -1, "port_xmit_discards" },
	{ BOTH(XMIT_CONSTRAINT),  DIAG_COUNTS_ERRORS,       10,  0, -1, "port_xmit_constraint_errors" },
	{ BOTH(RCV_CONSTRAINT),   DIAG_COUNTS_ERRORS,       10,  0, -1, "port_rcv_constraint_errors" },
	{ BOTH(REMOTE_ERRORS),    DIAG_COUNTS_SIDE_EFFECTS, 0,   0, -1, "port_rcv_remote_physical_errors" },
	{ BOTH(RELAY_ERRORS),     DIAG_COUNTS_SIDE_EFFECTS, 0,   0, -1, "port_rcv_switch_relay_errors" },
	{ BOTH(VL15_DROPPED),     DIAG_COUNTS_SIDE_EFFECTS, 0,   0, -1, "VL15_dropped" },
	{ BOTH(QP1_DROPPED),      DIAG_COUNTS_SIDE_EFFECTS, 0,   0, 15, "QP1_dropped" },
	{ BOTH(XMIT_WAIT),        DIAG_COUNTS_CONGESTION,   0,   0, 12, "port_xmit_wait" },
	{ BOTH(XMIT_DATA),        DIAG_COUNTS_BYTES,        0,   0, -1, "port_xmit_data" },
	{ BOTH(RCV_DATA),         DIAG_COUNTS_BYTES,        0,   0, -1, "port_rcv_data" },
	{ BOTH(XMIT_PACKETS),     DIAG_COUNTS_PACKETS,      0,   0, -1, "port_xmit_packets" },
	{ BOTH(RCV_PACKETS),      DIAG_COUNTS_PACKETS,      0,   0, -1, "port_rcv_packets" },
	{ WIDE(UNICAST_XMIT),     DIAG_COUNTS_PACKETS,      0,   0, 9,  "unicast_xmit_packets" },
	{ WIDE(UNICAST_RCV),      DIAG_COUNTS_PACKETS,      0,   0, 9,  "unicast_rcv_packets" },
	{ WIDE(MULTICAST_XMIT),   DIAG_COUNTS_PACKETS,      0,   0, 9,  "multicast_xmit_packets" },
	{ WIDE(MULTICAST_RCV),    DIAG_COUNTS_PACKETS,      0,   0, 9,  "multicast_rcv_packets" },
};
/* clang-format on */

G_STATIC_ASSERT(G_N_ELEMENTS(counters) == DIAG_N_COUNTERS);

const DiagCounter *diag_counter_nth(guint index)
{
	return index < DIAG_N_COUNTERS ? &counters[index] : NULL;
}

guint diag_counter_index(const DiagCounter *counter)
{
	return counter - counters;
}

gboolean diag_counter_shows_damage(const DiagCounter *counter)
{
	switch (counter->narrow) {
	case DIAG_FIELD_INTEGRITY_ERRORS:
	case DIAG_FIELD_BUFFER_OVERRUNS:
	case DIAG_FIELD_LINK_RECOVERIES:
	case DIAG_FIELD_SYMBOL_ERRORS:
	case DIAG_FIELD_RCV_ERRORS:
		return TRUE;
	default:
		return FALSE;
	}
}

const char *diag_counter_name(const DiagCounter *counter)
{
	return diag_field_info(counter->wide)->name;
}

const DiagCounter *diag_counter_find(const char *name)
{
	for (guint i = 0; i < DIAG_N_COUNTERS; i++)
		if (!g_ascii_strcasecmp(name, diag_counter_name(&counters[i])))
			return &counters[i];
	return NULL;
}
