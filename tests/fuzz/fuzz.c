/* libFuzzer targets for every parser. FUZZ_TARGET picks one; without it they are listed. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <libdiag/import/import.h>
#include <libdiag/tools.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

/* The same bytes, in each form that a parser takes. */
typedef struct {
	GString *bytes;
	const char *path;
} Input;

static FILE *nowhere;
static GHashTable *regexes;
static DiagFabric *small;

static void audit_and_write(const DiagFabric *fabric)
{
	const DiagRate expect = diag_rate_make(DIAG_WIDTH_4X, DIAG_SPEED_HDR);
	g_autoptr(DiagReport) report =
		diag_audit(fabric, &(DiagAuditOptions){ .expect = &expect, .n_expect = 1 });

	g_free(diag_report_tally(report));
	g_free(diag_fabric_summary(fabric));
	for (guint i = 0; diag_writer_nth(i); i++)
		diag_writer_nth(i)->write(fabric, nowhere);
	DIAG_FOR_EACH_NODE(node, fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			g_free(diag_link_verdict_text(port));
			g_free(diag_port_operands(port));
			g_free(diag_port_state_text(port));
		}
	}
}

/* The imports share their patterns, which take longer to compile than an input does to read. */
static DiagFabric *read_fabric(GString *bytes, GHashTable *aliases)
{
	g_autoptr(DiagImport) import = diag_import_new();
	DiagFabric *fabric;

	regexes = regexes ?: g_hash_table_ref(import->regexes);
	g_hash_table_unref(import->regexes);
	import->regexes = g_hash_table_ref(regexes);
	if (!diag_import_text(import, "input", bytes, NULL))
		return NULL;
	fabric = diag_import_finish(import);
	diag_fabric_finish(fabric, aliases);
	audit_and_write(fabric);
	return fabric;
}

/* Two nodes that the seeds of the name map, the journal and the targets name too. */
static DiagFabric *small_fabric(GHashTable *aliases)
{
	return read_fabric(g_string_new("SW 6 1 0x0002c90300c00050 4x EDR - CA 1 1 "
					"0x0002c90300c00011 ( 'left' - 'host-a mlx4_0' )"),
			   aliases);
}

static void fuzz_import(const Input *input)
{
	diag_fabric_free(read_fabric(g_string_new_len(input->bytes->str, input->bytes->len), NULL));
}

/* Tables are followed only where there are links, so the input comes after those of the seeds. */
static void fuzz_tables(const Input *input)
{
	GString *bytes = g_string_new(NULL);
	g_autoptr(DiagFabric) fabric = NULL;
	const DiagNode *first;

	for (guint i = 0; i < 3; i++)
		g_string_append_printf(
			bytes,
			"SW %u 3 0x0002c903000000%u0 4x HDR - CA %u 1 0x0002c904000000%u1 ( 's' - 'h' )\n"
			"SW %u 1 0x0002c903000000%u0 4x HDR - SW %u 2 0x0002c903000000%u0 ( 's' - 's' )\n",
			4 + i, 3 + i, 1 + i, i, 4 + i, 3 + i, 4 + (i + 1) % 3, 3 + (i + 1) % 3);
	fabric =
		read_fabric(g_string_append_len(bytes, input->bytes->str, input->bytes->len), NULL);
	first = fabric ? diag_fabric_node(fabric, 0) : NULL;
	if (first && diag_node_port_from(first, 1))
		diag_link_users_free(diag_link_users(diag_node_port_from(first, 1), NULL));
}

static void fuzz_archive(const Input *input)
{
	g_autoptr(DiagImport) import = diag_import_new();
	g_autoptr(DiagFabric) fabric = NULL;

	g_hash_table_unref(import->regexes);
	import->regexes = g_hash_table_ref(regexes);
	if (!diag_import_path(import, input->path, NULL))
		return;
	fabric = diag_import_finish(import);
	diag_fabric_finish(fabric, NULL);
	audit_and_write(fabric);
}

static void fuzz_name_map(const Input *input)
{
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) names = NULL;
	g_auto(DiagLines) lines = { 0 };

	if (diag_lines_open(&lines, input->path, NULL))
		names = diag_name_map_read(&lines, warnings, NULL);
	if (names)
		diag_fabric_free(small_fabric(names));
}

static void fuzz_journal(const Input *input)
{
	g_autoptr(DiagJournal) journal = diag_journal_read(input->path, &(DiagSettings){ 0 }, NULL);

	DIAG_FOR_EACH_NODE(node, small) {
		DIAG_FOR_EACH_PORT(port, node) {
			const DiagJournalEntry *entry = diag_journal_find(journal, port);

			g_free(entry ? diag_journal_entry_text(entry) : NULL);
		}
	}
}

static void fuzz_plan(const Input *input)
{
	g_autoptr(DiagPlan) plan = diag_plan_read(input->path, small, &(DiagSettings){ 0 }, NULL);

	if (plan)
		diag_report_free(diag_audit(small, &(DiagAuditOptions){ .plan = plan }));
}

static void fuzz_ignore(const Input *input)
{
	const DiagRate expect = diag_rate_make(DIAG_WIDTH_4X, DIAG_SPEED_HDR);
	g_autoptr(DiagIgnoreList) list = diag_ignore_list_read(input->path, NULL);
	g_autoptr(DiagReport) report = diag_audit(
		small, &(DiagAuditOptions){ .ignore = list, .expect = &expect, .n_expect = 1 });

	g_strfreev(diag_ignore_list_unused(list, report));
}

static void fuzz_port_list(const Input *input)
{
	g_autoptr(GPtrArray) ports =
		diag_port_list_read(input->path, DIAG_TARGET_ANY, &(gboolean){ 0 }, NULL);

	for (guint i = 0; ports && i < ports->len; i++)
		fputs(((DiagListedPort *)ports->pdata[i])->target.text, nowhere);
}

static void fuzz_config(const Input *input)
{
	g_autoptr(GStringChunk) strings = g_string_chunk_new(64);
	DiagSettings settings = { 0 };

	diag_settings_read(&settings, input->path, strings, NULL);
}

static void fuzz_sysfs_rate(const Input *input)
{
	DiagRate rate;

	if (diag_sysfs_parse_rate(input->bytes->str, &rate))
		g_free(diag_rate_text(rate));
}

static void fuzz_rate(const Input *input)
{
	DiagRate rate;

	if (diag_rate_parse(input->bytes->str, &rate, NULL))
		g_free(diag_rate_text(rate));
}

static void fuzz_target(const Input *input)
{
	DiagTarget target;

	for (DiagTargetKind kind = 0; kind <= DIAG_TARGET_NAME; kind++) {
		if (diag_target_parse(input->bytes->str, kind, &target, NULL)) {
			g_free(diag_route_text(&target.route));
			diag_fabric_find(small, &target, NULL);
		}
	}
}

static void fuzz_change(const Input *input)
{
	g_auto(GStrv) words = g_strsplit(input->bytes->str, " ", -1);

	diag_change_free(diag_change_parse((const char *const *)words, NULL));
}

static void describe_decoded(const DiagDecoded *decoded)
{
	for (guint i = 0; i < decoded->masks->len; i++)
		g_free(diag_mask_text(&g_array_index(decoded->masks, DiagMask, i)));
	if (!decoded->port)
		return;
	g_free(diag_rate_text(diag_port_rate(decoded->port)));
	for (DiagField field = 0; field < DIAG_N_FIELDS; field++)
		if (diag_port_has(decoded->port, field))
			g_free(diag_field_text(field, diag_port_get(decoded->port, field)));
}

static void decode_every_kind(const char *hex)
{
	/* That would wait for standard input. */
	if (!strcmp(hex, "-"))
		return;
	for (guint i = 0; diag_record_kind_nth(i); i++) {
		g_autoptr(DiagDecoded) decoded = diag_decode(diag_record_kind_nth(i), hex, NULL);

		if (decoded)
			describe_decoded(decoded);
	}
}

static void fuzz_hex(const Input *input)
{
	decode_every_kind(input->bytes->str);
}

/* Text that is changed at random seldom keeps a record's length, so these bytes are given it. */
static void fuzz_record(const Input *input)
{
	static const guint sizes[] = { 48, 56, 64, 256 };

	for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
		g_autoptr(GString) hex = g_string_new(NULL);

		for (guint at = 0; at < sizes[i]; at++) {
			guint8 byte = at < input->bytes->len ? input->bytes->str[at] : 0;

			g_string_append_c(hex, "0123456789abcdef"[byte >> 4]);
			g_string_append_c(hex, "0123456789abcdef"[byte & 0xf]);
		}
		decode_every_kind(hex->str);
	}
}

/* Each frame follows a byte that gives its size, and is copied so that ASan sees its end. */
static void add_frames(DiagCapture *capture, const GString *bytes)
{
	for (gsize at = 0, size; at < bytes->len; at += 1 + size) {
		g_autofree guint8 *frame = NULL;

		size = MIN((guint8)bytes->str[at], bytes->len - at - 1);
		frame = g_memdup2(bytes->str + at + 1, size);
		diag_capture_add_frame(capture, frame, size, size % 2);
	}
}

static void fuzz_capture(const Input *input)
{
	static const int link_types[] = { 1, 113, 197, 247, 276 };

	for (guint i = 0; i < G_N_ELEMENTS(link_types); i++) {
		g_autoptr(DiagCapture) capture = diag_capture_new(link_types[i], NULL);
		const DiagHandshake *handshake;

		add_frames(capture, input->bytes);
		for (guint n = 0; (handshake = diag_capture_handshake(capture, n)); n++)
			fprintf(nowhere, "%s %s %s %s", handshake->client, handshake->server,
				handshake->outcome, handshake->ece);
	}
}

static void fuzz_capability(const Input *input)
{
	g_autoptr(GArray) matches = diag_cap_find(input->bytes->str, NULL);
	const DiagCapSet *set;
	guint64 value;

	for (guint i = 0; (set = diag_cap_set_nth(i)); i++)
		if (diag_cap_set_parse(set, input->bytes->str, i % 2, &value, NULL))
			diag_cap_set_special(set, value);
	if (matches)
		fputs(g_array_index(matches, DiagCapMatch, 0).bit->name, nowhere);
}

/* clang-format off */
static const struct {
	const char *name;
	void (*run)(const Input *input);
	const char *seeds; /* globs from the top folder; each line of a .words or .hex file is a seed */
} targets[] = {
	{ "topology",   fuzz_import,     "tests/samples/ibnetdiscover*" },
	{ "linkinfo",   fuzz_import,     "tests/samples/iblinkinfo*" },
	{ "attributes", fuzz_import,     "tests/samples/smpquery* tests/samples/ibportstate*" },
	{ "adapters",   fuzz_import,     "tests/samples/ibstat* tests/samples/ibv_*" },
	{ "dbcsv",      fuzz_import,     "tests/samples/*.db_csv" },
	{ "mlxlink",    fuzz_import,     "tests/samples/mlxlink*" },
	{ "cables",     fuzz_import,     "tests/samples/*.cables" },
	{ "tables",     fuzz_tables,     "tests/samples/dump_fts.txt tests/samples/opensm*" },
	{ "errors",     fuzz_import,     "tests/samples/ibqueryerrors*" },
	{ "rdma-link",  fuzz_import,     "tests/samples/rdma-link*" },
	{ "sysfs-grep", fuzz_import,     "tests/samples/sysfs-grep*" },
	{ "net-dump",   fuzz_import,     "tests/samples/*.net_dump" },
	{ "fleet",      fuzz_import,     "tests/fuzz/fleet.paste" },
	{ "archive",    fuzz_archive,    "tests/fuzz/archives.hex" },
	{ "snapshot",   fuzz_import,     "tests/fuzz/*.snap tests/released/2/*.snap" },
	{ "mixed",      fuzz_import,     "tests/samples/*.txt tests/samples/*.db_csv tests/fuzz/*.snap" },
	{ "name-map",   fuzz_name_map,   "tests/samples/*.map" },
	{ "journal",    fuzz_journal,    "tests/fuzz/journal.jsonl" },
	{ "plan",       fuzz_plan,       "tests/fuzz/plan.csv" },
	{ "ignore",     fuzz_ignore,     "tests/fuzz/ignore.txt" },
	{ "port-list",  fuzz_port_list,  "tests/fuzz/port-list.*" },
	{ "config",     fuzz_config,     "tests/fuzz/ibdiag.conf" },
	{ "sysfs-rate", fuzz_sysfs_rate, "tests/fuzz/short.words" },
	{ "rate",       fuzz_rate,       "tests/fuzz/short.words" },
	{ "target",     fuzz_target,     "tests/fuzz/short.words" },
	{ "change",     fuzz_change,     "tests/fuzz/short.words" },
	{ "hex",        fuzz_hex,        "tests/fuzz/*.dump" },
	{ "record",     fuzz_record,     "tests/fuzz/records.hex" },
	{ "capture",    fuzz_capture,    "tests/fuzz/frames.hex" },
	{ "capability", fuzz_capability, "tests/fuzz/capability.words" },
};
/* clang-format on */

static void (*run)(const Input *input);

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv)
{
	for (guint i = 0; i < G_N_ELEMENTS(targets); i++)
		if (!g_strcmp0(getenv("FUZZ_TARGET"), targets[i].name))
			run = targets[i].run;
	for (guint i = 0; !run && i < G_N_ELEMENTS(targets); i++)
		printf("%s %s\n", targets[i].name, targets[i].seeds);
	if (!run)
		exit(0);
	nowhere = fopen("/dev/null", "we");
	small = small_fabric(NULL);
	g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
	return 0;
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
	g_autoptr(GString) bytes = g_string_new_len((const char *)data, size);
	int fd = memfd_create("input", MFD_CLOEXEC);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);

	if (write(fd, data, size) != (ssize_t)size)
		abort();
	run(&(Input){ bytes, path });
	close(fd);
	return 0;
}
