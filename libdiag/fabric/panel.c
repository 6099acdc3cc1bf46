#include <libdiag/fabric/panel.h>
#include <libdiag/fabric/private.h>

#define CAGE(number) "1/" #number "/1", "1/" #number "/2"

/* clang-format off */
static const char *const quantum2_labels[] = {
	CAGE(1),  CAGE(2),  CAGE(3),  CAGE(4),  CAGE(5),  CAGE(6),  CAGE(7),  CAGE(8),
	CAGE(9),  CAGE(10), CAGE(11), CAGE(12), CAGE(13), CAGE(14), CAGE(15), CAGE(16),
	CAGE(17), CAGE(18), CAGE(19), CAGE(20), CAGE(21), CAGE(22), CAGE(23), CAGE(24),
	CAGE(25), CAGE(26), CAGE(27), CAGE(28), CAGE(29), CAGE(30), CAGE(31), CAGE(32),
};
/* clang-format on */

/* Only a Quantum-2 that is not in split mode is certain. Its port 65 has no cage. */
static const char *label_by_model(const DiagNode *node, guint number)
{
	guint count = G_N_ELEMENTS(quantum2_labels);

	if (node->type != DIAG_NODE_SWITCH || !number || number > count ||
	    diag_node_get(node, DIAG_FIELD_DEVICE_ID) != DIAG_DEVICE_QUANTUM2 ||
	    (diag_node_get(node, DIAG_FIELD_NUM_PORTS) | 1) != count + 1)
		return NULL;
	return quantum2_labels[number - 1];
}

static const char *label_of(const DiagNode *node, guint number)
{
	const DiagPort *port = diag_node_port(node, number);

	return port && port->panel ? port->panel : label_by_model(node, number);
}

const char *diag_port_panel(const DiagPort *port)
{
	return label_of(port->node, port->number);
}

/* The label to show beside the number, or NULL. An adapter's is a PCI address, which is no help. */
static const char *shown_label(const DiagPort *port)
{
	const char *label = port->node->type == DIAG_NODE_CA ? NULL : diag_port_panel(port);
	guint64 number;

	return label && !g_ascii_string_to_unsigned(label, 10, port->number, port->number, &number,
						    NULL) ?
		       label :
		       NULL;
}

char *diag_port_number_text(const DiagPort *port)
{
	const char *label = shown_label(port);

	if (!label)
		return g_strdup_printf("%u", port->number);
	return g_strdup_printf("%u (%s%s)", port->number,
			       diag_panel_is_label(label) ? "" : "panel ", label);
}

gboolean diag_panel_is_label(const char *text)
{
	if (g_str_has_prefix(text, "sw"))
		return g_ascii_isdigit(text[2]) && strchr(text, 'p');
	return g_ascii_isdigit(*text) && strchr(text, '/') &&
	       !text[strspn(text, G_CSET_DIGITS "/")];
}

gboolean diag_node_find_panel(const DiagNode *node, const char *label, guint *number,
			      GError **error)
{
	const char *example = NULL;
	guint count = 0;

	for (guint each = 1; each <= DIAG_MAX_PORT; each++) {
		example = example ?: label_of(node, each);
		if (!g_strcmp0(label_of(node, each), label) && !count++)
			*number = each;
	}
	if (!count && example)
		return diag_fail(error, DIAG_ERROR_INVALID,
				 "%s has no port with the label %s; its labels are like %s",
				 diag_node_label(node), label, example);
	return count == 1 || diag_fail(error, DIAG_ERROR_INVALID,
				       "cannot tell which port of %s is %s; give its number",
				       diag_node_label(node), label);
}
