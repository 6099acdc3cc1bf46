/* Reads the snapshot. What comes before a cut is kept, and the cut is noted. */
#include <libdiag/api/groups.h>
#include <libdiag/import/import.h>
#include <libdiag/snapshot/snapshot.h>

typedef struct {
	GHashTable *nodes; /* by their number in the file; NULL outside a snapshot */
	GHashTable *seen;
	json_object *header;
	guint n_ports, n_table_lines;
} Snapshot;

/* What has no scope, or one of a later version, may concern the topology anywhere. */
static void note_missing(DiagImport *import, const char *escaped, json_object *about)
{
	const Snapshot *snapshot = import->state;
	g_autofree char *text = diag_text_unescape(escaped ?: "");
	gint64 node = diag_json_number(about, "node", G_MAXINT32);
	DiagScope scope = DIAG_N_SCOPES - 1;

	while (scope && g_strcmp0(diag_json_string(about, "scope"), diag_scope_name(scope)) != 0)
		scope--;
	diag_fabric_note_missing(import->fabric, scope,
				 g_hash_table_lookup(snapshot->nodes, GINT_TO_POINTER(node)), "%s",
				 text);
}

/* The header's list of what is missing is taken last, since it names nodes. */
static void close_snapshot(DiagImport *import)
{
	Snapshot *snapshot = import->state;
	json_object *texts = diag_json_get(snapshot->header, "gaps", json_type_array);
	json_object *scopes = diag_json_get(snapshot->header, "gap_scopes", json_type_array);

	for (gsize i = 0; i < diag_json_length(texts); i++)
		note_missing(import, json_object_get_string(json_object_array_get_idx(texts, i)),
			     scopes ? json_object_array_get_idx(scopes, i) : NULL);
	g_clear_pointer(&snapshot->header, json_object_put);
	g_clear_pointer(&snapshot->nodes, g_hash_table_unref);
	g_clear_pointer(&snapshot->seen, g_hash_table_unref);
}

static void leave(DiagImport *import)
{
	Snapshot *snapshot = import->state;

	if (snapshot->nodes)
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY,
				    "the snapshot is cut off: its last line is missing");
	close_snapshot(import);
}

static gboolean read_header(DiagImport *import, json_object *header)
{
	gint64 version = diag_json_number(header, "version", G_MAXINT32);
	DiagFabric *fabric = import->fabric;

	if (version > DIAG_SNAPSHOT_VERSION)
		return diag_fail(
			&import->fatal, DIAG_ERROR_FORMAT,
			"the snapshot has format version %d, and this ibdiagkit reads up to "
			"%d; use a newer one",
			(int)version, DIAG_SNAPSHOT_VERSION);
	if (version < 1)
		return FALSE;
	leave(import);
	*(Snapshot *)import->state =
		(Snapshot){ g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
			    json_object_get(header) };
	fabric->time = diag_json_time(header, "time");
	fabric->is_fleet |= diag_json_flag(header, "fleet");
	fabric->swept |= diag_json_flag(header, "swept");
	fabric->of_some_hosts |= diag_json_flag(header, "excerpt");
	g_free(fabric->source);
	fabric->source = diag_json_text(header, "source");
	return TRUE;
}

static void read_peer(DiagImport *import, json_object *object, DiagPort *port)
{
	const Snapshot *snapshot = import->state;
	gint64 number = diag_json_number(object, "peer_port", DIAG_MAX_PORT);
	DiagNode *node = g_hash_table_lookup(
		snapshot->nodes,
		GINT_TO_POINTER(diag_json_number(object, "peer_node", G_MAXINT32)));

	if (node && number > 0 && port->number)
		diag_port_link(port, diag_node_add_port(node, number));
	else if (json_object_object_get(object, "peer_node"))
		import->bad = TRUE;
}

static gboolean read_port(DiagImport *import, json_object *object, DiagNode *node)
{
	gint64 number = diag_json_number(object, "port", DIAG_MAX_PORT);
	json_object *rate = diag_json_get(object, "rate", json_type_object);
	json_object *could_be = diag_json_get(object, "could_be", json_type_object);
	g_autofree char *label = diag_json_text(object, "label");
	DiagPort *port;

	if (number < 0)
		return FALSE;
	port = diag_node_add_port(node, number);
	port->guid = diag_json_guid(object, "guid");
	if (import->among_others && port->guid)
		diag_import_node(import,
				 &(DiagMention){ node, .port_guid = port->guid, .hearsay = TRUE });
	diag_port_set_link_layer(port, diag_json_string(object, "link_layer") ?: "InfiniBand");
	diag_port_set_panel(port, label);
	read_peer(import, object, port);
	port->far_silent = diag_json_flag(object, "far_end_silent");
	if (diag_json_flag(object, "origin"))
		import->fabric->origin = port;
	if (rate)
		diag_port_set_rate_in_words(port, diag_snapshot_rate(rate));
	if (could_be)
		diag_port_set_could_be(port, diag_snapshot_rate(could_be));
	port->unnumbered = diag_json_flag(object, "unnumbered");
	port->counted_at = diag_json_time(object, "counted_at");
	diag_snapshot_read_rises(object, port);
	import->bad |= !diag_snapshot_read_records(object, node, port);
	return TRUE;
}

/* Another file may tell of the same node, but within one snapshot each line is its own node. */
static DiagNode *add_node(DiagImport *import, json_object *object, json_object *ports)
{
	DiagMention mention = { .guid = diag_json_guid(object, "guid"), .hearsay = TRUE };
	const Snapshot *snapshot = import->state;
	DiagNode *node;

	mention.type = diag_node_type_from_name(diag_json_string(object, "type"));
	/* iblinkinfo knows an adapter only by its port's GUID. */
	if (import->among_others && diag_json_length(ports))
		mention.port_guid = diag_json_guid(json_object_array_get_idx(ports, 0), "guid");
	node = diag_import_node(import, &mention);
	if (!g_hash_table_add(snapshot->seen, node)) {
		node = diag_fabric_add_node(import->fabric, mention.guid, mention.type);
		node->unrecorded = TRUE;
	}
	node->unrecorded &= diag_json_flag(object, "unrecorded");
	return node;
}

static gboolean read_node(DiagImport *import, json_object *object)
{
	json_object *ports = diag_json_get(object, "ports", json_type_array);
	gint64 index = diag_json_number(object, "node", G_MAXINT32);
	Snapshot *snapshot = import->state;
	DiagNode *node;

	if (index < 0 || !ports || g_hash_table_contains(snapshot->nodes, GINT_TO_POINTER(index)))
		return FALSE;
	node = add_node(import, object, ports);
	g_hash_table_insert(snapshot->nodes, GINT_TO_POINTER(index), node);
	import->bad |= !diag_snapshot_read_records(object, node, NULL);
	diag_snapshot_read_texts(object, node);
	for (gsize i = 0; i < diag_json_length(ports); i++)
		import->bad |= !read_port(import, json_object_array_get_idx(ports, i), node);
	snapshot->n_ports += diag_json_length(ports);
	return TRUE;
}

static gboolean read_trailer(DiagImport *import, json_object *trailer)
{
	Snapshot *snapshot = import->state;

	if (diag_json_number(trailer, "nodes", G_MAXINT32) != g_hash_table_size(snapshot->nodes) ||
	    diag_json_number(trailer, "ports", G_MAXINT32) != snapshot->n_ports)
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY,
				    "the snapshot is damaged: it lacks nodes or ports that "
				    "its last line counts");
	if (diag_json_number(trailer, "table_lines", G_MAXINT32) > snapshot->n_table_lines)
		diag_import_missing(
			import, DIAG_SCOPE_ATTRIBUTE,
			"the snapshot is damaged: it lacks tables that its last line counts");
	close_snapshot(import);
	return TRUE;
}

/* A line that is not needed is not even parsed. */
static gboolean read_tables(DiagImport *import)
{
	const char *name = diag_import_capture(import, "name");
	g_autoptr(json_object) line = NULL;
	Snapshot *snapshot = import->state;
	DiagTableKind kind = 0;

	while (kind < DIAG_N_TABLES && strcmp(name, diag_table_row(kind)->name) != 0)
		kind++;
	if (kind == DIAG_N_TABLES || !snapshot->nodes)
		return FALSE;
	snapshot->n_table_lines++;
	if (diag_table_row(kind)->groups & import->skip_groups)
		return TRUE;
	line = diag_json_parse(import->line);
	if (!diag_snapshot_read_tables(line, kind, snapshot->nodes))
		diag_import_missing(import, DIAG_SCOPE_ATTRIBUTE, "this line of %s is damaged",
				    name);
	return TRUE;
}

static gboolean read_line(DiagImport *import)
{
	guint bulky = import->skip_groups & DIAG_GROUPS_BULKY;
	g_autofree char *pruned = bulky ? diag_snapshot_prune(import->line, bulky) : NULL;
	g_autoptr(json_object) object = diag_json_parse(pruned ?: import->line);
	const Snapshot *snapshot = import->state;

	if (!g_strcmp0(diag_json_string(object, "format"), DIAG_SNAPSHOT_FORMAT))
		return read_header(import, object);
	if (!object || !snapshot->nodes)
		return FALSE;
	return diag_json_flag(object, "end") ? read_trailer(import, object) :
					       read_node(import, object);
}

static const DiagLineRule rules[] = {
	{ FALSE, "^\\{(?:\"gzip\".*?)?\"table\"\\s*:\\s*\"(?<name>\\w{1,100})\"", read_tables },
	{ FALSE, "^\\{", read_line },
	{ TRUE, "^\\{.*\"format\"\\s*:\\s*\"" DIAG_SNAPSHOT_FORMAT "\"", read_line },
	{ 0 },
};

const DiagImporter diag_snapshot_importer = {
	.name = "a snapshot",
	.rank = DIAG_TELLS_ALL,
	.rules = rules,
	.resembles = "^\\{\"node\":",
	.state_size = sizeof(Snapshot),
	.leave = leave,
};
