/*
 * The page's data. A large fabric has tens of thousands of ports, so records are arrays, and each
 * text is stored once and named by its index. model.js gives the layout.
 */
#include <math.h>

#include <src/ibaudit/html/html.h>

typedef struct {
	FILE *file;
	GPtrArray *texts;
	GHashTable *text_index; /* a text's place in `texts` */
	GPtrArray *nodes;	/* the fabric's, and then those that are gone */
	guint n_present;
	GHashTable *node_index; /* a node's place in `nodes`, from 1 */
} Writer;

/* In the order of STATES in model.js. */
typedef enum {
	STATE_UP,
	STATE_WAITING,
	STATE_DOWN,
	STATE_DISABLED,
	STATE_SILENT,
	STATE_UNKNOWN,
	STATE_ABSENT,
	STATE_GONE,
} State;

/* As in model.js. */
typedef enum {
	STANDING_READ,
	STANDING_UNREAD,
	STANDING_GONE,
} Standing;

static guint intern(Writer *writer, const char *text)
{
	gpointer index;

	text = text ?: "";
	if (g_hash_table_lookup_extended(writer->text_index, text, NULL, &index))
		return GPOINTER_TO_UINT(index);
	index = GUINT_TO_POINTER(writer->texts->len);
	g_ptr_array_add(writer->texts, g_strdup(text));
	g_hash_table_insert(writer->text_index, writer->texts->pdata[writer->texts->len - 1],
			    index);
	return GPOINTER_TO_UINT(index);
}

/* Writes a row of numbers, less the zeros at its end. */
static void write_row(Writer *writer, const guint *values, guint count)
{
	while (count > 1 && !values[count - 1])
		count--;
	for (guint i = 0; i < count; i++)
		fprintf(writer->file, "%c%u", i ? ',' : '[', values[i]);
	fputc(']', writer->file);
}

static guint index_of(const Writer *writer, const DiagNode *node)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(writer->node_index, node));
}

static guint node_of(const Writer *writer, const DiagPort *port)
{
	return port ? index_of(writer, diag_port_node(port)) : 0;
}

static void add_node(Writer *writer, DiagNode *node)
{
	g_ptr_array_add(writer->nodes, node);
	g_hash_table_insert(writer->node_index, node, GUINT_TO_POINTER(writer->nodes->len));
}

/* A node of the baseline or of the plan has the index of the fabric's, if that still has it. */
static void index_nodes(Writer *writer, const Audited *audited)
{
	g_autoptr(GHashTable) matches = diag_audit_match_nodes(audited->fabric, audited->options);
	gpointer was, now;
	GHashTableIter iter;

	DIAG_FOR_EACH_NODE(node, audited->fabric)
		add_node(writer, node);
	writer->n_present = writer->nodes->len;
	g_hash_table_iter_init(&iter, matches);
	while (g_hash_table_iter_next(&iter, &was, &now))
		g_hash_table_insert(writer->node_index, was,
				    GUINT_TO_POINTER(index_of(writer, now)));
}

/* A node that both the baseline and the plan miss is added once. */
static void add_if_gone(Writer *writer, const DiagPort *port, GHashTable *by_label)
{
	DiagNode *node = port ? diag_port_node(port) : NULL;
	const DiagNode *same = node ? g_hash_table_lookup(by_label, diag_node_label(node)) : NULL;

	if (!node || index_of(writer, node))
		return;
	if (same && (!diag_node_guid(same) || !diag_node_guid(node) ||
		     diag_node_guid(same) == diag_node_guid(node))) {
		g_hash_table_insert(writer->node_index, node,
				    GUINT_TO_POINTER(index_of(writer, same)));
		return;
	}
	add_node(writer, node);
	g_hash_table_insert(by_label, (gpointer)diag_node_label(node), node);
}

/* Those that findings name, and all that could be reached only through them. */
static void index_gone_nodes(Writer *writer, const DiagReport *report)
{
	g_autoptr(GHashTable) by_label = g_hash_table_new(g_str_hash, g_str_equal);
	const GPtrArray *lists[] = { report->findings, report->ignored };

	for (guint list = 0; list < G_N_ELEMENTS(lists); list++)
		for (guint i = 0; i < lists[list]->len; i++) {
			const DiagFinding *finding = lists[list]->pdata[i];

			for (guint at = 0; at < finding->ports->len; at++)
				add_if_gone(writer, finding->ports->pdata[at], by_label);
		}
	for (guint i = writer->n_present; i < writer->nodes->len; i++)
		DIAG_FOR_EACH_PORT(port, (const DiagNode *)writer->nodes->pdata[i])
			add_if_gone(writer, diag_port_peer(port), by_label);
}

/* The text of a GUID; the empty one for 0. */
static guint intern_guid(Writer *writer, guint64 guid)
{
	g_autofree char *text = guid ? g_strdup_printf(DIAG_GUID_FORMAT, guid) : NULL;

	return intern(writer, text);
}

static State state_of(const DiagPort *port)
{
	if (diag_port_far_end_is_silent(port))
		return STATE_SILENT;
	if (diag_port_is_disabled(port))
		return STATE_DISABLED;
	if (diag_port_is_down(port))
		return STATE_DOWN;
	if (!diag_port_is_up(port))
		return diag_port_record(port, DIAG_ATTR_PORT_INFO) ? STATE_UNKNOWN : STATE_ABSENT;
	if (diag_port_has(port, DIAG_FIELD_STATE) &&
	    diag_port_get(port, DIAG_FIELD_STATE) < DIAG_STATE_ACTIVE)
		return STATE_WAITING;
	return STATE_UP;
}

static void write_port(Writer *writer, const DiagPort *port, gboolean gone)
{
	const DiagPort *peer = diag_port_peer(port);
	g_autofree char *state = gone ? g_strdup("gone") : diag_port_state_text(port);
	g_autofree char *rate =
		!gone && diag_port_is_up(port) ? diag_rate_text(diag_link_rate(port)) : NULL;
	g_autofree char *failure = diag_port_missing_text(port);
	gboolean has_guid = diag_port_end_port(port) == port;
	guint row[9], count = 0;

	row[count++] = diag_port_number(port);
	row[count++] = gone ? STATE_GONE : state_of(port);
	row[count++] = intern(writer, state);
	row[count++] = intern(writer, rate);
	row[count++] = node_of(writer, peer);
	row[count++] = peer ? diag_port_number(peer) : 0;
	row[count++] = intern(writer, diag_port_panel(port));
	row[count++] = intern(writer, failure);
	row[count++] = intern_guid(writer, has_guid ? diag_port_guid(port) : 0);
	write_row(writer, row, count);
}

static const char *type_of(const DiagNode *node)
{
	return diag_node_is_aggregation(node) ? "aggregation" :
						diag_node_type_name(diag_node_type(node));
}

/* Many sources name adapters only as the far ends of links, so only a switch counts as unread. */
static Standing standing_of(const Writer *writer, const DiagNode *node)
{
	if (index_of(writer, node) > writer->n_present)
		return STANDING_GONE;
	return diag_node_type(node) == DIAG_NODE_SWITCH && diag_node_is_unrecorded(node) ?
		       STANDING_UNREAD :
		       STANDING_READ;
}

static void write_node(Writer *writer, const DiagNode *node)
{
	const DiagPort *first = diag_node_port_from(node, 0);
	Standing standing = standing_of(writer, node);
	guint row[9], count = 0;

	row[count++] = intern(writer, diag_node_label(node));
	row[count++] = intern_guid(writer, diag_node_guid(node));
	row[count++] = intern(writer, type_of(node));
	row[count++] = first ? diag_port_get(first, DIAG_FIELD_NUM_PORTS) : 0;
	row[count++] = first ? diag_port_get(first, DIAG_FIELD_LID) : 0;
	row[count++] = intern(writer, diag_node_text(node, DIAG_TEXT_MODEL));
	row[count++] = intern(writer, diag_node_text(node, DIAG_TEXT_FIRMWARE));
	row[count++] = intern(writer, diag_node_host(node));
	row[count++] = standing;
	fputc('[', writer->file);
	write_row(writer, row, count);
	DIAG_FOR_EACH_PORT(port, node) {
		if (!diag_port_number(port))
			continue;
		fputc(',', writer->file);
		write_port(writer, port, standing == STANDING_GONE);
	}
	fputc(']', writer->file);
}

/* A message is "place: what is wrong", and many findings share the second half. */
static void write_finding(Writer *writer, const DiagFinding *finding)
{
	const char *rest = strstr(finding->message, ": ") ?: finding->message;
	g_autofree char *place = g_strndup(finding->message, rest - finding->message);
	guint row[6], count = 0;

	row[count++] = intern(writer, diag_severity_name(finding->severity));
	row[count++] = intern(writer, finding->rule->name);
	row[count++] = intern(writer, place);
	row[count++] = intern(writer, rest);
	row[count++] = intern(writer, finding->advice);
	row[count++] = intern(writer, finding->excuse);
	fputc('[', writer->file);
	write_row(writer, row, count);
	for (guint i = 0; i < finding->ports->len; i++) {
		const DiagPort *port = finding->ports->pdata[i];
		guint node = node_of(writer, port);

		if (node)
			fprintf(writer->file, ",[%u,%u]", node, diag_port_number(port));
	}
	fputc(']', writer->file);
}

static void write_findings(Writer *writer, const char *key, const GPtrArray *findings)
{
	fprintf(writer->file, ",\n\"%s\":[", key);
	for (guint i = 0; i < findings->len; i++) {
		fputs(i ? ",\n" : "", writer->file);
		write_finding(writer, findings->pdata[i]);
	}
	fputc(']', writer->file);
}

/* A row for each finding that another includes. `first` is the index of the list's first. */
static void write_merged(Writer *writer, const GPtrArray *findings, guint first, const char **comma)
{
	for (guint i = 0; i < findings->len; i++) {
		const GPtrArray *merged = ((const DiagFinding *)findings->pdata[i])->merged;

		for (guint at = 0; at < merged->len; at++) {
			const DiagFinding *part = merged->pdata[at];
			guint rule = intern(writer, part->rule->name);

			fprintf(writer->file, "%s[%u,%u,%u]", *comma, first + i, rule,
				intern(writer, part->message));
			*comma = ",\n";
		}
	}
}

static void write_real(FILE *file, const char *before, double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	fprintf(file, "%s%s", before,
		isfinite(value) ? g_ascii_formatd(text, sizeof(text), "%.4g", value) : "null");
}

static void write_bers(FILE *file, const double *bers)
{
	for (DiagBerKind kind = 0; kind < DIAG_N_BERS; kind++)
		write_real(file, kind ? "," : "[", bers[kind]);
	fputc(']', file);
}

static void write_gauge(FILE *file, const DiagGauge *gauge)
{
	fputs(",[", file);
	if (gauge->count) {
		write_real(file, "", gauge->low);
		write_real(file, ",", gauge->high);
	}
	for (guint lane = 0; lane < gauge->count; lane++)
		write_real(file, ",", gauge->values[lane]);
	fputc(']', file);
}

static void write_cable_end(Writer *writer, const DiagCableEnd *end)
{
	static const DiagGauge none;
	const DiagModule *module = &end->module;
	const char *texts[] = { diag_module_kind_name(module->kind), module->vendor, module->part,
				module->serial };

	fprintf(writer->file, "[%u,%u,%u", node_of(writer, end->port), diag_port_number(end->port),
		end->faults);
	for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
		fprintf(writer->file, ",%u", intern(writer, texts[i]));
	write_real(writer->file, ",", module->length_m);
	fputc(',', writer->file);
	write_bers(writer->file, end->signal.ber);
	write_gauge(writer->file, &module->gauges[DIAG_GAUGE_CELSIUS]);
	write_gauge(writer->file, module->rx_is_false ? &none : &module->gauges[DIAG_GAUGE_RX_DBM]);
	write_gauge(writer->file, &module->gauges[DIAG_GAUGE_TX_DBM]);
	fputc(']', writer->file);
}

static void write_cables(Writer *writer, const Audited *audited)
{
	const DiagThresholds *thresholds = audited->options->thresholds;
	DiagBerLimits limits = thresholds ? thresholds->bers : DIAG_DEFAULT_BER_LIMITS;
	const char *comma = "";

	fputs(",\n\"berLimits\":", writer->file);
	write_bers(writer->file, limits.of);
	fputs(",\n\"cables\":[", writer->file);
	DIAG_FOR_EACH_NODE(node, audited->fabric)
		DIAG_FOR_EACH_PORT(port, node) {
			DiagCableEnd end;

			if (diag_port_registers_state(port) != DIAG_RECORD_READ)
				continue;
			end = diag_cable_end(port, diag_port_signal(port), limits);
			fputs(comma, writer->file);
			write_cable_end(writer, &end);
			comma = ",\n";
		}
	fputc(']', writer->file);
}

/* With no "<" in it, no text can end the script element or open a comment. */
static void write_string(FILE *file, const char *bytes)
{
	g_autofree char *text = diag_text_printable(bytes);

	fputc('"', file);
	for (const char *c = text; *c; c++)
		if (strchr("\"\\<>&", *c))
			fprintf(file, "\\u%04x", (guint)*c);
		else
			fputc(*c, file);
	fputc('"', file);
}

static void write_all(Writer *writer, const Audited *audited)
{
	const DiagReport *report = audited->report;
	const char *comma = "";

	intern(writer, "");
	index_nodes(writer, audited);
	index_gone_nodes(writer, report);
	fputs("{\"nodes\":[", writer->file);
	for (guint i = 0; i < writer->nodes->len; i++) {
		fputs(i ? ",\n" : "", writer->file);
		write_node(writer, writer->nodes->pdata[i]);
	}
	fputc(']', writer->file);
	write_findings(writer, "findings", report->findings);
	write_findings(writer, "ignored", report->ignored);
	fputs(",\n\"merged\":[", writer->file);
	write_merged(writer, report->findings, 0, &comma);
	write_merged(writer, report->ignored, report->findings->len, &comma);
	fputc(']', writer->file);
	write_cables(writer, audited);
	fputs(",\n\"texts\":[", writer->file);
	for (guint i = 0; i < writer->texts->len; i++) {
		fputs(i ? ",\n" : "", writer->file);
		write_string(writer->file, writer->texts->pdata[i]);
	}
	fputs("]}", writer->file);
}

void html_write_data(FILE *file, const Audited *audited)
{
	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) text_index = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) node_index = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();
	Writer writer = { file, texts, text_index, nodes, .node_index = node_index };

	if (audited->report)
		write_all(&writer, audited);
	else
		fputs("null", file);
}
