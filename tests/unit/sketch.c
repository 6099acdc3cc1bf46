#include <stdlib.h>

#include <libdiag/audit/plan-private.h>
#include <tests/unit/sketch.h>

enum {
	N_SWITCH_PORTS = 16,
	SM_MASTER = 3,
};

typedef struct {
	char name[32];
	guint port;
} End;

typedef struct {
	End ends[2];
	char rate[16];
} Cable;

static End parse_end(const char *text)
{
	gsize length = strcspn(text, "/=@");
	End end = { .port = text[length] == '/' ? strtoul(text + length + 1, NULL, 10) : 1 };

	memcpy(end.name, text, length);
	return end;
}

static gboolean is_node(const End *end)
{
	return g_ascii_isalpha(*end->name);
}

static gboolean uses(const Cable *cable, const End *end)
{
	for (guint i = 0; i < 2 && is_node(end); i++)
		if (!strcmp(cable->ends[i].name, end->name) && cable->ends[i].port == end->port)
			return TRUE;
	return FALSE;
}

static void plug(GArray *cables, const char *item)
{
	Cable cable = { { parse_end(item), parse_end(strchr(item, '=') + 1) }, "4xNDR" };

	if (strchr(item, '@'))
		g_strlcpy(cable.rate, strchr(item, '@') + 1, sizeof(cable.rate));
	for (guint i = cables->len; i-- > 0;)
		if (uses(&g_array_index(cables, Cable, i), &cable.ends[0]) ||
		    uses(&g_array_index(cables, Cable, i), &cable.ends[1]))
			g_array_remove_index(cables, i);
	g_array_append_val(cables, cable);
}

static guint64 guid_of(const End *end)
{
	return 0x0002c90000000000 | (guint64)g_str_hash(end->name) << 4;
}

static DiagPort *port_of(DiagFabric *fabric, const End *end)
{
	g_autofree char *name = g_strndup(end->name, strcspn(end->name, "'"));
	DiagNode *node = diag_fabric_lookup(fabric, guid_of(end));
	guint lid = fabric->nodes->len + 1;

	if (!node && (strstr(name, "leaf") || strstr(name, "spine"))) {
		node = build_switch(fabric, guid_of(end), name, lid);
		for (guint number = 1; number <= N_SWITCH_PORTS; number++)
			build_port(node, number);
	} else if (!node) {
		node = build_adapter(fabric, guid_of(end), name, lid)->node;
	}
	return build_port(node, end->port);
}

static void connect_cable(DiagFabric *fabric, const Cable *cable)
{
	DiagPort *near = port_of(fabric, &cable->ends[0]);

	if (is_node(&cable->ends[1])) {
		DiagPort *far = port_of(fabric, &cable->ends[1]);

		build_modes(near, cable->rate, cable->rate);
		build_modes(far, cable->rate, cable->rate);
		build_link(near, far, cable->rate);
	} else if (*cable->ends[1].name == '?') {
		build_link(near, near, cable->rate);
		diag_port_unlink(near);
		near->far_silent = TRUE;
	}
}

/* Takes one cable that has an end in the fabric, if there is one. */
static gboolean discover(DiagFabric *fabric, GArray *cables)
{
	for (guint i = 0; i < cables->len; i++) {
		const Cable *cable = &g_array_index(cables, Cable, i);

		if (diag_fabric_lookup(fabric, guid_of(&cable->ends[0])) ||
		    diag_fabric_lookup(fabric, guid_of(&cable->ends[1]))) {
			connect_cable(fabric, cable);
			g_array_remove_index(cables, i);
			return TRUE;
		}
	}
	return FALSE;
}

DiagFabric *sketch(const char *links, const char *edits)
{
	g_autofree char *all = g_strjoin(",", links, edits, NULL);
	g_auto(GStrv) items = g_strsplit(all, ",", -1);
	g_autoptr(GArray) cables = g_array_new(FALSE, FALSE, sizeof(Cable));
	DiagFabric *fabric = diag_fabric_new();
	End first = parse_end(links);

	for (char **item = items; *item; item++)
		if (*g_strstrip(*item))
			plug(cables, *item);
	diag_port_set(diag_port_end_port(port_of(fabric, &first)), DIAG_FIELD_SM_STATE, SM_MASTER);
	while (discover(fabric, cables))
		continue;
	fabric->swept = TRUE;
	diag_fabric_finish(fabric, NULL);
	return fabric;
}

DiagPort *sketch_port(const DiagFabric *fabric, const char *label)
{
	End end = parse_end(label);

	return diag_node_port(diag_fabric_lookup(fabric, guid_of(&end)), end.port);
}

char *sketch_audit(const DiagFabric *fabric, const DiagAuditOptions *options)
{
	g_autoptr(DiagReport) report = diag_audit(fabric, options ?: &(DiagAuditOptions){ 0 });
	GString *text = g_string_new(diag_severity_name(report->status));

	for (guint i = 0; i < report->findings->len; i++) {
		const DiagFinding *finding = report->findings->pdata[i];

		g_assert_nonnull(finding->advice);
		diag_text_add(text, ", ", "%s", finding->rule->name);
		for (guint n = 0; n < finding->ports->len; n++) {
			const DiagPort *port = finding->ports->pdata[n];

			diag_text_add(text, " ", "%s/%u", diag_node_name(port->node), port->number);
		}
	}
	return g_string_free(text, FALSE);
}

static void add_note(G_GNUC_UNUSED DiagLogLevel level, const char *message, gpointer notes)
{
	if (notes)
		diag_text_add(notes, "\n", "%s", message);
}

DiagPlan *sketch_plan(const char *text, const DiagFabric *fabric, GString *notes, GError **error)
{
	DiagSettings settings = { .log = add_note,
				  .log_level = DIAG_LOG_WARNING,
				  .user_data = notes };
	g_auto(DiagLines) lines = { 0 };

	if (!diag_lines_init(&lines, "plan", g_string_new(text), error))
		return NULL;
	return diag_plan_parse(&lines, fabric, &settings, error);
}
