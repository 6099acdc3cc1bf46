/* Finds the nodes and ports that a plan's cells mean, and refuses to guess. */
#include <stdio.h>

#include <libdiag/audit/plan-private.h>

struct DiagPlanNames {
	DiagPlan *plan;
	const DiagFabric *fabric;
	GHashTable *absent; /* the planned nodes that the fabric lacks, by folded name */
};

DiagPlanNames *diag_plan_names_new(DiagPlan *plan, const DiagFabric *fabric)
{
	DiagPlanNames *names = g_new0(DiagPlanNames, 1);

	names->plan = plan;
	names->fabric = fabric;
	names->absent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return names;
}

void diag_plan_names_free(DiagPlanNames *names)
{
	g_hash_table_unref(names->absent);
	g_free(names);
}

/* FALSE if several nodes fit. */
static gboolean look_up(const DiagPlanNames *names, const char *name, DiagNode **node)
{
	const GPtrArray *nodes;
	DiagTarget target;

	if (diag_target_parse(name, DIAG_TARGET_ANY, &target, NULL) && target.guid &&
	    diag_fabric_guid_owners(names->fabric, target.guid)) {
		*node = diag_fabric_guid_owner(names->fabric, target.guid);
		return *node != NULL;
	}
	nodes = diag_fabric_nodes_called(names->fabric, name);
	*node = nodes ? nodes->pdata[0] : NULL;
	return !nodes || nodes->len == 1;
}

gboolean diag_plan_names_knows(const DiagPlanNames *names, const char *name)
{
	DiagNode *node;

	return *name && (!look_up(names, name, &node) || node);
}

gboolean diag_plan_names_is_switch(const DiagPlanNames *names, const char *name)
{
	DiagNode *node;

	return look_up(names, name, &node) && node && node->type == DIAG_NODE_SWITCH;
}

typedef struct {
	char node[64]; /* follows the name, to pick one adapter of a host or one chip of a director
			*/
	char number[32];
} PortCell;

/* The length of the device that the cell starts with, such as "mlx5_2", "HCA-1" or "ibp11s0f0". */
static gsize device_length(const char *cell)
{
	gsize stem = strspn(cell, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);
	gboolean fits = (!g_ascii_strncasecmp(cell, "mlx", 3) && cell[stem] == '_') ||
			!g_ascii_strncasecmp(cell, "HCA-", 4);
	gsize digits = fits ? strspn(cell + stem + 1, G_CSET_DIGITS) : 0;

	if (g_str_has_prefix(cell, "ib") && stem > 3 && strchr("pPso", cell[2]) &&
	    g_ascii_isdigit(cell[3]))
		return stem;
	return digits ? stem + 1 + digits : 0;
}

/* A spreadsheet may write a whole number as "7.0". */
static gboolean copy_number(const char *text, PortCell *parts)
{
	const char *rest = text + strspn(text, G_CSET_DIGITS "/");

	memcpy(parts->number, text, rest - text);
	return g_ascii_isdigit(*text) &&
	       (!*rest || (strchr(".,", *rest) && !rest[1 + strspn(rest + 1, "0")]));
}

/* NVIDIA writes "Blade 16_Port 2/20" for port 20 of the chip that calls itself ".../L16/U2". */
static gboolean split_blade(const char *cell, PortCell *parts)
{
	char blade[3], chip[2];
	int port_at = 0;

	if (sscanf(cell, "Blade %2[0-9]_Port %1[0-9]/%n", blade, chip, &port_at) < 2 || !port_at)
		return FALSE;
	g_snprintf(parts->node, sizeof(parts->node), "/L%s%s/U%s", blade[1] ? "" : "0", blade,
		   chip);
	return copy_number(cell + port_at, parts) && !strchr(parts->number, '/');
}

/* NVIDIA gives a host's port as its adapter's description, which starts with the host again. */
static gboolean split_description(const char *name, const char *cell, PortCell *parts)
{
	gsize length = strlen(name);

	if (!length || g_ascii_strncasecmp(cell, name, length) != 0 || cell[length] != ' ')
		return FALSE;
	return g_strlcpy(parts->node, cell + length, sizeof(parts->node)) < sizeof(parts->node) &&
	       copy_number("1", parts);
}

static gboolean split_port(const char *name, const char *cell, PortCell *parts)
{
	gsize letters, device = device_length(cell);

	*parts = (PortCell){ 0 };
	if (split_description(name, cell, parts))
		return TRUE;
	if (strlen(cell) >= sizeof(parts->number))
		return FALSE;
	if (g_str_has_prefix(cell, "Blade"))
		return split_blade(cell, parts);
	if (device)
		g_snprintf(parts->node, sizeof(parts->node), " %.*s", (int)device, cell);
	if (device && !cell[device])
		return copy_number("1", parts);
	if (device)
		return strchr("/:", cell[device]) && copy_number(cell + device + 1, parts);
	if (g_str_has_prefix(cell, "IB P"))
		cell += strlen("IB ");
	letters = strspn(cell, G_CSET_a_2_z G_CSET_A_2_Z);
	if (letters && !g_ascii_strncasecmp(cell, "port", letters))
		cell += letters + strspn(cell + letters, " #");
	return copy_number(cell, parts);
}

gboolean diag_plan_is_port_of(const char *name, const char *cell)
{
	PortCell parts;

	return split_port(name, cell, &parts);
}

gboolean diag_plan_is_port(const char *cell)
{
	return diag_plan_is_port_of("", cell);
}

static DiagPort *find_label(const DiagNode *node, const char *label)
{
	DIAG_FOR_EACH_PORT(port, node)
		if (!g_strcmp0(port->panel, label))
			return port;
	return NULL;
}

/* Labels map to port numbers for certain only on Quantum-2, and in split mode only for halves. */
static guint number_by_model(const DiagNode *node, const char *label)
{
	const DiagRecord *info = diag_node_record(node, DIAG_ATTR_NODE_INFO);
	gboolean split_mode = diag_panel_is_split_mode(diag_record_get(info, DIAG_FIELD_NUM_PORTS));
	gboolean has_asic = strchr(strchr(label, '/') + 1, '/') != NULL;
	g_autofree char *full = g_strconcat(has_asic ? "" : "1/", label, NULL);
	guint number;

	if (diag_record_get(info, DIAG_FIELD_DEVICE_ID) != DIAG_DEVICE_QUANTUM2 ||
	    !diag_record_has(info, DIAG_FIELD_NUM_PORTS) || diag_panel_is_half(full) != split_mode)
		return 0;
	number = diag_panel_port(full, split_mode);
	return number <= diag_record_get(info, DIAG_FIELD_NUM_PORTS) ? number : 0;
}

/* Spreadsheets take "1/3/2" for a date, and save it as "1/3/2002", "2002-01-03" or "3-Jan". */
static const char *date_hint(const char *cell)
{
	gboolean fits =
		g_regex_match_simple("[/.-]\\d{4}|^\\d{4}[/-]|^\\d+-[a-z]{3}|^[a-z]{3}-\\d+$", cell,
				     G_REGEX_CASELESS | G_REGEX_RAW, 0);

	return fits ? ". Did the spreadsheet turn it into a date?" : "";
}

/* On a node that is not there, any free number will stand for the label. */
static guint free_number(const DiagNode *planned)
{
	guint number = DIAG_MAX_PORT;

	while (number && diag_node_port(planned, number))
		number--;
	return number;
}

static guint resolve_label(const DiagNode *planned, const DiagNode *actual, const char *label,
			   GError **error)
{
	const DiagPort *known = find_label(actual ?: planned, label);
	guint number;

	if (known)
		return known->number;
	number = actual ? number_by_model(actual, label) : free_number(planned);
	if (!number)
		diag_fail(error, DIAG_ERROR_AMBIGUOUS,
			  "cannot tell which port of %s is %s; give its number%s",
			  diag_node_label(actual ?: planned), label, date_hint(label));
	return number;
}

static DiagNode *planned_node(DiagPlanNames *names, const char *name, const DiagNode *actual)
{
	g_autofree char *folded = diag_name_fold(name);
	DiagNode *node = actual ? g_hash_table_lookup(names->plan->as_planned, actual) :
				  g_hash_table_lookup(names->absent, folded);

	if (node)
		return node;
	if (actual) {
		node = diag_fabric_add_node(names->plan->planned, actual->guid, actual->type);
		diag_node_set_text(node, DIAG_TEXT_DESCRIPTION, diag_node_name(actual));
		/* The model gives the labels of its ports. */
		if (diag_node_record(actual, DIAG_ATTR_NODE_INFO))
			diag_node_store(node, diag_record_copy(diag_node_record(
						      actual, DIAG_ATTR_NODE_INFO)));
		g_hash_table_insert(names->plan->as_planned, (gpointer)actual, node);
		g_hash_table_insert(names->plan->actual, node, (gpointer)actual);
	} else {
		node = diag_fabric_add_node(names->plan->planned, 0, DIAG_NODE_UNKNOWN);
		diag_node_set_text(node, DIAG_TEXT_DESCRIPTION, name);
		g_hash_table_insert(names->absent, g_steal_pointer(&folded), node);
	}
	return node;
}

static guint resolve_number(const char *name, const DiagNode *actual, const char *digits,
			    GError **error)
{
	guint most = (actual ? diag_node_get(actual, DIAG_FIELD_NUM_PORTS) : 0) ?: DIAG_MAX_PORT;
	guint64 number = 0;

	if (!g_ascii_string_to_unsigned(digits, 10, 1, MIN(most, DIAG_MAX_PORT), &number, NULL))
		diag_fail(error, DIAG_ERROR_FORMAT, "%s has no port %s; its ports are 1 to %u",
			  name, digits, most);
	return number;
}

DiagPort *diag_plan_port(DiagPlanNames *names, const char *name, const char *cell, GError **error)
{
	g_autofree char *full = NULL;
	DiagNode *actual, *node;
	PortCell parts;
	guint number;

	if (!*name || !split_port(name, cell, &parts)) {
		diag_fail(
			error, DIAG_ERROR_FORMAT,
			"'%s' and '%s' are not a name and a port, such as leaf-03 and 7 or 1/3/2%s",
			name, cell, date_hint(cell));
		return NULL;
	}
	full = g_strconcat(name, parts.node, NULL);
	if (!look_up(names, full, &actual)) {
		diag_fail(error, DIAG_ERROR_AMBIGUOUS,
			  "'%s' fits several nodes; give the whole description, or a GUID", full);
		return NULL;
	}
	node = planned_node(names, full, actual);
	number = strchr(parts.number, '/') ? resolve_label(node, actual, parts.number, error) :
					     resolve_number(full, actual, parts.number, error);
	if (number && strchr(parts.number, '/'))
		diag_port_set_panel(diag_node_add_port(node, number), parts.number);
	return number ? diag_node_add_port(node, number) : NULL;
}
