/* Adds to the model what only a lesser listing of the same fabric has. */
#include <libdiag/import/import.h>

typedef struct {
	guint count;
	const DiagPort *first;
} Tally;

typedef struct {
	DiagImport *import;
	const DiagImport *lesser;
	DiagNode **same; /* the model's node, by the index of the lesser's */
	gboolean adds_facts, adds_topology;
	Tally differing, worse;
} Fill;

static DiagNode *same_by_guid(const DiagFabric *fabric, const DiagNode *node)
{
	DiagNode *same = node->guid ? diag_fabric_guid_owner(fabric, node->guid) : NULL;

	DIAG_FOR_EACH_PORT(port, node)
		if (!same && port->guid)
			same = diag_fabric_guid_owner(fabric, port->guid);
	return same;
}

static guint64 any_guid(const DiagPort *port)
{
	return port->node->guid ?: diag_port_guid(port);
}

/* A node that has no GUID in one listing, or shares it, is known by where it is plugged in. */
static DiagNode *same_by_link(const Fill *fill, const DiagNode *node)
{
	DIAG_FOR_EACH_PORT(port, node) {
		const DiagNode *far = port->peer ? fill->same[port->peer->node->index] : NULL;
		const DiagPort *there = far ? diag_node_port(far, port->peer->number) : NULL;
		const DiagPort *here = there ? there->peer : NULL;

		if (here && here->number == port->number &&
		    (!any_guid(here) || !any_guid(port) || any_guid(here) == any_guid(port) ||
		     diag_port_guid(here) == diag_port_guid(port)))
			return here->node;
	}
	return NULL;
}

static void match_nodes(Fill *fill)
{
	DiagFabric *fabric = fill->import->fabric;

	DIAG_FOR_EACH_NODE(node, fill->lesser->fabric)
		fill->same[node->index] = same_by_guid(fabric, node);
	DIAG_FOR_EACH_NODE(node, fill->lesser->fabric)
		fill->same[node->index] = fill->same[node->index] ?: same_by_link(fill, node);
	DIAG_FOR_EACH_NODE(node, fill->lesser->fabric) {
		if (fill->same[node->index])
			continue;
		fill->same[node->index] = diag_fabric_add_node(fabric, node->guid, node->type);
		fill->same[node->index]->unrecorded = TRUE;
		fill->adds_topology = TRUE;
	}
}

/* A record of a failed request is copied only to a port that has no other record. */
static void fill_records(Fill *fill, DiagRecord **list, const DiagRecord *from)
{
	gboolean was_empty = !*list;

	for (; from; from = from->next) {
		const DiagRecord *own = diag_records_find(*list, from->attr);

		if (diag_record_state(own) != DIAG_RECORD_READ &&
		    (from->state == DIAG_RECORD_READ || was_empty)) {
			diag_records_put(list, diag_record_copy(from));
			fill->adds_facts = TRUE;
			continue;
		}
		for (DiagField field = 0; field < DIAG_N_FIELDS; field++) {
			if (!diag_record_has(from, field) || diag_record_has(own, field))
				continue;
			diag_records_set(list, field, diag_record_get(from, field));
			fill->adds_facts = TRUE;
		}
	}
}

static void fill_node(Fill *fill, const DiagNode *node)
{
	DiagNode *same = fill->same[node->index];

	fill->adds_topology |= same->unrecorded && !node->unrecorded;
	diag_import_node(fill->import, &(DiagMention){ same, .type = node->type, .guid = node->guid,
						       .hearsay = node->unrecorded });
	for (DiagNodeText which = 0; which < DIAG_N_TEXTS; which++)
		if (!same->texts[which] && node->texts[which])
			diag_node_set_text(same, which, node->texts[which]);
	fill_records(fill, &same->records, node->records);
}

static void count(Tally *tally, const DiagPort *port)
{
	if (!tally->count++)
		tally->first = port;
}

static gboolean is_far_end(const Fill *fill, const DiagPort *own, const DiagPort *far)
{
	return own && own->node == fill->same[far->node->index] && own->number == far->number;
}

/* Counts the port if the two listings cannot both be right about it. */
static gboolean agrees(Fill *fill, const DiagPort *own, const DiagPort *port)
{
	DiagRate rate = diag_port_rate(port), own_rate = diag_port_rate(own);
	gboolean comparable = rate.gbps > 0 && own_rate.gbps > 0 && !rate.could_also_be &&
			      !own_rate.could_also_be;
	gboolean worse = (diag_port_is_up(own) && diag_port_is_down(port)) ||
			 (comparable && rate.gbps < own_rate.gbps);

	if (!worse && !(diag_port_is_down(own) && diag_port_is_up(port)) &&
	    !(comparable && rate.gbps > own_rate.gbps) &&
	    !(own->peer && port->peer && !is_far_end(fill, own->peer, port->peer)))
		return TRUE;
	count(worse ? &fill->worse : &fill->differing, own);
	return FALSE;
}

static void fill_link(Fill *fill, DiagPort *own, const DiagPort *port)
{
	const char *place = g_hash_table_lookup(fill->lesser->listed, port);
	DiagPort *far = diag_node_add_port(fill->same[port->peer->node->index], port->peer->number);
	gboolean is_new = !own->peer;

	if (is_new && (far->peer || diag_port_is_down(far)))
		return;
	if (is_new)
		diag_port_link(own, far);
	if (place && (is_new || g_hash_table_contains(fill->import->listed, far)))
		g_hash_table_insert(fill->import->listed, own, g_strdup(place));
	fill->adds_topology |= is_new;
}

static void fill_port(Fill *fill, const DiagPort *port)
{
	DiagMention mention = { fill->same[port->node->index], .port = port->number,
				.port_guid = port->guid, .hearsay = TRUE };
	gboolean is_new = !diag_node_port(mention.node, port->number);
	DiagPort *own = diag_import_port(fill->import, &mention);
	DiagRate own_rate = diag_port_rate(own);

	if (!agrees(fill, own, port))
		return;
	if (is_new) {
		own->link_layer = port->link_layer;
		own->unnumbered = port->unnumbered;
	}
	if (!own->peer && !diag_port_is_down(own))
		own->far_silent |= port->far_silent;
	if (port->rate_in_words &&
	    (own_rate.gbps <= 0 || (own_rate.could_also_be && !port->rate_in_words->could_also_be)))
		diag_port_set_rate_in_words(own, *port->rate_in_words);
	if (port->could_be && !own->could_be)
		diag_port_set_could_be(own, *port->could_be);
	diag_port_set_panel(own, own->panel ?: port->panel);
	own->counted_at = own->counted_at ?: port->counted_at;
	fill_records(fill, &own->records, port->records);
	if (port->tables && !own->tables) {
		diag_port_copy_tables(own, port);
		fill->adds_facts = TRUE;
	}
	if (port->peer)
		fill_link(fill, own, port);
}

/* What the lesser listing lacks matters only if some nodes or links are known from it alone. */
static void take_notes(Fill *fill)
{
	DiagFabric *fabric = fill->import->fabric;
	const DiagFabric *lesser = fill->lesser->fabric;
	const DiagSourceNote *note;
	const DiagMissing *missing;
	const DiagRemark *remark;

	for (guint i = 0; fill->adds_topology && (missing = diag_fabric_noted(lesser, i)); i++)
		diag_fabric_note_missing(fabric, missing->scope,
					 missing->node ? fill->same[missing->node->index] : NULL,
					 "%s", missing->text);
	for (guint i = 0; (remark = diag_fabric_remark(lesser, i)); i++)
		diag_fabric_add_remark(fabric, *remark);
	for (guint i = 0; (note = diag_fabric_source_note(lesser, i)); i++)
		if (note->use != DIAG_SOURCE_READ || fill->adds_facts || fill->adds_topology)
			diag_fabric_note_source(fabric, note->name, note->use, "%s", note->text);
	fabric->swept |= lesser->swept;
}

static char *tally_text(const Tally *tally)
{
	g_autofree char *ports = diag_text_count(tally->count, "port");
	g_autofree char *label = diag_port_label(tally->first);

	return g_strdup_printf(tally->count > 1 ? "%s, such as %s" : "%s, %s", ports, label);
}

/* The fuller listing counts, but a fault that only the other shows must not pass for health. */
static void note_outcome(const Fill *fill, const char *name, const char *fullest)
{
	DiagFabric *fabric = fill->import->fabric;
	g_autofree char *differing = fill->differing.count ? tally_text(&fill->differing) : NULL;
	g_autofree char *worse = fill->worse.count ? tally_text(&fill->worse) : NULL;

	if (differing || worse)
		diag_fabric_note_source(fabric, name, DIAG_SOURCE_UNREAD,
					"where it differs from %s, as on %s", fullest,
					differing ?: worse);
	else if (!fill->adds_facts && !fill->adds_topology)
		diag_fabric_note_source(fabric, name, DIAG_SOURCE_NO_DATA, "nothing that %s lacks",
					fullest);
	if (worse)
		diag_fabric_note_missing(
			fabric, DIAG_SCOPE_INPUT, NULL,
			"%s shows %s, as down or slower than %s does; audit each of them alone",
			name, worse, fullest);
}

void diag_import_fill(DiagImport *import, const DiagImport *lesser, const char *name,
		      const char *fullest)
{
	g_autofree DiagNode **same = g_new0(DiagNode *, lesser->fabric->nodes->len + 1);
	Fill fill = { import, lesser, same };

	match_nodes(&fill);
	DIAG_FOR_EACH_NODE(node, lesser->fabric)
		fill_node(&fill, node);
	DIAG_FOR_EACH_NODE(node, lesser->fabric)
		DIAG_FOR_EACH_PORT(port, node)
			fill_port(&fill, port);
	take_notes(&fill);
	note_outcome(&fill, name, fullest);
}
