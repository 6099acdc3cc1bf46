#include <libdiag/api/groups.h>
#include <libdiag/fabric/graph.h>
#include <libdiag/import/later.h>

/* What two files can disagree about. */
typedef struct {
	DiagPort *peer;
	DiagRate rate, enabled;
	guint state, phys_state;
	gboolean up, down;
} Facts;

typedef struct {
	DiagPort *port;
	Facts facts;
	gboolean is_aside; /* otherwise only its link was undone, from the other end */
	gboolean disagrees;
	DiagRecord *records;
	DiagRate *rate_in_words, *could_be;
	gboolean far_silent;
} Earlier;

struct DiagLater {
	DiagFabric *fabric;
	GHashTable *gone; /* the nodes that a file has cut off, and that none has named since */

	/* Of the file being read. */
	const char *name;
	guint n_nodes_before;
	gboolean swept_before;
	GHashTable *met, *recorded; /* nodes */
	GHashTable *by_port;
	GPtrArray *earlier;
	GPtrArray *listed_before; /* the switches met whose earlier record lists only links */
};

/* The fields that are never set aside: a later file may find or decode the port by them. */
static const DiagField lasting[] = { DIAG_FIELD_LID, DIAG_FIELD_LMC, DIAG_FIELD_CAP_MASK,
				     DIAG_FIELD_CAP_MASK2 };

/* The fields that hold for both ends of a link at once. */
static const DiagField of_link[] = {
	DIAG_FIELD_STATE,	 DIAG_FIELD_PHYS_STATE,	      DIAG_FIELD_WIDTH_ACTIVE,
	DIAG_FIELD_SPEED_ACTIVE, DIAG_FIELD_SPEED_EXT_ACTIVE, DIAG_FIELD_SPEED_EXT2_ACTIVE
};

static void free_earlier(gpointer data)
{
	Earlier *earlier = data;

	diag_records_free(earlier->records);
	g_free(earlier->rate_in_words);
	g_free(earlier->could_be);
	g_free(earlier);
}

DiagLater *diag_later_new(DiagFabric *fabric)
{
	DiagLater *later = g_new0(DiagLater, 1);

	later->fabric = fabric;
	later->gone = g_hash_table_new(NULL, NULL);
	later->met = g_hash_table_new(NULL, NULL);
	later->recorded = g_hash_table_new(NULL, NULL);
	later->by_port = g_hash_table_new(NULL, NULL);
	later->earlier = g_ptr_array_new_with_free_func(free_earlier);
	later->listed_before = g_ptr_array_new();
	return later;
}

void diag_later_free(DiagLater *later)
{
	g_hash_table_unref(later->gone);
	g_hash_table_unref(later->met);
	g_hash_table_unref(later->recorded);
	g_hash_table_unref(later->by_port);
	g_ptr_array_unref(later->earlier);
	g_ptr_array_unref(later->listed_before);
	g_free(later);
}

void diag_later_begin(DiagLater *later, const char *name)
{
	later->name = name;
	later->n_nodes_before = later->fabric->nodes->len;
	later->swept_before = later->fabric->swept;
	later->fabric->swept = FALSE;
}

static Facts facts_of(const DiagPort *port)
{
	return (Facts){ .peer = port->peer,
			.rate = diag_link_rate(port),
			.enabled = diag_modes_best(diag_port_enabled(port)),
			.state = diag_port_get(port, DIAG_FIELD_STATE),
			.phys_state = diag_port_get(port, DIAG_FIELD_PHYS_STATE),
			.up = port->peer || diag_port_is_up(port),
			.down = !port->peer && diag_port_is_down(port) };
}

static Earlier *remember(DiagLater *later, DiagPort *port)
{
	Earlier *earlier = g_hash_table_lookup(later->by_port, port);

	if (!earlier) {
		earlier = g_memdup2(&(Earlier){ port, facts_of(port) }, sizeof(Earlier));
		g_hash_table_insert(later->by_port, port, earlier);
		g_ptr_array_add(later->earlier, earlier);
	}
	return earlier;
}

static void set_aside(Earlier *earlier)
{
	DiagPort *port = earlier->port;
	const DiagRecord *info = diag_port_record(port, DIAG_ATTR_PORT_INFO);

	earlier->is_aside = TRUE;
	earlier->records = g_steal_pointer(&port->records);
	earlier->rate_in_words = g_steal_pointer(&port->rate_in_words);
	earlier->could_be = g_steal_pointer(&port->could_be);
	earlier->far_silent = port->far_silent;
	port->far_silent = FALSE;
	diag_port_unlink(port);
	for (guint i = 0; i < G_N_ELEMENTS(lasting); i++)
		if (diag_record_has(info, lasting[i]))
			diag_records_set(&port->records, lasting[i],
					 diag_record_get(info, lasting[i]));
}

/* ibnetdiscover gives no states: a port that is not in its switch's record has no link. */
static gboolean lists_only_links(const DiagNode *node)
{
	DIAG_FOR_EACH_PORT(port, node)
		if (port->number && diag_port_has(port, DIAG_FIELD_STATE))
			return FALSE;
	return node->type == DIAG_NODE_SWITCH;
}

void diag_later_meet(DiagLater *later, DiagNode *node, gboolean recorded)
{
	if (!later || node->index >= later->n_nodes_before)
		return;
	if (recorded)
		g_hash_table_add(later->recorded, node);
	if (!g_hash_table_add(later->met, node))
		return;
	g_hash_table_remove(later->gone, node);
	if (later->swept_before && !node->unrecorded && lists_only_links(node))
		g_ptr_array_add(later->listed_before, node);
	DIAG_FOR_EACH_PORT(port, node) {
		remember(later, port);
		if (port->peer)
			remember(later, port->peer);
	}
	DIAG_FOR_EACH_PORT(port, node)
		set_aside(remember(later, port));
}

static gboolean rates_differ(DiagRate a, DiagRate b)
{
	if (a.speed && b.speed)
		return diag_rate_is_below(a, b) || diag_rate_is_below(b, a);
	return a.gbps > 0 && b.gbps > 0 && a.gbps != b.gbps && !a.could_also_be && !b.could_also_be;
}

static gboolean numbers_differ(guint a, guint b)
{
	return a && b && a != b;
}

static gboolean disagree(const Facts *a, const Facts *b)
{
	return (a->up && b->down) || (a->down && b->up) ||
	       (a->peer && b->peer && a->peer != b->peer) || numbers_differ(a->state, b->state) ||
	       numbers_differ(a->phys_state, b->phys_state) || rates_differ(a->rate, b->rate) ||
	       rates_differ(a->enabled, b->enabled);
}

static gboolean is_left_out(const DiagLater *later, const DiagPort *port)
{
	return later->fabric->swept && !port->peer &&
	       g_hash_table_contains(later->recorded, port->node) && lists_only_links(port->node);
}

/* Ports that the earlier record of a switch left out were down then. */
static void remember_new_links(DiagLater *later, const DiagNode *node)
{
	DIAG_FOR_EACH_PORT(port, node) {
		const Earlier *earlier = g_hash_table_lookup(later->by_port, port);

		if (port->peer && !earlier)
			*remember(later, port) = (Earlier){ port, .is_aside = TRUE };
		if (port->peer && !remember(later, port)->facts.up)
			remember(later, port)->facts.down = TRUE;
	}
}

/* "Active at 4X NDR to gpu01/1". Of what both know, only what differs from `other` is said. */
static char *facts_text(const Facts *facts, const Facts *other)
{
	g_autofree char *rate = diag_rate_name(facts->rate);
	g_autofree char *enabled = diag_rate_name(facts->enabled);
	g_autofree char *peer = facts->peer ? diag_port_label(facts->peer) : NULL;
	guint state = facts->down ? facts->phys_state : facts->state;
	g_autofree char *name =
		diag_field_text(facts->down ? DIAG_FIELD_PHYS_STATE : DIAG_FIELD_STATE, state);
	GString *text = g_string_new(state ? name : facts->down ? "down" : "up");

	if (facts->rate.gbps > 0)
		g_string_append_printf(text, " at %s", rate);
	if (peer && facts->peer != other->peer)
		g_string_append_printf(text, " to %s", peer);
	if (rates_differ(facts->enabled, other->enabled))
		g_string_append_printf(text, " with %s enabled", enabled);
	return g_string_free(text, FALSE);
}

/* A link is named once, by its end at a switch if the file tells of that. */
static void note(DiagLater *later, const Earlier *earlier, const Facts *now)
{
	const DiagPort *port = earlier->port, *far = now->peer ?: earlier->facts.peer;
	const Earlier *other = g_hash_table_lookup(later->by_port, far);
	g_autofree char *is = facts_text(now, &earlier->facts);
	g_autofree char *was = facts_text(&earlier->facts, now);
	g_autofree char *text = NULL;

	if (other && other->disagrees &&
	    (diag_port_is_external(far) || !diag_port_is_external(port)))
		return;
	text = g_strdup_printf("is %s in %s, which counts; an earlier file has it %s", is,
			       later->name, was);
	earlier->port->dispute = diag_fabric_keep_text(later->fabric, NULL, text);
}

static void compare(DiagLater *later, Earlier *earlier)
{
	Facts now = facts_of(earlier->port);

	now.down |= earlier->facts.peer && is_left_out(later, earlier->port);
	if (!earlier->is_aside || !disagree(&earlier->facts, &now))
		return;
	note(later, earlier, &now);
	earlier->disagrees = TRUE;
	if (now.down)
		earlier->facts.up = FALSE;
}

static gboolean is_counter(DiagAttr attr)
{
	return diag_attr_row(attr)->groups & DIAG_GROUP_COUNTERS;
}

/* Counters of two times do not mix. PortInfo is often given in part, so its fields add up. */
static void put_back_records(DiagPort *port, const DiagRecord *earlier)
{
	DiagRecord *own = g_steal_pointer(&port->records);
	gboolean counted = FALSE;

	for (const DiagRecord *record = own; record; record = record->next)
		counted |= is_counter(record->attr);
	for (; earlier; earlier = earlier->next)
		if (earlier->attr == DIAG_ATTR_PORT_INFO ||
		    !(diag_records_find(own, earlier->attr) ||
		      (counted && is_counter(earlier->attr))))
			diag_records_put(&port->records, diag_record_copy(earlier));
	diag_records_merge(&port->records, own);
	diag_records_free(own);
}

static void put_back(Earlier *earlier)
{
	DiagPort *port = earlier->port;
	DiagRate rate = diag_port_rate(port);

	if (!port->rate_in_words && (rate.gbps <= 0 || rate.could_also_be))
		port->rate_in_words = g_steal_pointer(&earlier->rate_in_words);
	if (!port->could_be)
		port->could_be = g_steal_pointer(&earlier->could_be);
	port->far_silent |= earlier->far_silent && !port->peer;
	put_back_records(port, earlier->records);
}

static void forget_link_state(DiagPort *port)
{
	DiagRecord *info = diag_records_find(port->records, DIAG_ATTR_PORT_INFO);

	for (guint i = 0; info && i < G_N_ELEMENTS(of_link); i++)
		diag_record_forget(info, of_link[i]);
	g_clear_pointer(&port->rate_in_words, g_free);
	g_clear_pointer(&port->could_be, g_free);
}

/* The cable stays unless the file has either end as down, or as linked to something else. */
static void settle(DiagLater *later, Earlier *earlier)
{
	DiagPort *port = earlier->port, *far = earlier->facts.peer;
	const Earlier *other = g_hash_table_lookup(later->by_port, far);
	Facts told = earlier->is_aside ? facts_of(port) : (Facts){ 0 };

	if (earlier->is_aside && !earlier->disagrees)
		put_back(earlier);
	if (!other)
		return;
	if (other->disagrees && !earlier->disagrees && !told.state && told.rate.gbps <= 0)
		forget_link_state(port);
	if (!port->peer && !far->peer && earlier->facts.up && other->facts.up)
		diag_port_link(port, far);
}

static gboolean is_unnamed(const DiagLater *later, const GPtrArray *island)
{
	for (guint i = 0; i < island->len; i++)
		if (g_hash_table_contains(later->met, island->pdata[i]))
			return FALSE;
	return TRUE;
}

/* What lay behind a lost link is gone if a sweep did not find it. A few lines are no sweep. */
static void find_gone(DiagLater *later)
{
	g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);

	for (guint i = 0; later->fabric->swept && i < later->earlier->len; i++) {
		const Earlier *earlier = later->earlier->pdata[i];
		g_autoptr(GPtrArray) island = NULL;

		if (earlier->is_aside || earlier->port->peer ||
		    g_hash_table_contains(visited, earlier->port->node))
			continue;
		island = diag_graph_island(earlier->port->node, later->gone, visited);
		if (!is_unnamed(later, island) || island->len > g_hash_table_size(later->met))
			continue;
		for (guint n = 0; n < island->len; n++)
			g_hash_table_add(later->gone, island->pdata[n]);
	}
}

void diag_later_end(DiagLater *later)
{
	for (guint i = 0; i < later->listed_before->len; i++)
		remember_new_links(later, later->listed_before->pdata[i]);
	/* Switches come first, so that a link is named by that end. */
	for (guint external = 2; external--;)
		for (guint i = 0; i < later->earlier->len; i++) {
			Earlier *earlier = later->earlier->pdata[i];

			if (diag_port_is_external(earlier->port) == (gboolean)external)
				compare(later, earlier);
		}
	for (guint i = 0; i < later->earlier->len; i++)
		settle(later, later->earlier->pdata[i]);
	find_gone(later);
	later->fabric->swept |= later->swept_before;
	g_hash_table_remove_all(later->met);
	g_hash_table_remove_all(later->recorded);
	g_hash_table_remove_all(later->by_port);
	g_ptr_array_set_size(later->earlier, 0);
	g_ptr_array_set_size(later->listed_before, 0);
}

void diag_later_finish(DiagLater *later)
{
	if (g_hash_table_size(later->gone))
		diag_fabric_remove_nodes(later->fabric, later->gone);
}
