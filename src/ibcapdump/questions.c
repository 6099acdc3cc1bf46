/* --has and --lacks: yes, no, or could not tell. */
#include <src/ibcapdump/capdump.h>

typedef enum {
	NO,
	YES,
	UNKNOWN
} Answer;

static DiagMask find_mask(const DiagPort *port, const DiagCapSet *set, const GArray *masks)
{
	for (guint i = 0; masks && i < masks->len; i++) {
		const DiagMask *mask = &g_array_index(masks, DiagMask, i);

		if (mask->set == set && mask->known &&
		    (mask->port == port || (set->kind == DIAG_CAPS_OF_DEVICE &&
					    diag_port_node(mask->port) == diag_port_node(port))))
			return *mask;
	}
	return diag_port_mask(port, set);
}

/* The name means its first bit. Another set stands in only if it has that very bit. */
static Answer ask(const DiagPort *port, const GArray *matches, const GArray *masks)
{
	const DiagCapMatch *match = (const DiagCapMatch *)matches->data;

	for (guint i = 0; i < matches->len; i++) {
		DiagMask mask = find_mask(port, match[i].set, masks);

		if (match[i].bit == match[0].bit && mask.known)
			return mask.value >> match[i].bit->bit & 1;
	}
	return UNKNOWN;
}

static void describe_question(Output *out, const GArray *matches)
{
	const DiagCapMatch *match = (const DiagCapMatch *)matches->data;

	out_text(out, "set", NULL, match->set->name);
	out_number(out, "bit", NULL, match->bit->bit);
	out_text(out, "name", NULL, match->bit->name);
}

static void describe_answer(Output *out, const DiagPort *port, Answer answer)
{
	const char *label = "Has it";

	out_item(out);
	describe_port_id(out, port, DETAIL_ROW);
	out_text(out, "model", "Model", diag_node_text(diag_port_node(port), DIAG_TEXT_MODEL));
	if (answer == UNKNOWN) {
		out_null(out, "has", NULL);
		out_text(out, NULL, label, "unknown");
	} else {
		out_flag(out, "has", label, answer);
	}
	out_end(out);
}

static Status answer_all(Tool *tool, const GArray *matches, const GPtrArray *ports,
			 const GArray *masks, gboolean list_yes)
{
	guint counts[UNKNOWN + 1] = { 0 };

	describe_question(tool->out, matches);
	out_list(tool->out, "ports", OUT_TABLE);
	for (guint i = 0; i < ports->len; i++) {
		Answer answer = ask(ports->pdata[i], matches, masks);

		counts[answer]++;
		if (answer != YES || list_yes)
			describe_answer(tool->out, ports->pdata[i], answer);
	}
	out_end(tool->out);
	if (counts[UNKNOWN] || !ports->len) {
		tool_note("incomplete: %s is not known of %u of %u ports",
			  ((const DiagCapMatch *)matches->data)->set->name, counts[UNKNOWN],
			  ports->len);
		tool->incomplete = TRUE;
	} else if (!list_yes && !tool->json) {
		tool_note("%u of %u end ports lack it", counts[NO], ports->len);
	}
	return counts[NO] ? STATUS_WARNING : STATUS_OK;
}

Status question_has(Tool *tool, const GArray *matches, const GPtrArray *ports, const GArray *masks)
{
	return answer_all(tool, matches, ports, masks, TRUE);
}

Status question_lacks(Tool *tool, const GArray *matches, const GPtrArray *ports)
{
	return answer_all(tool, matches, ports, NULL, FALSE);
}
