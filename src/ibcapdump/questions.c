/* --has and --lacks: yes, no, or could not tell. */
#include <src/ibcapdump/capdump.h>

typedef enum {
	NO,
	YES,
	UNKNOWN
} Answer;

/* Of several bits of that name, a question is about the first. */
static const DiagCapMatch *subject(const GArray *matches)
{
	return &g_array_index(matches, DiagCapMatch, 0);
}

GArray *question_parse(const char *name, GError **error)
{
	g_autoptr(GArray) matches = diag_cap_find(name, error);

	if (!matches)
		return NULL;
	/* The name leads to the bit that means on-demand paging, which would give a false yes. */
	if (strcasestr(name, "jumbo"))
		usage_error(
			error,
			"there is no capability bit for jumbo MADs; run ibcapdump with no target to see what is known about them");
	else if (subject(matches)->set->kind == DIAG_CAPS_CODES)
		usage_error(
			error,
			"'%s' is a rate code, which no port reports; ask for a speed, such as ndr",
			name);
	else
		return g_steal_pointer(&matches);
	return NULL;
}

guint question_groups(const GArray *matches)
{
	DiagField field = subject(matches)->set->field;

	return field == DIAG_N_FIELDS ? 0 : diag_attr_groups(diag_field_info(field)->attr);
}

gboolean question_is_of_links(const GArray *matches)
{
	return subject(matches)->set->kind == DIAG_CAPS_OF_LINK ||
	       question_groups(matches) & DIAG_GROUP_FEC;
}

static gboolean belongs_to(const DiagMask *mask, const DiagPort *port)
{
	if (mask->set->kind == DIAG_CAPS_OF_DEVICE)
		return diag_port_node(mask->port) == diag_port_node(port);
	return mask->port == port;
}

static DiagMask find_mask(const DiagPort *port, const DiagCapSet *set, const GArray *masks)
{
	for (guint i = 0; i < masks->len; i++) {
		const DiagMask *mask = &g_array_index(masks, DiagMask, i);

		if (mask->set == set && mask->known && belongs_to(mask, port))
			return *mask;
	}
	return diag_port_mask(port, set);
}

/* A set that is built on another answers for it, as verbs-port does for capmask. */
static gboolean stands_for(const DiagCapMatch *match, const DiagCapMatch *wanted)
{
	return match == wanted ||
	       (match->bit == wanted->bit && match->set->inherited == wanted->set->bits);
}

static Answer ask(const DiagPort *port, const GArray *matches, const GArray *masks)
{
	for (guint i = 0; i < matches->len; i++) {
		const DiagCapMatch *match = &g_array_index(matches, DiagCapMatch, i);
		DiagMask mask = find_mask(port, match->set, masks);

		if (stands_for(match, subject(matches)) && mask.known &&
		    !(mask.unasked >> match->bit->bit & 1))
			return mask.value >> match->bit->bit & 1 ? YES : NO;
	}
	return UNKNOWN;
}

/* Unless one port was named, a question is about end ports; RoCE has only what verbs gives. */
static gboolean concerns(const DiagCapSet *set, const DiagPort *port)
{
	gboolean of_verbs =
		set->kind == DIAG_CAPS_OF_DEVICE || set->field == DIAG_FIELD_VERBS_PORT_FLAGS;

	return diag_port_end_port(port) == port &&
	       (of_verbs || diag_port_link_layer(port) == DIAG_LAYER_INFINIBAND);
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

static void sum_up(Tool *tool, const DiagCapMatch *match, const guint *counts,
		   gboolean only_lacking)
{
	guint total = counts[NO] + counts[YES] + counts[UNKNOWN];
	g_autofree char *ports = diag_text_count(total, "end port");

	if (!total)
		tool_add_missing(tool, "there is no InfiniBand adapter port or switch to check");
	else if (counts[UNKNOWN])
		tool_add_missing(tool, "%s of %s is unknown on %u of %s", match->bit->name,
				 match->set->name, counts[UNKNOWN], ports);
	if (only_lacking && (counts[NO] || (total && !counts[UNKNOWN])))
		tool_remark(tool, "%s is missing from %u of %s", match->bit->name, counts[NO],
			    ports);
}

static void describe_question(Output *out, const DiagCapMatch *match)
{
	out_text(out, "set", NULL, match->set->name);
	out_number(out, "bit", NULL, match->bit->bit);
	out_text(out, "name", NULL, match->bit->name);
}

/* The first set of that name among the masks decides, and each value of it must have the bit. */
Status question_answer_decoded(Tool *tool, const GArray *matches, const GArray *masks,
			       GError **error)
{
	for (const DiagCapMatch *match = subject(matches); match < subject(matches) + matches->len;
	     match++) {
		guint counts[UNKNOWN] = { 0 };

		for (guint i = 0; i < masks->len; i++) {
			const DiagMask *mask = &g_array_index(masks, DiagMask, i);

			if (mask->set == match->set && mask->known &&
			    !diag_cap_set_special(mask->set, mask->value))
				counts[mask_bits(mask) >> match->bit->bit & 1]++;
		}
		if (!counts[NO] && !counts[YES])
			continue;
		describe_question(tool->out, match);
		out_flag(tool->out, "has", NULL, !counts[NO]);
		out_line(tool->out, OUT_PLAIN, "%s of %s is %s", match->bit->name, match->set->name,
			 counts[NO] ? "not set" : "set");
		return counts[NO] ? STATUS_WARNING : STATUS_OK;
	}
	usage_error(
		error,
		"%s is a bit of %s, but the decoded value or record does not include that mask's bits",
		subject(matches)->bit->name, subject(matches)->set->name);
	return STATUS_UNKNOWN;
}

Status question_answer(Tool *tool, const GArray *matches, const GPtrArray *ports,
		       const GArray *masks, gboolean only_lacking)
{
	const DiagCapMatch *match = subject(matches);
	guint counts[UNKNOWN + 1] = { 0 };

	describe_question(tool->out, match);
	out_list(tool->out, "ports", OUT_TABLE);
	for (guint i = 0; i < ports->len; i++) {
		Answer answer;

		if (ports->len > 1 && !concerns(match->set, ports->pdata[i]))
			continue;
		answer = ask(ports->pdata[i], matches, masks);
		counts[answer]++;
		if (answer != YES || !only_lacking)
			describe_answer(tool->out, ports->pdata[i], answer);
	}
	out_end(tool->out);
	sum_up(tool, match, counts, only_lacking);
	return counts[NO] ? STATUS_WARNING : STATUS_OK;
}
