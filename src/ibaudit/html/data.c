/*
 * The page's data. A large fabric has tens of thousands of ports, so records are arrays, and each
 * text is stored once and named by its index. model.js gives the layout.
 */
#include <src/ibaudit/html/html.h>

typedef struct {
	FILE *file;
	GPtrArray *texts;
	GHashTable *text_index; /* a text's place in `texts` */
	GHashTable *node_index; /* a node's place in the fabric, from 1 */
	GHashTable *by_guid;	/* the node of a GUID; NULL if several have it */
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
} State;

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

static void index_nodes(Writer *writer, const DiagFabric *fabric)
{
	guint count = 0;

	DIAG_FOR_EACH_NODE(node, fabric) {
		guint64 guid = diag_node_guid(node);

		g_hash_table_insert(writer->node_index, node, GUINT_TO_POINTER(++count));
		if (guid)
			g_hash_table_insert(writer->by_guid, g_memdup2(&guid, sizeof(guid)),
					    g_hash_table_contains(writer->by_guid, &guid) ? NULL :
											    node);
	}
}

/* A baseline's port belongs to another fabric, and is matched by GUID. 0 if its node is gone. */
static guint node_of(const Writer *writer, const DiagPort *port)
{
	const DiagNode *node = diag_port_node(port);
	guint64 guid = diag_node_guid(node);

	if (!g_hash_table_contains(writer->node_index, node))
		node = g_hash_table_lookup(writer->by_guid, &guid);
	return GPOINTER_TO_UINT(g_hash_table_lookup(writer->node_index, node));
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

static void write_port(Writer *writer, const DiagPort *port)
{
	const DiagPort *peer = diag_port_peer(port);
	g_autofree char *state = diag_port_state_text(port);
	g_autofree char *rate = diag_port_is_up(port) ? diag_rate_text(diag_link_rate(port)) : NULL;
	g_autofree char *failure = diag_port_missing_text(port);
	guint row[8], count = 0;

	row[count++] = diag_port_number(port);
	row[count++] = state_of(port);
	row[count++] = intern(writer, state);
	row[count++] = intern(writer, rate);
	row[count++] = peer ? node_of(writer, peer) : 0;
	row[count++] = peer ? diag_port_number(peer) : 0;
	row[count++] = intern(writer, diag_port_panel(port));
	row[count++] = intern(writer, failure);
	write_row(writer, row, count);
}

static const char *type_of(const DiagNode *node)
{
	return diag_node_is_aggregation(node) ? "aggregation" :
						diag_node_type_name(diag_node_type(node));
}

static void write_node(Writer *writer, const DiagNode *node)
{
	const DiagPort *first = diag_node_port_from(node, 0);
	g_autofree char *guid = g_strdup_printf(DIAG_GUID_FORMAT, diag_node_guid(node));
	guint row[7], count = 0;

	row[count++] = intern(writer, diag_node_label(node));
	row[count++] = intern(writer, diag_node_guid(node) ? guid : NULL);
	row[count++] = intern(writer, type_of(node));
	row[count++] = first ? diag_port_get(first, DIAG_FIELD_NUM_PORTS) : 0;
	row[count++] = first ? diag_port_get(first, DIAG_FIELD_LID) : 0;
	row[count++] = intern(writer, diag_node_text(node, DIAG_TEXT_MODEL));
	row[count++] = intern(writer, diag_node_text(node, DIAG_TEXT_FIRMWARE));
	fputc('[', writer->file);
	write_row(writer, row, count);
	DIAG_FOR_EACH_PORT(port, node) {
		if (!diag_port_number(port))
			continue;
		fputc(',', writer->file);
		write_port(writer, port);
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
		guint node = port ? node_of(writer, port) : 0;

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
	intern(writer, "");
	index_nodes(writer, audited->fabric);
	fputs("{\"nodes\":[", writer->file);
	DIAG_FOR_EACH_NODE(node, audited->fabric) {
		write_node(writer, node);
		fputs(diag_node_next(node) ? ",\n" : "", writer->file);
	}
	fputc(']', writer->file);
	write_findings(writer, "findings", audited->report->findings);
	write_findings(writer, "ignored", audited->report->ignored);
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
	g_autoptr(GHashTable) by_guid =
		g_hash_table_new_full(diag_guid_hash, g_int64_equal, g_free, NULL);
	Writer writer = { file, texts, text_index, node_index, by_guid };

	if (audited->report)
		write_all(&writer, audited);
	else
		fputs("null", file);
}
