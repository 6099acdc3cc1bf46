/* The rise of a counter between two readings. */
#include <libdiag/fabric/counts.h>
#include <tests/unit/build.h>

#define SYMBOLS "SymbolErrorCounter"
#define DATA "PortXmitData"

typedef struct {
	const char *name;
	DiagField field;
	guint64 before, now;
	DiagCount expected;
} Case;

/* clang-format off */
static const Case cases[] = {
	{ SYMBOLS, DIAG_FIELD_SYMBOL_ERRORS, 100, 100,     { .value = 100, .has_delta = TRUE } },
	{ SYMBOLS, DIAG_FIELD_SYMBOL_ERRORS, 100, 107,     { .value = 107, .has_delta = TRUE, .delta = 7 } },
	{ SYMBOLS, DIAG_FIELD_SYMBOL_ERRORS, 100, 4,       { .value = 4, .has_delta = TRUE, .delta = 4, .reset = TRUE } },
	{ SYMBOLS, DIAG_FIELD_SYMBOL_ERRORS, 65535, 0,     { .has_delta = TRUE, .reset = TRUE } },
	{ SYMBOLS, DIAG_FIELD_SYMBOL_ERRORS, 65530, 65535, { .value = 65535, .has_delta = TRUE, .delta = 5, .saturated = TRUE } },
	{ SYMBOLS, DIAG_FIELD_SYMBOL_ERRORS, 65535, 65535, { .value = 65535, .saturated = TRUE } },
	{ SYMBOLS, DIAG_FIELD_WIDE_SYMBOL_ERRORS, 65535, 65535, { .value = 65535, .has_delta = TRUE } },
	{ "LocalLinkIntegrityErrors", DIAG_FIELD_INTEGRITY_ERRORS, 14, 15, { .value = 15, .has_delta = TRUE, .delta = 1, .saturated = TRUE } },
	{ DATA, DIAG_FIELD_XMIT_DATA, 10, 25,         { .value = 100, .has_delta = TRUE, .delta = 60 } },
	{ DATA, DIAG_FIELD_XMIT_DATA, 0, 0xffffffff,  { .value = 17179869180, .has_delta = TRUE, .delta = 17179869180, .saturated = TRUE } },
	/* Past the 53 bits of a double; and past the 64 bits of a number of bytes. */
	{ DATA, DIAG_FIELD_WIDE_XMIT_DATA, 1ULL << 60, (1ULL << 60) + 1, { .value = (1ULL << 62) + 4, .has_delta = TRUE, .delta = 4 } },
	{ DATA, DIAG_FIELD_WIDE_XMIT_DATA, 1ULL << 63, (1ULL << 63) + 2, { .value = G_MAXUINT64, .has_delta = TRUE, .delta = 8, .saturated = TRUE } },
};
/* clang-format on */

/* A fabric of one adapter, with one counter that was read at that second. */
static DiagPort *read_at(DiagFabric **fabric, guint64 guid, gint64 second, DiagField field,
			 guint64 value)
{
	DiagPort *port;

	*fabric = diag_fabric_new();
	port = build_adapter(*fabric, guid, "host", 1);
	diag_fabric_finish(*fabric, NULL);
	diag_port_set(port, field, value);
	port->counted_at = second * G_USEC_PER_SEC;
	return port;
}

/* Against adapter 0x10, which was read at second 100. */
static DiagCounts compare(const DiagPort *port, DiagField field, guint64 before)
{
	g_autoptr(DiagFabric) fabric = NULL;
	g_autoptr(DiagReading) earlier = NULL;

	read_at(&fabric, 0x10, 100, field, before);
	earlier = diag_reading_new(fabric);
	return diag_port_counts(port, earlier);
}

static void check_case(const Case *each)
{
	g_autoptr(DiagFabric) fabric = NULL;
	DiagPort *port = read_at(&fabric, 0x10, 110, each->field, each->now);
	DiagCounts counts = compare(port, each->field, each->before);
	DiagCount count = counts.of[diag_counter_index(diag_counter_find(each->name))];

	g_assert_true(count.known);
	g_assert_cmpuint(count.value, ==, each->expected.value);
	g_assert_cmpint(count.has_delta, ==, each->expected.has_delta);
	g_assert_cmpuint(count.delta, ==, each->expected.delta);
	g_assert_cmpint(count.reset, ==, each->expected.reset);
	g_assert_cmpint(count.saturated, ==, each->expected.saturated);
	g_assert_cmpfloat(counts.seconds, ==, count.has_delta ? 10 : 0);
}

static void test_rises(void)
{
	for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
		check_case(&cases[i]);
}

static gboolean has_rise(guint64 guid, gint64 second, DiagField field)
{
	g_autoptr(DiagFabric) fabric = NULL;
	DiagPort *port = read_at(&fabric, guid, second, field, 9);

	return compare(port, DIAG_FIELD_SYMBOL_ERRORS, 5).any_delta;
}

static void test_incomparable(void)
{
	g_assert_true(has_rise(0x10, 110, DIAG_FIELD_SYMBOL_ERRORS));
	/* Pasted text has no time. */
	g_assert_true(has_rise(0x10, 0, DIAG_FIELD_SYMBOL_ERRORS));
	g_assert_false(has_rise(0x20, 110, DIAG_FIELD_SYMBOL_ERRORS));
	g_assert_false(has_rise(0x10, 90, DIAG_FIELD_SYMBOL_ERRORS));
	g_assert_false(has_rise(0x10, 110, DIAG_FIELD_WIDE_SYMBOL_ERRORS));
	g_assert_false(has_rise(0x10, 110, DIAG_FIELD_RCV_ERRORS));
}

static DiagCount symbols_of(guint64 narrow, guint64 wide)
{
	g_autoptr(DiagFabric) fabric = NULL;
	DiagPort *port = read_at(&fabric, 0x10, 110, DIAG_FIELD_SYMBOL_ERRORS, narrow);

	diag_port_set(port, DIAG_FIELD_WIDE_SYMBOL_ERRORS, wide);
	return diag_port_count(port, SYMBOLS, NULL);
}

static void test_twins(void)
{
	g_autoptr(DiagFabric) fabric = NULL;
	DiagPort *wrapped = read_at(&fabric, 0x10, 110, DIAG_FIELD_WIDE_SYMBOL_ERRORS, -40ULL);

	g_assert_cmpuint(symbols_of(67, 0).value, ==, 67);
	g_assert_cmpuint(symbols_of(65535, 1436771).value, ==, 1436771);
	g_assert_false(symbols_of(65535, 1436771).saturated);
	g_assert_true(symbols_of(65535, 0).saturated);
	g_assert_cmpuint(symbols_of(65535, -40ULL).value, ==, 65535);
	g_assert_false(diag_port_count(wrapped, SYMBOLS, NULL).known);
	g_assert_true(diag_port_counts(wrapped, NULL).wrapped);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/counts/rises", test_rises);
	g_test_add_func("/counts/incomparable", test_incomparable);
	g_test_add_func("/counts/twins", test_twins);
	return g_test_run();
}
