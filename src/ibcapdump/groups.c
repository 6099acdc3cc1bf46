/* --all: end ports by model and masks, so that the odd one stands out. */
#include <src/ibcapdump/capdump.h>

enum {
	N_MASKS = 2, /* the first two sets: CapabilityMask and CapabilityMask2 */
	NAMES_SHOWN = 3
};

typedef struct {
	const char *model;
	guint device_id; /* tells apart the models that have no name */
	DiagMask masks[N_MASKS];
	GPtrArray *ports;
} Group;

static void free_group(gpointer group)
{
	g_ptr_array_unref(((Group *)group)->ports);
	g_free(group);
}

static void add_port(GPtrArray *groups, GHashTable *by_key, const DiagPort *port)
{
	Group wanted = { diag_node_text(diag_port_node(port), DIAG_TEXT_MODEL) }, *group;
	g_autoptr(GString) key = g_string_new(wanted.model);

	wanted.device_id = wanted.model ? 0 : diag_port_get(port, DIAG_FIELD_DEVICE_ID);
	g_string_append_printf(key, " %x", wanted.device_id);
	for (guint i = 0; i < N_MASKS; i++) {
		wanted.masks[i] = diag_port_mask(port, diag_cap_set_nth(i));
		wanted.masks[i].port = NULL;
		g_string_append_printf(key, " %d %x", wanted.masks[i].known,
				       (guint)wanted.masks[i].value);
	}
	group = g_hash_table_lookup(by_key, key->str);
	if (!group) {
		group = g_memdup2(&wanted, sizeof(wanted));
		group->ports = g_ptr_array_new();
		g_hash_table_insert(by_key, g_strdup(key->str), group);
		g_ptr_array_add(groups, group);
	}
	g_ptr_array_add(group->ports, (gpointer)port);
}

static int by_model(const Group *a, const Group *b)
{
	return g_strcmp0(a->model, b->model) ?: (int)a->device_id - (int)b->device_id;
}

static int by_model_then_size(gconstpointer a_slot, gconstpointer b_slot)
{
	const Group *a = *(Group *const *)a_slot, *b = *(Group *const *)b_slot;

	return by_model(a, b) ?: (int)b->ports->len - (int)a->ports->len;
}

/* "+IsSM -IsLinkSpeedNDRSupported" */
static char *differences(const Group *group, const Group *usual)
{
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < N_MASKS; i++) {
		const DiagMask *own = &group->masks[i], *other = &usual->masks[i];

		for (guint bit = 0; own->known && other->known && bit < own->set->width; bit++) {
			const DiagCapBit *row = diag_cap_set_bit(own->set, bit);
			g_autofree char *number = g_strdup_printf("%s:%u", own->set->name, bit);

			if ((own->value ^ other->value) >> bit & 1)
				diag_text_add(text, " ", "%c%s", own->value >> bit & 1 ? '+' : '-',
					      row ? row->name : number);
		}
	}
	return g_string_free(text, text->len == 0);
}

static void describe_ports(Output *out, const GPtrArray *ports, gboolean verbose)
{
	g_autoptr(GString) names = g_string_new(NULL);

	out_list(out, "ports", OUT_INLINE);
	for (guint i = 0; i < ports->len; i++) {
		out_item(out);
		describe_port_id(out, ports->pdata[i], DETAIL_NONE);
		out_end(out);
		if (verbose || i < NAMES_SHOWN)
			diag_text_add(names, ", ", "%s",
				      diag_node_label(diag_port_node(ports->pdata[i])));
	}
	out_end(out);
	if (!verbose && ports->len > NAMES_SHOWN)
		g_string_append_printf(names, " and %u more (-v lists them)",
				       ports->len - NAMES_SHOWN);
	out_text(out, NULL, "On", names->str);
}

static void describe_group(Output *out, const Group *group, const Group *usual, gboolean verbose)
{
	g_autofree char *count = diag_text_count(group->ports->len, "port");
	g_autoptr(GArray) masks = g_array_append_vals(masks_new(), group->masks, N_MASKS);

	out_item(out);
	if (group->device_id)
		out_line(out, OUT_PLAIN, "Device 0x%04x: %s", group->device_id, count);
	else
		out_line(out, OUT_PLAIN, "%s: %s", group->model ?: "Unknown model", count);
	out_text(out, "model", NULL, group->model);
	out_number(out, "count", NULL, group->ports->len);
	for (guint i = 0; i < N_MASKS; i++)
		out_take(out, NULL, group->masks[i].set->name,
			 diag_mask_text(&group->masks[i]) ?: g_strdup("unknown"));
	out_take(out, "differs", "Unlike most", differences(group, usual));
	describe_ports(out, group->ports, verbose);
	if (out_has_keys(out))
		masks_print(out, masks);
	out_end(out);
}

void groups_print(Output *out, const GPtrArray *ports, gboolean verbose)
{
	g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);
	const Group *usual = NULL;

	for (guint i = 0; i < ports->len; i++)
		add_port(groups, by_key, ports->pdata[i]);
	g_ptr_array_sort(groups, by_model_then_size);
	out_list(out, "groups", OUT_BLOCKS);
	for (guint i = 0; i < groups->len; i++) {
		const Group *group = groups->pdata[i];

		if (!usual || by_model(usual, group) != 0)
			usual = group;
		describe_group(out, group, usual, verbose);
	}
	out_end(out);
}
