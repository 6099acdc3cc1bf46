/*
 * A host's own adapters, as ibstat, sysfs and their like list them: which node each is, and whose.
 *
 * A listing whose host has no name belongs to a host that is called after its file. A device that
 * comes again as another adapter starts the next host. Those names are used only if there turn out
 * to be several hosts.
 */
#include <libdiag/import/import.h>

struct DiagHostBook {
	GStringChunk *names;
	const char *base;    /* the host, or else the file */
	const char *current; /* that, or "BASE:LINE" once a device has come again */
	gboolean is_named;
	GHashTable *named;   /* the hosts that the input has named */
	GHashTable *owners;  /* by node */
	GHashTable *devices; /* a Listed, by "HOST DEVICE" */
};

typedef struct {
	DiagNode *node;
	const char *tool; /* the last that listed it */
} Listed;

DiagHostBook *diag_host_book_new(void)
{
	DiagHostBook book = { g_string_chunk_new(256), .named = g_hash_table_new(NULL, NULL),
			      .owners = g_hash_table_new(NULL, NULL),
			      .devices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							       g_free) };

	return g_memdup2(&book, sizeof(book));
}

void diag_host_book_free(DiagHostBook *book)
{
	g_hash_table_unref(book->devices);
	g_hash_table_unref(book->owners);
	g_hash_table_unref(book->named);
	g_string_chunk_free(book->names);
	g_free(book);
}

/* A host's name is one word. Equal names get one address. */
static const char *intern(DiagHostBook *book, const char *name)
{
	g_autofree char *word = g_strdelimit(g_strdup(name), " \t", '_');

	return g_string_chunk_insert_const(book->names, word);
}

void diag_import_set_host(DiagImport *import, const char *host)
{
	DiagHostBook *book = import->hosts;

	book->base = book->current = intern(book, host);
	book->is_named = TRUE;
}

void diag_import_set_unnamed_host(DiagImport *import, const char *file)
{
	diag_import_set_host(import, file);
	import->hosts->is_named = FALSE;
}

const char *diag_import_host(const DiagImport *import)
{
	return import->hosts->is_named ? import->hosts->current : NULL;
}

void diag_import_count_host(DiagImport *import, const char *host)
{
	g_hash_table_add(import->hosts->named, (gpointer)intern(import->hosts, host));
}

void diag_import_own_node(DiagImport *import, DiagNode *node)
{
	DiagHostBook *book = import->hosts;
	const char *owner = g_hash_table_lookup(book->owners, node);

	if (book->is_named)
		g_hash_table_add(book->named, (gpointer)book->current);
	if (owner && !book->is_named)
		book->current = owner;
	g_hash_table_insert(book->owners, node, (gpointer)book->current);
}

static gboolean differ(guint64 a, guint64 b)
{
	return a && b && a != b;
}

static gboolean guids_differ(const DiagNode *known, const DiagNode *read)
{
	const DiagPort *first = diag_node_port_from(read, 0);
	const DiagPort *same = first ? diag_node_port(known, first->number) : NULL;

	return differ(known->guid, read->guid) || (same && differ(same->guid, first->guid));
}

static DiagMention mention_of(const DiagNode *read)
{
	const DiagPort *first = diag_node_port_from(read, 0);

	return (DiagMention){ .type = read->type,
			      .guid = read->guid,
			      .port_guid = first ? first->guid : 0 };
}

/* The node that this host has listed under the same name. If that is another adapter, a new
 * host begins, and the result is NULL. */
static DiagNode *listed_before(DiagImport *import, const DiagNode *read, const char *tool)
{
	DiagHostBook *book = import->hosts;
	DiagMention mention = mention_of(read);
	g_autofree char *key = g_strjoin(" ", book->current, read->texts[DIAG_TEXT_DEVICE], NULL);
	const Listed *listed = g_hash_table_lookup(book->devices, key);
	g_autofree char *next = NULL;

	if (!listed)
		return NULL;
	if (!guids_differ(listed->node, read) &&
	    (book->is_named || mention.guid || mention.port_guid ||
	     strcmp(listed->tool, tool) != 0))
		return listed->node;
	next = g_strdup_printf("%s:%u", book->base, import->number);
	book->current = intern(book, next);
	return NULL;
}

/* Virtual functions share a GUID, and so may the hosts of one machine. */
static DiagNode *node_for(DiagImport *import, const DiagNode *read, DiagNode *listed)
{
	DiagHostBook *book = import->hosts;
	DiagMention mention = mention_of(read);
	const DiagNode *known = diag_import_lookup(import, &mention);
	const char *device = known ? known->texts[DIAG_TEXT_DEVICE] : NULL;
	const char *owner = g_hash_table_lookup(book->owners, known);
	g_autofree char *id = g_strdup_printf(
		"%s " DIAG_GUID_FORMAT, read->texts[DIAG_TEXT_DEVICE] ?: "", mention.port_guid);

	mention.node = listed;
	if (known && ((device && g_strcmp0(device, read->texts[DIAG_TEXT_DEVICE]) != 0) ||
		      guids_differ(known, read) ||
		      (book->is_named && owner != book->current &&
		       g_hash_table_contains(book->named, owner))))
		mention.id = id;
	return diag_import_node(import, &mention);
}

/* ibstat's figure adds nothing to a width and a speed, nor a stated rate to an effective one. */
static gboolean adds_to_rate(const DiagPort *port, const DiagRate *rate)
{
	if (!rate ||
	    (port->could_be && port->could_be->gbps == rate->gbps && !diag_port_rate(port).speed))
		return FALSE;
	return rate->speed || rate->gbps != diag_port_rate(port).gbps;
}

static void merge_port(DiagImport *import, DiagPort *port, const DiagPort *read, gboolean is_new)
{
	diag_port_merge(port, read->records);
	port->guid = read->guid ?: port->guid;
	port->unnumbered = read->unnumbered && (is_new || port->unnumbered);
	if (is_new || port->link_layer == DIAG_LAYER_UNKNOWN ||
	    (read->link_layer != DIAG_LAYER_UNKNOWN && port->link_layer != DIAG_LAYER_ETHERNET) ||
	    read->link_layer == DIAG_LAYER_INFINIBAND)
		port->link_layer = read->link_layer;
	if (read->could_be) {
		diag_port_set_could_be(port, *read->could_be);
		diag_port_set_rate_in_words(port, *read->rate_in_words);
	} else if (adds_to_rate(port, read->rate_in_words)) {
		diag_import_state_rate(import, port, *read->rate_in_words);
	}
}

DiagNode *diag_import_adapter(DiagImport *import, const DiagNode *read, const char *tool)
{
	const char *device = read->texts[DIAG_TEXT_DEVICE];
	DiagNode *node;

	import->kind = tool;
	node = node_for(import, read, device ? listed_before(import, read, tool) : NULL);
	diag_import_own_node(import, node);
	if (device)
		g_hash_table_insert(import->hosts->devices,
				    g_strjoin(" ", import->hosts->current, device, NULL),
				    g_memdup2(&(Listed){ node, tool }, sizeof(Listed)));
	for (DiagNodeText which = 0; which < DIAG_N_TEXTS; which++)
		diag_node_set_text(node, which, read->texts[which] ?: node->texts[which]);
	diag_records_merge(&node->records, read->records);
	DIAG_FOR_EACH_PORT(port, read) {
		gboolean is_new = !diag_node_port(node, port->number);

		merge_port(import, diag_node_add_port(node, port->number), port, is_new);
	}
	return node;
}

void diag_import_adapters(DiagImport *import, const DiagFabric *read, const char *tool)
{
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();
	const DiagMissing *missing;

	DIAG_FOR_EACH_NODE(node, read)
		g_ptr_array_add(nodes, diag_import_adapter(import, node, tool));
	for (guint i = 0; (missing = diag_fabric_noted(read, i)); i++)
		diag_fabric_note_missing(import->fabric, missing->scope,
					 missing->node ? nodes->pdata[missing->node->index] : NULL,
					 "%s%s%s", diag_import_host(import) ?: "",
					 diag_import_host(import) ? " " : "", missing->text);
}

/* Whether the input has named several hosts, or two nodes have one device's name. */
static gboolean has_several_hosts(const DiagImport *import)
{
	g_autoptr(GHashTable) devices = g_hash_table_new(g_str_hash, g_str_equal);

	DIAG_FOR_EACH_NODE(node, import->fabric)
		if (g_hash_table_contains(import->hosts->owners, node) &&
		    node->texts[DIAG_TEXT_DEVICE] &&
		    !g_hash_table_add(devices, (gpointer)node->texts[DIAG_TEXT_DEVICE]))
			return TRUE;
	return g_hash_table_size(import->hosts->named) > 1;
}

/* A host that is called after its file takes its name from an adapter's description, if it can. */
static GHashTable *learn_names(DiagImport *import)
{
	DiagHostBook *book = import->hosts;
	GHashTable *learnt = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);

	DIAG_FOR_EACH_NODE(node, import->fabric) {
		const char *owner = g_hash_table_lookup(book->owners, node);
		gpointer name = owner && node->host ? (gpointer)intern(book, node->host) : NULL;

		if (name && !g_hash_table_contains(book->named, owner) &&
		    !g_hash_table_contains(learnt, owner) &&
		    !g_hash_table_contains(book->named, name) && g_hash_table_add(taken, name))
			g_hash_table_insert(learnt, (gpointer)owner, name);
	}
	return learnt;
}

static gboolean is_linked(const DiagNode *node)
{
	DIAG_FOR_EACH_PORT(port, node)
		if (port->peer)
			return TRUE;
	return FALSE;
}

static void put_in_host(DiagNode *node, const char *host, gboolean among_others)
{
	g_autofree char *name = g_strjoin(" ", host, node->texts[DIAG_TEXT_DEVICE], NULL);

	if (!node->texts[DIAG_TEXT_DESCRIPTION])
		diag_node_set_text(node, DIAG_TEXT_DESCRIPTION, name);
	if (among_others)
		diag_node_set_text(node, DIAG_TEXT_ALIAS, name);
	if (among_others || !node->host)
		node->host = diag_fabric_keep_text(node->fabric, node->host, host);
}

void diag_import_name_adapters(DiagImport *import)
{
	g_autoptr(GHashTable) learnt = learn_names(import);
	gboolean several = has_several_hosts(import);

	import->fabric->is_fleet |= several;
	DIAG_FOR_EACH_NODE(node, import->fabric) {
		const char *owner = g_hash_table_lookup(import->hosts->owners, node);
		const char *device = node->texts[DIAG_TEXT_DEVICE];

		if (!device && (node->texts[DIAG_TEXT_DESCRIPTION] || is_linked(node) ||
				node->type == DIAG_NODE_SWITCH))
			continue;
		if (owner &&
		    (several || (device && g_hash_table_contains(import->hosts->named, owner))))
			put_in_host(node, g_hash_table_lookup(learnt, owner) ?: owner, several);
		/* Among other nodes, an adapter is better known by its description than as
		 * "mlx5_0". */
		if (is_linked(node) && !node->texts[DIAG_TEXT_ALIAS])
			diag_node_set_text(node, DIAG_TEXT_ALIAS,
					   node->texts[DIAG_TEXT_DESCRIPTION]);
	}
	diag_fabric_forget_index(import->fabric);
}
