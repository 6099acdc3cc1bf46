#include <src/common/describe.h>
#include <src/ibportstate/results.h>

static char *value_text(DiagField field, gboolean known, guint64 value)
{
	return known && diag_field_info(field)->format != DIAG_FORMAT_KEY ?
		       diag_field_text(field, value) :
		       NULL;
}

static void describe_fields(Output *out, const DiagResult *result, gboolean in_text)
{
	out_list(out, "fields", OUT_INLINE);
	for (guint i = 0; i < result->fields->len; i++) {
		const DiagFieldChange *change = &g_array_index(result->fields, DiagFieldChange, i);
		const DiagFieldInfo *info = diag_field_info(change->field);
		g_autofree char *from = value_text(change->field, change->from_known, change->from);
		g_autofree char *to = value_text(change->field, TRUE, change->to);

		out_item(out);
		out_text(out, "attribute", NULL, diag_attr_name(info->attr));
		out_text(out, "name", NULL, info->name);
		out_text(out, "from", NULL, from);
		out_text(out, "to", NULL, to);
		out_end(out);
		if (in_text)
			out_line(out, OUT_PLAIN, "  would change %s: %s -> %s", info->name,
				 from ?: "unknown", to ?: "the new key");
	}
	out_end(out);
}

static void describe_cut_off(Output *out, const GPtrArray *ports, gboolean in_text)
{
	out_list(out, "cut_off", OUT_INLINE);
	for (guint i = 0; i < ports->len; i++) {
		const DiagNode *node = diag_port_node(ports->pdata[i]);

		out_item(out);
		describe_port_id(out, ports->pdata[i], DETAIL_NONE);
		out_end(out);
		if (in_text)
			out_line(out, OUT_PLAIN, "  would cut off %s%s",
				 diag_node_type(node) == DIAG_NODE_SWITCH ? "switch " : "",
				 diag_node_label(node));
	}
	out_end(out);
}

static void describe_state(Output *out, const char *key, const DiagPort *port)
{
	if (!out_has_keys(out))
		return;
	out_object(out, key);
	describe_port(out, port, DETAIL_NONE);
	out_end(out);
}

static char *standing_of(const DiagPort *port)
{
	g_autofree char *states = diag_port_state_text(port);
	g_autofree char *rate = diag_rate_text(diag_link_rate(port));
	g_autofree char *verdict = diag_link_verdict_text(port);

	if (!diag_port_is_up(port) || !diag_port_number(port))
		return g_steal_pointer(&states);
	if (diag_port_far_end_is_silent(port))
		return g_strdup_printf("%s at %s; its far end gave no answer", states, rate);
	return g_strdup_printf("%s at %s%s%s", states, rate, verdict ? ", " : "", verdict ?: "");
}

void result_describe(Output *out, const DiagResult *result, ResultStyle style)
{
	g_autofree char *label = diag_link_label(result->before);
	const char *outcome = diag_outcome_name(result->outcome);
	gboolean row = style == RESULT_ROW;

	out_text(out, NULL, row ? "Link" : NULL, label);
	out_text(out, "outcome", row ? "Outcome" : NULL, outcome);
	if (row)
		out_take(out, NULL, "Now", standing_of(result->after));
	if (result->outcome == DIAG_OUTCOME_UNKNOWN && !result->changed)
		out_null(out, "changed", NULL);
	else
		out_flag(out, "changed", NULL, result->changed);
	describe_state(out, "before", result->before);
	describe_state(out, "after", result->after);
	if (style == RESULT_PLAN)
		out_line(out, OUT_PLAIN, "%s: %s (dry run)", label, outcome);
	describe_fields(out, result, style == RESULT_PLAN);
	describe_cut_off(out, result->cut_off, style == RESULT_PLAN);
	out_list(out, "notes", OUT_INLINE);
	for (guint i = 0; i < result->notes->len; i++)
		out_text(out, NULL, NULL, result->notes->pdata[i]);
	out_end(out);
	if (result->error)
		out_text(out, "error", NULL, result->error->message);
}

static void note_standing(const DiagResult *result)
{
	g_autofree char *link =
		diag_link_label(diag_port_peer(result->after) ? result->after : result->before);
	g_autofree char *standing = standing_of(result->after);

	tool_note("%s: %s", link, standing);
}

Status result_explain(const DiagResult *result, gboolean verdict)
{
	g_autofree char *label = diag_port_label(result->before);

	for (guint i = 0; i < result->notes->len; i++)
		tool_note("%s: %s", label, (const char *)result->notes->pdata[i]);
	if (result->error) {
		tool_note("%s: %s%s", label,
			  result->outcome == DIAG_OUTCOME_REFUSED ? "refused: " : "",
			  result->error->message);
		return status_of_error(result->error);
	}
	if (verdict)
		note_standing(result);
	return STATUS_OK;
}

void results_describe(Output *out, const DiagControl *control, gboolean plan)
{
	const DiagResult *result;
	gboolean changed = FALSE;

	out_list(out, "results", plan ? OUT_INLINE : OUT_TABLE);
	for (guint i = 0; (result = diag_control_result(control, i)); i++) {
		out_item(out);
		result_describe(out, result, plan ? RESULT_PLAN : RESULT_ROW);
		out_end(out);
		changed |= result->changed;
	}
	out_end(out);
	out_flag(out, "changed", NULL, changed);
}

/* How many of the results after this one have only the same error to tell. */
static guint count_repeats(const DiagControl *control, guint index)
{
	const DiagResult *first = diag_control_result(control, index), *next;
	guint count = 0;

	while (first->error && (next = diag_control_result(control, index + count + 1)) &&
	       next->error && !next->notes->len &&
	       !strcmp(next->error->message, first->error->message))
		count++;
	return count > 1 ? count : 0;
}

Status results_explain(Tool *tool, const DiagControl *control)
{
	gboolean failed = FALSE, held_back = FALSE;
	const DiagResult *result;

	for (guint i = 0; (result = diag_control_result(control, i)); i++) {
		Status status = result_explain(result, FALSE);
		guint repeats = count_repeats(control, i);

		if (repeats)
			tool_note("the same goes for the next %u ports", repeats);
		i += repeats;
		failed |= status == STATUS_CRITICAL;
		tool->incomplete |= status == STATUS_UNKNOWN;
		held_back |= result->outcome == DIAG_OUTCOME_NOT_TRIED && !result->error;
	}
	if (held_back)
		tool_note("no port was changed, since not all of them passed the checks");
	if (!diag_control_result(control, 0))
		tool_note("the list contains no port to act on");
	return failed ? STATUS_CRITICAL : STATUS_OK;
}
