/* ibcapdump: what can this port do? */
#include <src/common/describe.h>
#include <src/common/tool.h>

typedef struct {
	GPtrArray *decode;
	gboolean decimal;
} Job;

static void print_mask(Output *out, const DiagMask *mask)
{
	g_autofree char *label = mask->port ? diag_port_label(mask->port) : NULL;
	g_autofree char *value = diag_mask_text(mask);

	out_item(out);
	if (mask->port)
		describe_port_id(out, mask->port, DETAIL_NONE);
	out_text(out, "set", NULL, mask->set->name);
	out_text(out, "value", NULL, value);
	out_line(out, OUT_PLAIN, "%s%s%s=%s (%s)", label ?: "", label ? ": " : "", mask->set->name,
		 value ?: "unknown", mask->set->title);
	out_list(out, "bits", OUT_TABLE);
	for (guint bit = 0; bit < mask->set->width; bit++) {
		const DiagCapBit *row = diag_cap_set_bit(mask->set, bit);

		if (!(mask->value >> bit & 1))
			continue;
		out_item(out);
		out_number(out, "bit", "Bit", bit);
		out_text(out, "name", "Name", row ? row->name : NULL);
		out_text(out, "meaning", "Meaning", row ? row->meaning : "undefined");
		out_end(out);
	}
	out_end(out);
	out_end(out);
}

static void print_masks(Output *out, const GArray *masks)
{
	out_list(out, "masks", OUT_BLOCKS);
	for (guint i = 0; i < masks->len; i++)
		print_mask(out, &g_array_index(masks, DiagMask, i));
	out_end(out);
}

static gboolean parse_mask(const char *text, gboolean decimal, GArray *masks, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, "=", 2);
	DiagMask mask = { .known = TRUE };

	if (g_strv_length(parts) != 2)
		return usage_error(error, "'%s' is not SET=VALUE, as in capmask2=0x1c32", text);
	mask.set = diag_cap_set_find(g_strstrip(parts[0]), error);
	if (!mask.set ||
	    !diag_cap_set_parse(mask.set, g_strstrip(parts[1]), decimal, &mask.value, error))
		return FALSE;
	g_array_append_val(masks, mask);
	return TRUE;
}

static gboolean decode(Tool *tool, const Job *job, GArray *masks, GError **error)
{
	for (guint i = 0; i < job->decode->len; i++)
		if (!parse_mask(job->decode->pdata[i], job->decimal, masks, error))
			return FALSE;
	for (guint i = 0; i < tool->n_operands; i++)
		if (!parse_mask(tool->operands[i], job->decimal, masks, error))
			return FALSE;
	return TRUE;
}

static guint count_known(const GArray *masks)
{
	guint count = 0;

	for (guint i = 0; i < masks->len; i++)
		count += g_array_index(masks, DiagMask, i).known;
	return count;
}

static gboolean read_ports(Tool *tool, GArray *masks, GError **error)
{
	g_autoptr(DiagSelection) selection = tool_select(tool, error);
	const DiagPort *last = NULL;

	if (!selection)
		return FALSE;
	for (guint i = 0; i < selection->ports->len; i++) {
		const DiagPort *end = diag_port_end_port(selection->ports->pdata[i]);

		if (end != last)
			diag_port_add_masks(end, masks);
		last = end;
	}
	tool_report_missing(tool, selection->missing);
	if (!count_known(masks)) {
		g_set_error(error, DIAG_ERROR, DIAG_ERROR_NOT_FOUND,
			    "the source holds no capability mask");
		return FALSE;
	}
	if (count_known(masks) < masks->len && !tool->from && !tool->incomplete)
		tool_note(
			"sysfs has no capmask2; reading it takes root, and a device that sends SMPs");
	return TRUE;
}

static Status run(Tool *tool, gpointer data, GError **error)
{
	g_autoptr(GArray) masks = g_array_new(FALSE, FALSE, sizeof(DiagMask));
	const Job *job = data;

	tool->settings.skip_links = TRUE;
	if (job->decode ? decode(tool, job, masks, error) : read_ports(tool, masks, error))
		print_masks(tool->out, masks);
	return STATUS_OK;
}

int main(int argc, char **argv)
{
	Job job = { 0 };
	/* clang-format off */
	const Option options[] = {
		{ "decode",  0, "SET=VALUE", "explain a value; needs no adapter", .texts = &job.decode },
		{ "decimal", 0, NULL,        "values without 0x are decimal", .flag = &job.decimal },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibcapdump",
		.usage = "[OPTION...] [TARGET [PORT]]\n--decode SET=VALUE...",
		.purpose = "Explains each capability bit of a port, or of a value.",
		.examples = "-D 0,1\n--decode capmask2=0x1c32",
		.options = options,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
