/* Shows the capabilities of this host's adapters, other than their ports' masks. */
#include <src/ibcapdump/capdump.h>

enum {
	OMNI_PATH_BASE_VERSION = 0x80
};

/*
 * The kernel exports no MAD size. Only Omni-Path has the 2,048-byte ones, so that is looked for.
 * Returns the evidence, or NULL if there is none.
 */
static char *infer_jumbo(const DiagPort *port, gboolean *jumbo)
{
	g_autofree char *protocol =
		diag_device_protocol(diag_node_text(diag_port_node(port), DIAG_TEXT_DEVICE));
	guint version = diag_port_get(port, DIAG_FIELD_BASE_VERSION);

	*jumbo = protocol ? !strcmp(protocol, "opa") : version == OMNI_PATH_BASE_VERSION;
	if (protocol)
		return g_strdup_printf("its protocol is %s", protocol);
	if (version)
		return g_strdup_printf("its MAD base version is 0x%02x", version);
	return diag_port_link_layer(port) == DIAG_LAYER_ETHERNET ? g_strdup("it is Ethernet") :
								   NULL;
}

static void describe_jumbo(Output *out, const DiagPort *port)
{
	const char *label = "Jumbo MADs";
	gboolean jumbo;
	g_autofree char *evidence = infer_jumbo(port, &jumbo);

	if (!evidence) {
		out_null(out, "jumbo_mads", NULL);
		out_text(out, NULL, label,
			 "unknown: neither its protocol nor its NodeInfo could be read");
		return;
	}
	out_flag(out, "jumbo_mads", NULL, jumbo);
	out_take(out, NULL, label, g_strdup_printf("%s: %s", jumbo ? "yes" : "no", evidence));
}

static void describe_adapter(Output *out, const DiagPort *port, const char *note)
{
	const DiagNode *node = diag_port_node(port);

	out_item(out);
	out_line(out, OUT_PLAIN, "%s", diag_node_label(node));
	out_guid(out, "guid", NULL, diag_node_guid(node));
	out_text(out, "name", NULL, diag_node_name(node));
	out_text(out, "model", "Model", diag_node_text(node, DIAG_TEXT_MODEL));
	describe_jumbo(out, port);
	out_text(out, "note", "Note", note);
	out_end(out);
}

static int by_adapter(gconstpointer a, gconstpointer b)
{
	return strverscmp(diag_node_label(diag_port_node(((const DiagMask *)a)->port)),
			  diag_node_label(diag_port_node(((const DiagMask *)b)->port)));
}

void local_add_masks(Output *out, const GPtrArray *ports, GArray *masks)
{
	const DiagNode *last = NULL;

	if (out)
		out_list(out, "adapters", OUT_BLOCKS);
	for (guint i = 0; i < ports->len; i++) {
		const DiagNode *node = diag_port_node(ports->pdata[i]);
		g_autofree char *note = node == last ? NULL : diag_verbs_add_masks(node, masks);

		if (out && node != last)
			describe_adapter(out, ports->pdata[i], note);
		last = node;
	}
	if (out) {
		out_end(out);
		out_gap(out);
	}
	g_array_sort(masks, by_adapter);
}

void local_note_unknown(const GArray *masks)
{
	for (guint i = 0; i < masks->len; i++) {
		const DiagMask *mask = &g_array_index(masks, DiagMask, i);
		g_autofree char *port = diag_port_label(mask->port);

		if (!mask->known && mask->set->field == DIAG_FIELD_CAP_MASK2)
			tool_note(
				"%s: capmask2 is not in sysfs; reading it needs either the verbs library or root",
				port);
	}
}
