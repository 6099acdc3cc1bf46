/*
 * Makes nodes and links of iblinkinfo's lines. A block names a far end only by its LID and
 * description, and -l does not say what is a switch, so each line needs the others.
 */
#include <libdiag/import/linkinfo.h>

typedef struct {
	DiagImport *import;
	GHashTable *names;   /* the descriptions of far ends, by LID */
	GHashTable *hints;   /* by an end's GUID, or else its key */
	GHashTable *by_link; /* the rows, by link_key() */
} Join;

static gboolean has_switch_label(const DiagLinkEnd *end)
{
	return end->label && g_ascii_isdigit(*end->label);
}

static DiagLinkHint *hint_for(Join *join, const DiagLinkEnd *end)
{
	guint64 guid = end->mention.port_guid;
	g_autofree char *key = guid ? g_strdup_printf(DIAG_GUID_FORMAT, guid) : g_strdup(end->key);
	DiagLinkHint *hint = g_hash_table_lookup(join->hints, key);

	if (!hint) {
		hint = g_memdup2(&(DiagLinkHint){ end->mention.port }, sizeof(*hint));
		g_hash_table_insert(join->hints, g_steal_pointer(&key), hint);
	}
	return hint;
}

static void note_end(Join *join, DiagLinkEnd *end)
{
	DiagMention *mention = &end->mention;
	DiagLinkHint *hint;

	mention->description = end->description;
	if (!end->description)
		mention->description =
			g_hash_table_lookup(join->names, GUINT_TO_POINTER(mention->lid));
	mention->weak_id = end->key =
		g_strdup_printf("lid %u %s", mention->lid, mention->description ?: "");
	end->hint = hint = hint_for(join, end);
	/* The ports of an adapter have a GUID and a LID each. */
	hint->is_switch |= mention->type == DIAG_NODE_SWITCH || has_switch_label(end) ||
			   mention->port > DIAG_MAX_ADAPTER_PORT ||
			   (mention->port != hint->first_port &&
			    (mention->port_guid || diag_lid_is_assigned(mention->lid)));
	hint->split_mode |= has_switch_label(end) && diag_panel_is_half(end->label);
}

static void note_far_end(Join *join, DiagLinkRow *row)
{
	if (!row->linked)
		return;
	note_end(join, &row->far);
	if (diag_lid_is_assigned(row->far.mention.lid))
		g_hash_table_insert(join->names, GUINT_TO_POINTER(row->far.mention.lid),
				    row->far.description);
}

/* Without its heading, a switch's line is still the kind that has no GUID. */
static void note_near_end(Join *join, DiagLinkRow *row)
{
	if (!row->near.description && !row->near.mention.port_guid)
		row->near.mention.type = DIAG_NODE_SWITCH;
	note_end(join, &row->near);
}

/* An adapter's label is its place on the bus, and ends with the port. */
static guint port_number(const DiagLinkEnd *end)
{
	if (has_switch_label(end))
		return diag_panel_port(end->label, end->hint->split_mode);
	if (end->label)
		return diag_panel_port(strrchr(end->label, '/') + 1, FALSE);
	return end->mention.port;
}

static DiagNodeType guess_type(Join *join, const DiagMention *mention, const DiagLinkHint *hint)
{
	const DiagNode *known = diag_import_lookup(join->import, mention);

	if (mention->type || (known && known->type))
		return mention->type;
	if (hint->is_switch)
		return DIAG_NODE_SWITCH;
	return mention->hearsay ? DIAG_NODE_UNKNOWN : DIAG_NODE_CA;
}

static DiagPort *add_end(Join *join, const DiagLinkEnd *end, DiagMention mention)
{
	DiagPort *port;

	mention.type = guess_type(join, &mention, end->hint);
	if (mention.type == DIAG_NODE_SWITCH && !mention.guid)
		mention.guid = mention.port_guid;
	mention.port = port_number(end);
	if (!mention.port) {
		diag_import_gap(join->import, "cannot tell which port '%s' is", end->label ?: "0");
		return NULL;
	}
	port = diag_import_port(join->import, &mention);
	if (end->label)
		diag_port_set_panel(port, end->label);
	return port;
}

static gboolean same_node(const DiagLinkRow *row, const DiagLinkRow *previous)
{
	if (!previous || !previous->port || row->block != previous->block)
		return FALSE;
	return row->block ||
	       (!row->near.mention.port_guid && !strcmp(row->near.key, previous->near.key));
}

static char *link_key(const DiagLinkEnd *from, const DiagLinkEnd *to)
{
	return g_strdup_printf("%s\n%u %s\n%s\n%u %s", from->key, from->mention.port,
			       from->label ?: "", to->key, to->mention.port, to->label ?: "");
}

static void add_port(Join *join, DiagLinkRow *row, const DiagLinkRow *previous)
{
	DiagMention mention = row->near.mention;
	DiagPort *port;

	if (same_node(row, previous))
		mention.node = previous->port->node;
	port = row->port = add_end(join, &row->near, mention);
	if (!port)
		return;
	diag_port_set(port, DIAG_FIELD_STATE, row->state);
	diag_port_set(port, DIAG_FIELD_PHYS_STATE, row->physical);
	diag_import_state_rate(join->import, port, row->rate);
	g_clear_pointer(&port->could_be, g_free);
	if (row->could_be.width || row->could_be.speed)
		diag_port_set_could_be(port, row->could_be);
	port->far_silent = !row->linked && diag_port_is_up(port);
	if (row->linked)
		g_hash_table_insert(join->by_link, link_key(&row->near, &row->far), row);
}

/* The line that lists the same link from the other side is the surest way to the far end. */
static DiagPort *far_port(Join *join, const DiagLinkRow *row)
{
	g_autofree char *key = link_key(&row->far, &row->near);
	const DiagLinkRow *back = g_hash_table_lookup(join->by_link, key);
	DiagMention mention = row->far.mention;

	if (back && !mention.port_guid)
		return back->port;
	mention.hearsay = TRUE;
	return add_end(join, &row->far, mention);
}

static void add_link(Join *join, const DiagLinkRow *row)
{
	DiagPort *far = row->port && row->linked ? far_port(join, row) : NULL;

	if (far)
		diag_import_link(join->import, row->port, far);
}

void diag_linkinfo_join(DiagImport *import, GPtrArray *list)
{
	g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) hints =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GHashTable) by_link =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Join join = { import, names, hints, by_link };
	DiagLinkRow **rows = (DiagLinkRow **)list->pdata;

	for (guint i = 0; i < list->len; i++)
		note_far_end(&join, rows[i]);
	for (guint i = 0; i < list->len; i++)
		note_near_end(&join, rows[i]);
	for (guint i = 0; i < list->len && diag_import_check_size(import); i++) {
		import->number = rows[i]->number;
		add_port(&join, rows[i], i ? rows[i - 1] : NULL);
	}
	for (guint i = 0; i < list->len && diag_import_check_size(import); i++) {
		import->number = rows[i]->number;
		add_link(&join, rows[i]);
	}
}
