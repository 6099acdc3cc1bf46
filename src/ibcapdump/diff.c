/* --diff: the bits in which two targets, files or values differ. */
#include <src/ibcapdump/capdump.h>

typedef struct {
	const char *word;
	DiagSource *file;
	GArray *masks;
	guint n_owners; /* end ports; 0 for a value */
} Side;

static void side_clear(Side *side)
{
	g_clear_pointer(&side->masks, g_array_unref);
	diag_source_free(side->file);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

static DiagSelection *select_side(Tool *tool, Side *side, GError **error)
{
	DiagTarget target;

	if (tool->kind == DIAG_TARGET_ANY &&
	    (!strcmp(side->word, "-") || g_file_test(side->word, G_FILE_TEST_EXISTS))) {
		side->file = tool_open_file(tool, side->word, error);
		return side->file ? diag_source_select_local(side->file, NULL, 0, error) : NULL;
	}
	if (!diag_target_parse(side->word, tool->kind, &target, error) || !tool_source(tool, error))
		return NULL;
	return diag_source_select(tool->source, &target, 0, error);
}

static gboolean read_side(Tool *tool, Side *side, gboolean decimal, GError **error)
{
	g_autoptr(DiagSelection) selection = NULL;

	side->masks = masks_new();
	if (strchr(side->word, '=') && !g_file_test(side->word, G_FILE_TEST_EXISTS))
		return masks_parse(side->word, decimal, side->masks, error);
	selection = select_side(tool, side, error);
	if (!selection || !masks_of_ports(tool, selection, !side->file, side->masks, error))
		return FALSE;
	for (guint i = 0; i < selection->ports->len; i++)
		side->n_owners += diag_port_end_port(selection->ports->pdata[i]) ==
				  selection->ports->pdata[i];
	for (char **missing = selection->missing; *missing; missing++)
		tool_note("incomplete: %s", *missing);
	tool->incomplete |= selection->missing[0] != NULL;
	return TRUE;
}

/* How the masks of the two sides are paired. */
typedef enum {
	BY_SET,
	BY_GUID, /* one fabric at two times */
	BY_NAME, /* two hosts */
} Pairing;

static char *key_of(const DiagMask *mask, Pairing pairing)
{
	const DiagNode *node = pairing == BY_SET || !mask->port ? NULL : diag_port_node(mask->port);

	if (!node)
		return g_strdup(mask->set->name);
	if (pairing == BY_GUID && diag_node_guid(node))
		return g_strdup_printf("%s " DIAG_GUID_FORMAT " %u", mask->set->name,
				       diag_node_guid(node), diag_port_number(mask->port));
	return g_strdup_printf("%s %s %u", mask->set->name, diag_node_label(node),
			       diag_port_number(mask->port));
}

/* Each mask of `a` that `b` knows too, followed by that one. */
static GPtrArray *pair_up(const Side *a, const Side *b, Pairing pairing)
{
	g_autoptr(GHashTable) others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GPtrArray *pairs = g_ptr_array_new();

	for (guint i = 0; i < b->masks->len; i++) {
		DiagMask *mask = &g_array_index(b->masks, DiagMask, i);

		if (mask->known)
			g_hash_table_insert(others, key_of(mask, pairing), mask);
	}
	for (guint i = 0; i < a->masks->len; i++) {
		DiagMask *mask = &g_array_index(a->masks, DiagMask, i);
		g_autofree char *key = key_of(mask, pairing);

		if (mask->known && g_hash_table_contains(others, key)) {
			g_ptr_array_add(pairs, mask);
			g_ptr_array_add(pairs, g_hash_table_lookup(others, key));
		}
	}
	return pairs;
}

static GPtrArray *choose_pairs(const Side *a, const Side *b)
{
	g_autoptr(GPtrArray) pairs = NULL;

	if (b->n_owners <= 1 && (a->n_owners <= 1 || !b->file))
		return pair_up(a, b, BY_SET);
	pairs = pair_up(a, b, BY_GUID);
	return pairs->len ? g_steal_pointer(&pairs) : pair_up(a, b, BY_NAME);
}

static gboolean differs(const DiagMask *a, const DiagMask *b, guint bit)
{
	if (a->set->kind == DIAG_CAPS_CODES)
		return (a->value == bit) != (b->value == bit);
	return (a->value ^ b->value) >> bit & 1;
}

static void describe_pair(Output *out, const Side *sides, const DiagMask *a, const DiagMask *b,
			  gboolean name_ports)
{
	for (guint bit = 0; bit < diag_cap_set_size(a->set); bit++) {
		gboolean in_a =
			a->set->kind == DIAG_CAPS_CODES ? a->value == bit : a->value >> bit & 1;

		if (!differs(a, b, bit))
			continue;
		out_item(out);
		if (name_ports) {
			out_object(out, "at");
			describe_port_id(out, a->port, DETAIL_ROW);
			out_end(out);
		}
		out_text(out, "only_in", "Only in", sides[!in_a].word);
		out_text(out, "set", "Set", a->set->name);
		bit_describe(out, a->set, bit);
		out_end(out);
	}
}

static guint count_known(const Side *side)
{
	guint count = 0;

	for (guint i = 0; i < side->masks->len; i++)
		count += g_array_index(side->masks, DiagMask, i).known;
	return count;
}

gboolean diff_print(Tool *tool, gboolean decimal, GError **error)
{
	g_auto(Side) a = { tool->operands[0] };
	g_auto(Side) b = { tool->n_operands == 2 ? tool->operands[1] : NULL };
	g_autoptr(GPtrArray) pairs = NULL;
	gboolean same = TRUE;

	if (!b.word)
		return usage_error(error, "--diff takes two targets, two files or two SET=VALUE");
	if (!read_side(tool, &a, decimal, error) || !read_side(tool, &b, decimal, error))
		return FALSE;
	pairs = choose_pairs(&a, &b);
	if (!pairs->len)
		return usage_error(
			error,
			"'%s' and '%s' have no mask to compare: none of one set, on one port",
			a.word, b.word);
	out_list(tool->out, "differences", OUT_TABLE);
	for (guint i = 0; i < pairs->len; i += 2) {
		const DiagMask *first = pairs->pdata[i], *second = pairs->pdata[i + 1];

		describe_pair(tool->out, (Side[]){ a, b }, first, second, a.n_owners > 1);
		same &= first->value == second->value;
	}
	out_end(tool->out);
	out_flag(tool->out, "same", NULL, same);
	if (same && !tool->json)
		tool_note("no difference");
	if (pairs->len / 2 < MAX(count_known(&a), count_known(&b)))
		tool_note("masks that only one side has were not compared");
	return TRUE;
}
