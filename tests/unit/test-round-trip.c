/* Random fabrics, written out and read back. */
#include <libdiag/export/export.h>
#include <tests/unit/build.h>

#define KEY_TEXT "5ec2e75ec2e75ec2"
#define KEY G_GUINT64_CONSTANT(0x5ec2e75ec2e75ec2)
#define PICK(rand, array) (array)[g_rand_int_range(rand, 0, G_N_ELEMENTS(array))]

static gboolean one_in(GRand *rand, int n)
{
	return g_rand_int_range(rand, 0, n) == 0;
}

/* Pieces of the formats' own syntax, and what the line reader strips from pasted text. */
static char *random_description(GRand *rand)
{
	/* clang-format off */
	static const char *const pieces[] = {
		"node", "mlx5_0", " ", "\"", "'", "#", "\\", "\\x41", "\n", "\r", "\t", "\033[1m", "\xff",
		"\u0153", "\u00a0", "\u201c", "\ufeff", "\" lid 7 4xSDR", "\" base port 0 lid 9 lmc 0",
		"\"H-0000000000001000\"[1]", "{\"format\":\"ibdiagkit-snapshot\"}", "ibpanic: ", "%s",
	};
	/* clang-format on */
	GString *text = g_string_new(NULL);

	for (int n = one_in(rand, 8) ? 64 : g_rand_int_range(rand, 0, 4); n > 0; n--)
		g_string_append(text, PICK(rand, pieces));
	return g_string_free(g_string_truncate(text, 64), FALSE);
}

static DiagPort *free_port(GRand *rand, DiagNode *node)
{
	guint number;

	do
		number = g_rand_int_range(rand, 1, DIAG_MAX_PORT + 1);
	while (diag_node_port(node, number));
	return build_port(node, number);
}

/* Each node hangs on one of the switches before it. Its LID is unique, but its GUID may not be. */
static void add_node(GRand *rand, DiagFabric *fabric, GPtrArray *switches, guint lid)
{
	static const char *const rates[] = { "1xSDR", "12xQDR", "2xHDR", "4xNDR", "4xXDR" };
	guint64 guid = 0x1000 * (one_in(rand, 5) ? g_rand_int_range(rand, 1, lid + 1) : (int)lid);
	g_autofree char *description = random_description(rand);
	DiagPort *port;

	if (!switches->len || one_in(rand, 3)) {
		g_ptr_array_add(switches, build_switch(fabric, guid, description, lid));
		port = free_port(rand, switches->pdata[switches->len - 1]);
	} else {
		port = build_adapter(fabric, guid, description, lid);
	}
	diag_port_set(port, DIAG_FIELD_M_KEY, KEY);
	diag_port_set(port, DIAG_FIELD_LMC, g_rand_int_range(rand, 0, 8));
	build_link(port, free_port(rand, switches->pdata[g_rand_int_range(rand, 0, switches->len)]),
		   PICK(rand, rates));
}

static void add_failure(GRand *rand, DiagNode *node)
{
	static const DiagRecordState states[] = { DIAG_RECORD_SILENT, DIAG_RECORD_REJECTED,
						  DIAG_RECORD_UNSUPPORTED };
	static const DiagAttr attrs[] = { DIAG_ATTR_PORT_INFO, DIAG_ATTR_VENDOR_PORT,
					  DIAG_ATTR_SWITCH_INFO };
	DiagPort *port = free_port(rand, node);
	DiagAttr attr = PICK(rand, attrs);

	diag_port_store(port, diag_record_new_empty(attr, PICK(rand, states)));
	port->far_silent = one_in(rand, 2);
	if (one_in(rand, 2))
		diag_fabric_note_missing(node->fabric, DIAG_SCOPE_TOPOLOGY, NULL, "%s: interrupted",
					 diag_node_label(node));
}

static DiagFabric *random_fabric(guint seed)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
	g_autoptr(GPtrArray) switches = g_ptr_array_new();
	DiagFabric *fabric = diag_fabric_new();

	for (guint lid = 1; lid <= 1 + seed % 20; lid++)
		add_node(rand, fabric, switches, lid);
	for (guint i = 0; i < switches->len; i++)
		if (one_in(rand, 4))
			add_failure(rand, switches->pdata[i]);
	fabric->origin = diag_node_port_from(diag_fabric_node(fabric, fabric->nodes->len - 1), 0);
	fabric->source = random_description(rand);
	fabric->time = G_GINT64_CONSTANT(1700000000000000) + g_rand_int(rand);
	fabric->swept = TRUE;
	diag_fabric_finish(fabric, NULL);
	return fabric;
}

static guint lid_of(const DiagPort *port)
{
	return diag_port_get(port, DIAG_FIELD_LID);
}

/* What topology text holds of a linked port. */
static void describe_link(GString *text, const DiagPort *port)
{
	g_autofree char *rate = diag_rate_name(diag_link_rate(port));
	g_autofree char *name = g_strescape(diag_node_name(port->node) ?: "", NULL);

	g_string_append_printf(text, "type %d \"%s\" " DIAG_GUID_FORMAT " " DIAG_GUID_FORMAT,
			       port->node->type, name, port->node->guid, diag_port_guid(port));
	g_string_append_printf(text, " device %x lmc %u %s to %u/%u",
			       (guint)diag_port_get(port, DIAG_FIELD_DEVICE_ID),
			       (guint)diag_port_get(port, DIAG_FIELD_LMC), rate, lid_of(port->peer),
			       port->peer->number);
}

/* What a snapshot holds besides: every field but the key, and why any is missing. */
static void describe_records(GString *text, const DiagPort *port)
{
	g_autofree char *failure = diag_port_missing_text(port);

	g_string_append_printf(text, " failure %s, states", failure ?: "none");
	for (DiagAttr attr = 0; attr < DIAG_N_ATTRS; attr++)
		g_string_append_printf(text, " %d/%d",
				       diag_record_state(diag_node_record(port->node, attr)),
				       diag_record_state(diag_port_record(port, attr)));
	for (DiagField field = 0; field < DIAG_N_FIELDS; field++)
		if (field != DIAG_FIELD_M_KEY && diag_port_has(port, field))
			g_string_append_printf(text, " %d=%" G_GINT64_MODIFIER "x", field,
					       diag_port_get(port, field));
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *describe(const DiagFabric *fabric, gboolean whole)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

	DIAG_FOR_EACH_NODE(node, fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			g_autoptr(GString) text = g_string_new(NULL);

			g_string_printf(text, "%u/%u ", lid_of(port), port->number);
			if (port->peer)
				describe_link(text, port);
			if (whole)
				describe_records(text, port);
			if (port->peer || whole)
				g_ptr_array_add(lines, g_strdup(text->str));
		}
	}
	g_ptr_array_sort(lines, compare_lines);
	return lines;
}

static void check_same(const DiagFabric *copy, const DiagFabric *fabric, gboolean whole)
{
	g_autoptr(GPtrArray) got = describe(copy, whole);
	g_autoptr(GPtrArray) expected = describe(fabric, whole);
	g_auto(GStrv) got_missing = diag_fabric_missing(copy);
	g_auto(GStrv) missing = diag_fabric_missing(fabric);

	g_assert_cmpuint(copy->nodes->len, ==, fabric->nodes->len);
	g_assert_cmpuint(got->len, ==, expected->len);
	for (guint i = 0; i < MIN(got->len, expected->len) && !g_test_failed(); i++)
		g_assert_cmpstr(got->pdata[i], ==, expected->pdata[i]);
	/* In topology text these are comments, whose curly quotes the reader straightens. */
	g_assert_cmpuint(g_strv_length(got_missing), ==, g_strv_length(missing));
	g_assert_true(copy->swept);
	g_assert_cmphex(copy->origin ? copy->origin->guid : 0, ==, fabric->origin->guid);
	if (!whole)
		return;
	g_assert_cmpstrv(got_missing, missing);
	g_assert_cmpuint(copy->origin ? lid_of(copy->origin) : 0, ==, lid_of(fabric->origin));
	g_assert_cmpstr(copy->source, ==, fabric->source);
	g_assert_cmpint(copy->time, ==, fabric->time);
}

static void test_round_trip(gconstpointer writer)
{
	for (guint seed = 0; seed < 300 && !g_test_failed(); seed++) {
		g_autoptr(DiagFabric) fabric = random_fabric(seed);
		g_autofree char *text = build_text(fabric, writer);
		g_autoptr(GError) error = NULL;
		g_autoptr(DiagFabric) copy = build_from_text(text, &error);

		g_assert_no_error(error);
		if (copy)
			check_same(copy, fabric, !strcmp(writer, "snapshot"));
		if (g_test_failed())
			g_test_message("seed %u", seed);
	}
}

static void test_no_keys_or_raw_bytes(void)
{
	g_autoptr(DiagFabric) fabric = random_fabric(19);
	g_autofree char *snapshot = build_text(fabric, "snapshot");
	g_autoptr(DiagFabric) copy = build_from_text(snapshot, NULL);

	g_assert_cmphex(diag_port_get(fabric->origin, DIAG_FIELD_M_KEY), ==, KEY);
	g_assert_false(diag_port_has(copy->origin, DIAG_FIELD_M_KEY));
	for (guint i = 0; diag_writer_nth(i); i++) {
		g_autofree char *text = build_text(fabric, diag_writer_nth(i)->name);

		g_assert_null(strcasestr(text, KEY_TEXT));
		g_assert_null(strpbrk(text, "\033\r\xff"));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_data_func("/round-trip/snapshot", "snapshot", test_round_trip);
	g_test_add_data_func("/round-trip/topology", "ibnetdiscover", test_round_trip);
	g_test_add_func("/round-trip/no-keys-or-raw-bytes", test_no_keys_or_raw_bytes);
	return g_test_run();
}
