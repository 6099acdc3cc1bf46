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
	return diag_source_select_end(tool->source, &target, 0, error);
}

static guint count_ends(const GPtrArray *ports)
{
	guint count = 0;

	for (guint i = 0; i < ports->len; i++)
		count += diag_port_end_port(ports->pdata[i]) == ports->pdata[i];
	return MAX(count, 1); /* a switch's external port stands for its port 0 */
}

static gboolean read_value(Side *side, gboolean decimal, GError **error)
{
	const DiagMask *mask;
	const char *special;

	if (!masks_parse(side->word, decimal, side->masks, error))
		return FALSE;
	mask = &g_array_index(side->masks, DiagMask, 0);
	special = diag_cap_set_special(mask->set, mask->value);
	return !special ||
	       usage_error(error, "%s is a special value with no bits to compare; its meaning %s",
			   side->word, special);
}

static gboolean read_side(Tool *tool, Side *side, gboolean decimal, GError **error)
{
	g_autoptr(DiagSelection) selection = NULL;

	side->masks = masks_new();
	if (strchr(side->word, '=') && !g_file_test(side->word, G_FILE_TEST_EXISTS))
		return read_value(side, decimal, error);
	selection = select_side(tool, side, error);
	if (!selection ||
	    (!side->file && (!diag_source_read(tool->source, selection, DIAG_GROUP_FEC, error) ||
			     !ports_ask_agents(tool, selection, error))))
		return FALSE;
	ports_add_masks(selection, side->masks);
	side->n_owners = count_ends(selection->ports);
	for (char **missing = selection->missing; *missing; missing++)
		tool_add_missing(tool, "%s", *missing);
	return TRUE;
}

/* How the masks of the two sides are paired. */
typedef enum {
	BY_SET,
	BY_GUID, /* one fabric at two times */
	BY_NAME, /* two hosts */
} Pairing;

typedef struct {
	const DiagMask *a, *b;
} Pair;

static char *key_of(const DiagMask *mask, Pairing pairing)
{
	const DiagNode *node;
	guint number;

	if (pairing == BY_SET)
		return g_strdup(mask->set->name);
	node = diag_port_node(mask->port);
	number = diag_port_number(mask->port);
	if (pairing == BY_GUID && diag_node_guid(node))
		return g_strdup_printf("%s %u " DIAG_GUID_FORMAT, mask->set->name, number,
				       diag_node_guid(node));
	return g_strdup_printf("%s %u %s", mask->set->name, number, diag_node_label(node));
}

/* Pairs each known mask of one side with the other's. By set, `each` may have many for one. */
static GArray *pair_up(const Side *a, const Side *b, Pairing pairing)
{
	g_autoptr(GHashTable) others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const Side *each = a->n_owners >= b->n_owners ? a : b, *other = each == a ? b : a;
	GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));

	for (guint i = 0; i < other->masks->len; i++) {
		DiagMask *mask = &g_array_index(other->masks, DiagMask, i);

		if (mask->known)
			g_hash_table_insert(others, key_of(mask, pairing), mask);
	}
	for (guint i = 0; i < each->masks->len; i++) {
		const DiagMask *mask = &g_array_index(each->masks, DiagMask, i);
		g_autofree char *key = key_of(mask, pairing);
		const DiagMask *match = g_hash_table_lookup(others, key);
		Pair pair = each == a ? (Pair){ mask, match } : (Pair){ match, mask };

		if (mask->known && match)
			g_array_append_val(pairs, pair);
	}
	return pairs;
}

/* A value or a target is one port, and every port of a file is held against it. */
static GArray *choose_pairs(const Side *a, const Side *b)
{
	g_autoptr(GArray) pairs = NULL;

	if (!a->file || !b->file || MAX(a->n_owners, b->n_owners) == 1)
		return pair_up(a, b, BY_SET);
	pairs = pair_up(a, b, BY_GUID);
	return pairs->len ? g_steal_pointer(&pairs) : pair_up(a, b, BY_NAME);
}

static void describe_pair(Output *out, const Side *a, const Side *b, const Pair *pair)
{
	const DiagPort *port = a->n_owners >= b->n_owners ? pair->a->port : pair->b->port;
	guint64 in_a = mask_bits(pair->a), in_b = mask_bits(pair->b);

	for (guint bit = 0; bit < diag_cap_set_size(pair->a->set); bit++) {
		if (!((in_a ^ in_b) >> bit & 1))
			continue;
		out_item(out);
		if (MAX(a->n_owners, b->n_owners) > 1) {
			out_object(out, "at");
			describe_port_id(out, port, DETAIL_ROW);
			out_end(out);
		}
		out_text(out, "only_in", "Only in", in_a >> bit & 1 ? a->word : b->word);
		out_text(out, "set", "Set", pair->a->set->name);
		bit_describe(out, pair->a->set, bit);
		out_end(out);
	}
}

static void add_unpaired(const Side *side, const Side *other, GHashTable *paired, GPtrArray *names)
{
	for (guint i = 0; i < side->masks->len; i++) {
		const DiagMask *mask = &g_array_index(side->masks, DiagMask, i);
		gboolean wanted = other->n_owners ||
				  mask->set == g_array_index(other->masks, DiagMask, 0).set;

		if (wanted && !g_hash_table_contains(paired, mask) &&
		    !g_ptr_array_find(names, mask->set->name, NULL))
			g_ptr_array_add(names, (gpointer)mask->set->name);
	}
}

/* "No difference" must not seem to cover a mask that one side does not know. */
static void report_unpaired(Tool *tool, const Side *a, const Side *b, const GArray *pairs)
{
	g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autofree char *list = NULL;

	for (guint i = 0; i < pairs->len; i++) {
		g_hash_table_add(paired, (gpointer)g_array_index(pairs, Pair, i).a);
		g_hash_table_add(paired, (gpointer)g_array_index(pairs, Pair, i).b);
	}
	add_unpaired(a, b, paired, names);
	add_unpaired(b, a, paired, names);
	g_ptr_array_add(names, NULL);
	out_texts(tool->out, "not_compared", (char **)names->pdata);
	list = g_strjoinv(", ", (char **)names->pdata);
	if (*list)
		tool_remark(tool, "not compared where only one side has a value: %s", list);
}

static void print_pairs(Tool *tool, const Side *a, const Side *b, const GArray *pairs)
{
	gboolean same = TRUE;

	out_list(tool->out, "differences", OUT_TABLE);
	for (guint i = 0; i < pairs->len; i++) {
		const Pair *pair = &g_array_index(pairs, Pair, i);

		describe_pair(tool->out, a, b, pair);
		same &= pair->a->value == pair->b->value;
	}
	out_end(tool->out);
	out_flag(tool->out, "same", NULL, same);
	if (same)
		tool_remark(tool, "no difference");
}

gboolean diff_print(Tool *tool, gboolean decimal, GError **error)
{
	g_auto(Side) a = { tool->operands[0] };
	g_auto(Side) b = { tool->n_operands == 2 ? tool->operands[1] : NULL };
	g_autoptr(GArray) pairs = NULL;

	if (!b.word)
		return usage_error(error, "--diff takes two targets, two files or two SET=VALUE");
	if (!read_side(tool, &a, decimal, error) || !read_side(tool, &b, decimal, error))
		return FALSE;
	pairs = choose_pairs(&a, &b);
	if (!pairs->len)
		return usage_error(error, "'%s' and '%s' have no mask in common", a.word, b.word);
	print_pairs(tool, &a, &b, pairs);
	report_unpaired(tool, &a, &b, pairs);
	return TRUE;
}
