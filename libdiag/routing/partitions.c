#include <libdiag/fabric/private.h>
#include <libdiag/routing/partitions.h>

enum {
	FULL_MEMBER = 0x8000
};

/* A port that has a key as both kinds of member is a full one, so full sorts first. */
static int by_key(gconstpointer a, gconstpointer b)
{
	const DiagMembership *x = a, *y = b;

	return (int)x->pkey - (int)y->pkey ?: y->full - x->full;
}

static const DiagMembership *membership(const GArray *keys, guint index)
{
	return &g_array_index(keys, DiagMembership, index);
}

GArray *diag_port_pkeys(const DiagPort *port)
{
	const DiagTable *table = diag_port_table(port, DIAG_TABLE_PKEYS);
	GArray *keys;

	if (!diag_table_is_whole(table))
		return NULL;
	keys = g_array_new(FALSE, FALSE, sizeof(DiagMembership));
	for (guint at = 0; at + 1 < table->size; at += 2) {
		guint value = table->data[at] << 8 | table->data[at + 1];
		DiagMembership member = { value & ~FULL_MEMBER, (value & FULL_MEMBER) != 0 };

		if (member.pkey)
			g_array_append_val(keys, member);
	}
	g_array_sort(keys, by_key);
	for (guint i = keys->len; i-- > 1;)
		if (membership(keys, i)->pkey == membership(keys, i - 1)->pkey)
			g_array_remove_index(keys, i);
	return keys;
}

static const DiagMembership *find(const GArray *keys, guint pkey)
{
	for (guint i = 0; i < keys->len; i++)
		if (membership(keys, i)->pkey == pkey)
			return membership(keys, i);
	return NULL;
}

/* The keys of the switch port in front of an end port, if it enforces them and they are known. */
static GArray *filter_of(const DiagPort *port)
{
	return port->peer && diag_port_enforces_partitions(port->peer) ?
		       diag_port_pkeys(port->peer) :
		       NULL;
}

GArray *diag_pkeys_shared(const DiagPort *a, const DiagPort *b)
{
	g_autoptr(GArray) ours = diag_port_pkeys(a), theirs = diag_port_pkeys(b);
	g_autoptr(GArray) our_filter = filter_of(a), their_filter = filter_of(b);
	GArray *shared = ours && theirs ? g_array_new(FALSE, FALSE, sizeof(guint)) : NULL;

	for (guint i = 0; shared && i < ours->len; i++) {
		const DiagMembership *own = membership(ours, i), *other = find(theirs, own->pkey);

		if (other && (own->full || other->full) &&
		    (!our_filter || find(our_filter, own->pkey)) &&
		    (!their_filter || find(their_filter, own->pkey)))
			g_array_append_val(shared, own->pkey);
	}
	return shared;
}

GArray *diag_pkeys_dropped(const DiagPort *port)
{
	g_autoptr(GArray) keys = diag_port_pkeys(port), filter = filter_of(port);
	GArray *dropped = keys && filter ? g_array_new(FALSE, FALSE, sizeof(guint)) : NULL;

	for (guint i = 0; dropped && i < keys->len; i++)
		if (!find(filter, membership(keys, i)->pkey))
			g_array_append_val(dropped, membership(keys, i)->pkey);
	return dropped;
}

char *diag_pkeys_text(const GArray *pkeys)
{
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < pkeys->len; i++)
		diag_text_add(text, ", ", DIAG_PKEY_FORMAT, g_array_index(pkeys, guint, i));
	return g_string_free(text, FALSE);
}

char *diag_memberships_text(const GArray *keys)
{
	GString *text = g_string_new(keys->len ? NULL : "none");

	for (guint i = 0; i < keys->len; i++)
		diag_text_add(text, ", ", DIAG_PKEY_FORMAT " %s", membership(keys, i)->pkey,
			      membership(keys, i)->full ? "full" : "limited");
	return g_string_free(text, FALSE);
}

static void add_side(GString *text, const DiagPort *port)
{
	g_autoptr(GArray) keys = diag_port_pkeys(port), dropped = diag_pkeys_dropped(port);
	g_autofree char *label = diag_port_label(port), *own = diag_memberships_text(keys);

	diag_text_add(text, "; ", "%s has %s", label, own);
	if (dropped && dropped->len) {
		g_autofree char *filter = diag_port_label(port->peer),
				*lost = diag_pkeys_text(dropped);

		g_string_append_printf(text, ", but %s drops %s", filter, lost);
	}
}

char *diag_pkeys_barrier_text(const DiagPort *a, const DiagPort *b)
{
	GString *text = g_string_new("the two need a common key, and one must be a full member");

	add_side(text, a);
	add_side(text, b);
	return g_string_free(text, FALSE);
}

static void free_partition(gpointer data)
{
	DiagPartition *partition = data;

	g_ptr_array_unref(partition->full);
	g_ptr_array_unref(partition->limited);
	g_free(partition);
}

static void enrol(DiagPartition **by_pkey, const DiagMembership *member, DiagPort *port)
{
	DiagPartition **partition = &by_pkey[member->pkey];

	if (!*partition) {
		*partition = g_new(DiagPartition, 1);
		**partition = (DiagPartition){ member->pkey, g_ptr_array_new(), g_ptr_array_new() };
	}
	g_ptr_array_add(member->full ? (*partition)->full : (*partition)->limited, port);
}

GPtrArray *diag_partitions_of(const GPtrArray *ports)
{
	g_autofree DiagPartition **by_pkey = g_new0(DiagPartition *, FULL_MEMBER);
	GPtrArray *partitions = g_ptr_array_new_with_free_func(free_partition);

	for (guint i = 0; i < ports->len; i++) {
		g_autoptr(GArray) keys = diag_port_pkeys(ports->pdata[i]);

		for (guint n = 0; keys && n < keys->len; n++)
			enrol(by_pkey, membership(keys, n), ports->pdata[i]);
	}
	for (guint pkey = 0; pkey < FULL_MEMBER; pkey++)
		if (by_pkey[pkey])
			g_ptr_array_add(partitions, by_pkey[pkey]);
	return partitions;
}
