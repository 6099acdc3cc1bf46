/* The rules on what nodes and cables are made of: firmware, heat, PCIe, and parts that changed. */
#include <math.h>

#include <libdiag/audit/rules.h>

enum {
	MAX_NAMES = 3
};

/* Ports in groups by a text, in the order in which the texts first came. */
typedef struct {
	GHashTable *by_key;
	GPtrArray *lists;
} Groups;

static Groups groups_make(void)
{
	return (Groups){ g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
			 g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref) };
}

static void groups_clear(Groups *groups)
{
	g_hash_table_unref(groups->by_key);
	g_ptr_array_unref(groups->lists);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)

/* Takes the key. */
static void groups_add(Groups *groups, char *key, gpointer port)
{
	GPtrArray *list = g_hash_table_lookup(groups->by_key, key);

	if (!list) {
		list = g_ptr_array_new();
		g_ptr_array_add(groups->lists, list);
	}
	g_hash_table_insert(groups->by_key, key, list);
	g_ptr_array_add(list, port);
}

/* One end port for each node that is being judged. */
static GPtrArray *node_ports(const DiagAudit *audit)
{
	GPtrArray *ports = g_ptr_array_new();
	const DiagNode *last = NULL;

	for (guint i = 0; i < audit->ports->len; i++) {
		DiagPort *port = audit->ports->pdata[i];

		if (port->node != last && !diag_node_is_aggregation(port->node))
			g_ptr_array_add(ports, diag_port_end_port(port));
		last = port->node;
	}
	return ports;
}

static const DiagNode *node_at(const GPtrArray *ports, guint index)
{
	return diag_port_node(ports->pdata[index]);
}

static const char *firmware_of(const DiagNode *node)
{
	return node->texts[DIAG_TEXT_FIRMWARE];
}

static DiagFinding *add_for_nodes(DiagAudit *audit, GPtrArray *ports, const char *message)
{
	DiagFinding *finding = diag_audit_add(audit, NULL, "%s", message);

	g_ptr_array_extend(finding->ports, ports, NULL, NULL);
	return finding;
}

/* In a fabric, one chip is sold in many products, each with its own firmware. */
static const char *board_of(const DiagNode *node)
{
	return node->texts[DIAG_TEXT_BOARD]	     ?:
		       node->texts[DIAG_TEXT_DEVICE] ? diag_node_text(node, DIAG_TEXT_MODEL) :
						       NULL;
}

static int most_first(gconstpointer a, gconstpointer b)
{
	return (int)(*(GPtrArray *const *)b)->len - (int)(*(GPtrArray *const *)a)->len;
}

/* A host's adapters are listed one by one. In a fabric, only the rarer versions are at fault. */
static void add_versions(GString *text, GPtrArray *concerned, GPtrArray *ports, GPtrArray *versions,
			 gboolean each)
{
	for (guint i = 0; each && i < ports->len; i++) {
		diag_text_add(text, ", ", "%s %s", diag_node_label(node_at(ports, i)),
			      firmware_of(node_at(ports, i)));
		g_ptr_array_add(concerned, ports->pdata[i]);
	}
	g_ptr_array_sort(versions, most_first);
	for (guint i = 0; !each && i < versions->len; i++) {
		g_autofree char *names = diag_name_nodes(versions->pdata[i], MAX_NAMES);

		diag_text_add(text, "; ", "%s on %s", firmware_of(node_at(versions->pdata[i], 0)),
			      names);
		if (i)
			g_ptr_array_extend(concerned, versions->pdata[i], NULL, NULL);
	}
}

static void report_firmware(DiagAudit *audit, GPtrArray *ports)
{
	const DiagNode *first = node_at(ports, 0);
	g_autoptr(GString) list = g_string_new(NULL);
	g_auto(Groups) versions = groups_make();
	g_autoptr(GPtrArray) concerned = g_ptr_array_new();
	g_autofree char *message = NULL;
	DiagFinding *finding;
	char *brief;

	for (guint i = 0; i < ports->len; i++)
		groups_add(&versions, g_strdup(firmware_of(node_at(ports, i))), ports->pdata[i]);
	if (versions.lists->len < 2)
		return;
	add_versions(list, concerned, ports, versions.lists, audit->options->local);
	brief = g_strdup_printf("the %s %s differ in firmware", board_of(first),
				first->type == DIAG_NODE_SWITCH ? "switches" : "adapters");
	message = g_strjoin(": ", brief, list->str, NULL);
	finding = add_for_nodes(audit, concerned, message);
	finding->brief = brief;
	finding->advice =
		g_strdup("update them to one version; a new one needs a reset to take effect");
}

/*
 * ibstat gives no board. One model on another subnet is often another board, such as the one that
 * manages the NVSwitches.
 */
static char *firmware_group(const DiagPort *port)
{
	const DiagNode *node = diag_port_node(port);
	guint subnet = node->texts[DIAG_TEXT_BOARD] ? 0 : diag_port_get(port, DIAG_FIELD_SM_LID);

	return g_strdup_printf("%s/%u", board_of(node), subnet);
}

static gboolean check_firmware(DiagAudit *audit)
{
	g_autoptr(GPtrArray) ports = node_ports(audit);
	g_auto(Groups) boards = groups_make();

	for (guint i = 0; i < ports->len; i++)
		if (board_of(node_at(ports, i)) && firmware_of(node_at(ports, i)))
			groups_add(&boards, firmware_group(ports->pdata[i]), ports->pdata[i]);
	for (guint i = 0; i < boards.lists->len; i++)
		report_firmware(audit, boards.lists->pdata[i]);
	return boards.lists->len > 0;
}

static void report_node(DiagAudit *audit, gpointer port, const char *text, const char *advice)
{
	DiagFinding *finding =
		diag_audit_add(audit, NULL, "%s: %s", diag_node_label(diag_port_node(port)), text);

	g_ptr_array_add(finding->ports, port);
	finding->advice = g_strdup(advice);
}

static gboolean check_temperature(DiagAudit *audit)
{
	g_autoptr(GPtrArray) ports = node_ports(audit);
	gboolean judged = FALSE;

	for (guint i = 0; i < ports->len; i++) {
		DiagChip chip = diag_node_chip(node_at(ports, i));
		g_autofree char *text = NULL;

		judged |= !isnan(chip.celsius + chip.warning_celsius);
		if (!(chip.celsius >= chip.warning_celsius))
			continue;
		text = g_strdup_printf("its chip is at %.0f C, and its warning limit is %.0f C",
				       chip.celsius, chip.warning_celsius);
		report_node(audit, ports->pdata[i], text, "check its fans and its airflow");
	}
	return judged;
}

static gboolean check_pcie(DiagAudit *audit)
{
	g_autoptr(GPtrArray) ports = node_ports(audit);
	gboolean judged = FALSE;

	for (guint i = 0; i < ports->len; i++) {
		const DiagNode *node = node_at(ports, i);
		guint width = diag_node_get(node, DIAG_FIELD_PCIE_WIDTH);
		guint speed = diag_node_get(node, DIAG_FIELD_PCIE_SPEED);
		guint best_width = diag_node_get(node, DIAG_FIELD_PCIE_BEST_WIDTH);
		guint best_speed = diag_node_get(node, DIAG_FIELD_PCIE_BEST_SPEED);
		g_autofree char *text = NULL;

		judged |= width > 0;
		if (width >= best_width && speed >= best_speed)
			continue;
		text = g_strdup_printf(
			"its PCIe link runs x%u at %g GT/s, and could run x%u at %g GT/s", width,
			speed / 1000.0, best_width, best_speed / 1000.0);
		report_node(audit, ports->pdata[i], text,
			    "power the host off, reseat the adapter and its riser, and check the "
			    "slot's settings in the BIOS");
	}
	return judged;
}

static const char *former_firmware(const DiagAudit *audit, const DiagPort *port)
{
	const DiagPort *then = diag_port_in(port, audit->options->baseline);

	return then ? firmware_of(then->node) : NULL;
}

/* An update of the whole fabric is one finding for each pair of versions. */
static gboolean check_new_firmware(DiagAudit *audit)
{
	g_autoptr(GPtrArray) ports = node_ports(audit);
	g_auto(Groups) updates = groups_make();
	gboolean judged = FALSE;

	for (guint i = 0; i < ports->len; i++) {
		const char *before = former_firmware(audit, ports->pdata[i]);
		const char *now = firmware_of(node_at(ports, i));

		judged |= before && now;
		if (before && now && strcmp(before, now) != 0)
			groups_add(&updates, g_strjoin(" ", before, now, NULL), ports->pdata[i]);
	}
	for (guint i = 0; i < updates.lists->len; i++) {
		GPtrArray *updated = updates.lists->pdata[i];
		g_autofree char *names = diag_name_nodes(updated, MAX_NAMES);
		g_autofree char *text = g_strdup_printf("%s: firmware changed from %s to %s", names,
							former_firmware(audit, updated->pdata[0]),
							firmware_of(node_at(updated, 0)));

		add_for_nodes(audit, updated, text)->advice = g_strdup(
			"if this is intended, save a new baseline: ibsweep --deep --save FILE");
	}
	return judged;
}

static gboolean check_new_cables(DiagAudit *audit)
{
	gboolean judged = FALSE;

	for (guint i = 0; i < audit->ports->len; i++) {
		const DiagPort *port = audit->ports->pdata[i], *then;
		DiagModule now = diag_port_module(port), before;
		g_autofree char *label = NULL;

		then = *now.serial ? diag_port_in(port, audit->options->baseline) : NULL;
		before = then ? diag_port_module(then) : (DiagModule){ 0 };
		judged |= *before.serial != '\0';
		if (!*before.serial || !strcmp(before.serial, now.serial))
			continue;
		label = diag_port_label(port);
		diag_audit_add(audit, diag_subject_link(port),
			       "the %s at %s has serial %s; in the baseline it had %s",
			       now.kind == DIAG_MODULE_OPTICAL ? "module" : "cable", label,
			       now.serial, before.serial)
			->advice = g_strdup(
			"if this is intended, save a new baseline: ibsweep --deep --save FILE");
	}
	return judged;
}

/* clang-format off */
const DiagRuleRow diag_hardware_rules[] = {
	{ { "node.firmware", DIAG_SEVERITY_WARNING, "nodes of one board type differ in firmware" },
	  .check_fabric = check_firmware, .groups = DIAG_GROUP_FIRMWARE },
	{ { "node.temperature", DIAG_SEVERITY_WARNING, "a chip is at or above its own warning limit" },
	  .check_fabric = check_temperature, .applies = diag_applies_on_fabric, .groups = DIAG_GROUP_TEMPERATURE },
	{ { "node.pcie", DIAG_SEVERITY_WARNING, "--local: an adapter's PCIe link is narrower or slower than the adapter and its slot support" },
	  .check_fabric = check_pcie, .applies = diag_applies_on_host },
	{ { "change.cable", DIAG_SEVERITY_INFO, "--baseline: a cable or module has another serial number" },
	  .check_fabric = check_new_cables, .applies = diag_applies_on_fabric_with_baseline, .groups = DIAG_GROUP_MODULE,
	  .cause = DIAG_CAUSE_MISCABLED, .rank = DIAG_RANK_EFFECT },
	{ { "change.firmware", DIAG_SEVERITY_INFO, "--baseline: a node has another firmware version" },
	  .check_fabric = check_new_firmware, .applies = diag_applies_with_baseline, .groups = DIAG_GROUP_FIRMWARE },
	{ { 0 } },
};
/* clang-format on */
