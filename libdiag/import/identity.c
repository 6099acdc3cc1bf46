/* Works out which node a line is about, and whether the lines about links agree. */
#include <libdiag/import/import.h>

enum {
	MAX_NAMES_SHOWN = 3,
	KEY_SIZE = 32
};

static const char *guid_key(char *key, const char *kind, guint64 guid)
{
	if (!guid)
		return NULL;
	g_snprintf(key, KEY_SIZE, "%s %" G_GINT64_MODIFIER "x", kind, guid);
	return key;
}

static DiagNode *lookup(DiagImport *import, const char *key)
{
	return key ? g_hash_table_lookup(import->nodes, key) : NULL;
}

static void remember(DiagImport *import, const char *key, DiagNode *node)
{
	if (key && !lookup(import, key))
		g_hash_table_insert(import->nodes, g_strdup(key), node);
}

/* Routes and devices' names mean something else on each host. */
static const char *own_key(DiagImport *import, const char *id)
{
	char *key;

	if (!id || !diag_import_host(import))
		return id;
	key = g_strjoin("\n", diag_import_host(import), id, NULL);
	g_ptr_array_add(import->captures, key);
	return key;
}

DiagNode *diag_import_lookup(DiagImport *import, const DiagMention *mention)
{
	char key[KEY_SIZE];
	DiagNode *node;

	if (mention->node)
		return mention->node;
	if (mention->id)
		return lookup(import, own_key(import, mention->id));
	node = lookup(import, guid_key(key, "node", mention->guid));
	if (node)
		return node;
	/* A node known only by a port GUID is the same as one that has that port. */
	node = lookup(import, guid_key(key, "port", mention->port_guid));
	if (node && (!node->guid || !mention->guid))
		return node;
	node = lookup(import, own_key(import, mention->weak_id));
	return node && (node->unrecorded || mention->hearsay) ? node : NULL;
}

DiagNode *diag_import_node(DiagImport *import, const DiagMention *mention)
{
	DiagNode *node = diag_import_lookup(import, mention);
	char key[KEY_SIZE];

	import->found = TRUE;
	if (import->kind && !g_ptr_array_find(import->kinds, import->kind, NULL))
		g_ptr_array_add(import->kinds, (gpointer)import->kind);
	if (!node) {
		node = diag_fabric_add_node(import->fabric, mention->guid, mention->type);
		node->unrecorded = TRUE;
		if (diag_import_host(import) && !mention->hearsay && !mention->description)
			diag_import_own_node(import, node);
	}
	diag_later_meet(import->later, node, !mention->hearsay);
	if (mention->type && (!node->type || (node->unrecorded && !mention->hearsay)))
		diag_node_set_type(node, mention->type);
	if (!node->guid)
		node->guid = mention->guid;
	if (mention->description && (!mention->hearsay || !node->texts[DIAG_TEXT_DESCRIPTION]))
		diag_node_set_description(node, mention->description);
	node->unrecorded &= mention->hearsay;
	remember(import, own_key(import, mention->id), node);
	remember(import, own_key(import, mention->weak_id), node);
	remember(import, guid_key(key, "node", mention->guid), node);
	remember(import, guid_key(key, "port", mention->port_guid), node);
	return node;
}

DiagPort *diag_import_port(DiagImport *import, const DiagMention *mention)
{
	DiagPort *port = diag_node_add_port(diag_import_node(import, mention), mention->port);

	if (mention->port_guid && (!mention->hearsay || !diag_port_guid(port)))
		diag_port_end_port(port)->guid = mention->port_guid;
	if (mention->has_lid && (!mention->hearsay || !diag_port_has(port, DIAG_FIELD_LID)))
		diag_port_set(port, DIAG_FIELD_LID, mention->lid);
	return port;
}

/* A port has one link, so a second claim on it is kept on a copy that has no record. */
static DiagPort *stand_in_for(DiagImport *import, const DiagPort *port)
{
	g_autofree char *label = diag_port_label(port);
	DiagNode *node = diag_fabric_add_node(import->fabric, port->node->guid, port->node->type);

	diag_import_missing(import, DIAG_SCOPE_TOPOLOGY, "two links are said to end at %s", label);
	node->unrecorded = TRUE;
	diag_node_set_text(node, DIAG_TEXT_DESCRIPTION, diag_node_name(port->node));
	return diag_node_add_port(node, port->number);
}

void diag_import_link(DiagImport *import, DiagPort *port, DiagPort *far)
{
	DiagPort *earlier = port->peer;

	g_hash_table_insert(import->listed, port,
			    g_strdup_printf("%s:%u", import->lines->name, import->number));
	if (earlier == far)
		return;
	if (earlier && earlier != port)
		diag_port_link(earlier, stand_in_for(import, port));
	diag_port_link(port, far->peer ? stand_in_for(import, far) : far);
}

/* Far ends that have no line of their own. */
typedef struct {
	const char *place; /* of the line that names the first */
	GString *examples;
	guint count;
	DiagNode *subject; /* one of them, if an unreadable line in its own record explains each */
} Unlisted;

static void add_unlisted(Unlisted *unlisted, const char *place, DiagNode *node, const char *name)
{
	if (!node->lacks)
		unlisted->subject = NULL;
	if (!unlisted->count++)
		*unlisted = (Unlisted){ place, g_string_new(name), 1, node->lacks ? node : NULL };
	else if (unlisted->count <= MAX_NAMES_SHOWN)
		g_string_append_printf(unlisted->examples, ", %s", name);
	else if (unlisted->count == MAX_NAMES_SHOWN + 1)
		g_string_append(unlisted->examples, " and more");
}

static void report_unlisted(DiagImport *import, const char *what, Unlisted *unlisted)
{
	g_autoptr(GString) examples = unlisted->examples;

	if (examples)
		diag_fabric_note_missing(import->fabric, DIAG_SCOPE_TOPOLOGY, unlisted->subject,
					 "%s: %s (%u): %s", unlisted->place, what, unlisted->count,
					 examples->str);
}

void diag_import_check_links(DiagImport *import)
{
	Unlisted nodes = { 0 }, ports = { 0 };

	DIAG_FOR_EACH_NODE(node, import->fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			const char *place = g_hash_table_lookup(import->listed, port->peer);
			g_autofree char *label = NULL;

			if (!place || g_hash_table_contains(import->listed, port))
				continue;
			if (node->unrecorded) {
				add_unlisted(&nodes, place, node, diag_node_label(node));
				break;
			}
			label = diag_port_label(port);
			add_unlisted(&ports, place, node, label);
		}
	}
	report_unlisted(import, "nodes that are named as a far end but have no record", &nodes);
	report_unlisted(import, "linked ports that are missing from their node's record", &ports);
}
