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
			"no bit tells of jumbo MADs; ibcapdump with no target says what is known");
	else if (subject(matches)->set->kind == DIAG_CAPS_CODES)
		usage_error(
			error,
			"'%s' is a rate code, which no port reports; ask for a speed, such as ndr",
			name);
	else
		return g_steal_pointer(&matches);
	return NULL;
}

void question_prepare(const GArray *matches, DiagSettings *settings)
{
	const DiagCapSet *set = subject(matches)->set;

	settings->read_fec = set->field == DIAG_FIELD_EXT_CAP_MASK;
	settings->skip_links = set->kind != DIAG_CAPS_OF_LINK && !settings->read_fec;
}

gboolean question_is_of_agent(const GArray *matches)
{
	DiagField field = subject(matches)->set->field;

	return field != DIAG_N_FIELDS && (diag_field_info(field)->attr == DIAG_ATTR_PM_CLASS ||
					  diag_field_info(field)->attr == DIAG_ATTR_SA_CLASS);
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
		tool_add_missing(tool, "there is no InfiniBand end port to ask");
	else if (counts[UNKNOWN])
		tool_add_missing(tool, "%s of %s is unknown on %u of %s", match->bit->name,
				 match->set->name, counts[UNKNOWN], ports);
	if (only_lacking && (counts[NO] || (total && !counts[UNKNOWN])))
		tool_remark(tool, "%s is missing from %u of %s", match->bit->name, counts[NO],
			    ports);
}

Status question_answer(Tool *tool, const GArray *matches, const GPtrArray *ports,
		       const GArray *masks, gboolean only_lacking)
{
	const DiagCapMatch *match = subject(matches);
	guint counts[UNKNOWN + 1] = { 0 };

	out_text(tool->out, "set", NULL, match->set->name);
	out_number(tool->out, "bit", NULL, match->bit->bit);
	out_text(tool->out, "name", NULL, match->bit->name);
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
