#include <libdiag/fabric/private.h>

void diag_node_free(DiagNode *node)
{
	for (guint i = 0; i < node->n_slots; i++)
		diag_port_free(node->ports[i]);
	diag_records_free(node->records);
	g_free(node->ports);
	g_free(node);
}

DiagNode *diag_node_next(const DiagNode *node)
{
	return diag_fabric_node(node->fabric, node->index + 1);
}

guint64 diag_node_guid(const DiagNode *node)
{
	return node->guid;
}

DiagNodeType diag_node_type(const DiagNode *node)
{
	return node->type;
}

void diag_node_set_type(DiagNode *node, DiagNodeType type)
{
	node->type = type;
	if (type == DIAG_NODE_SWITCH)
		diag_node_add_port(node, 0);
}

const char *diag_node_type_name(DiagNodeType type)
{
	static const char *const names[] = { NULL, "ca", "switch", "router" };

	return names[type];
}

DiagNodeType diag_node_type_from_name(const char *name)
{
	DiagNodeType type = DIAG_NODE_ROUTER;

	while (type && g_strcmp0(name, diag_node_type_name(type)) != 0)
		type--;
	return type;
}

static guint device_id(const DiagNode *node)
{
	return diag_node_get(node, DIAG_FIELD_DEVICE_ID);
}

const char *diag_node_text(const DiagNode *node, DiagNodeText which)
{
	const char *model = which == DIAG_TEXT_MODEL ? diag_product_name(device_id(node)) : NULL;

	return model ? model : node->texts[which];
}

static gboolean is_factory_name(const char *name)
{
	return name &&
	       (strstr(name, "Mellanox Technologies") || g_str_has_prefix(name, "localhost"));
}

static void set_host(DiagNode *node, const char *description)
{
	g_autofree char *word =
		description ? g_strndup(description, strcspn(description, " \t")) : NULL;

	node->host = diag_fabric_keep_text(node->fabric, node->host,
					   is_factory_name(description) ? NULL : word);
}

void diag_node_set_text(DiagNode *node, DiagNodeText which, const char *text)
{
	g_autofree char *copy = g_strstrip(g_strdup(text ?: ""));
	const char *old = node->texts[which];

	node->texts[which] = diag_fabric_keep_text(node->fabric, old, *copy ? copy : NULL);
	if (which < DIAG_N_NAMES && node->texts[which] != old)
		diag_fabric_forget_index(node->fabric);
	if (which == DIAG_TEXT_DESCRIPTION)
		set_host(node, node->texts[which]);
}

const char *diag_node_host(const DiagNode *node)
{
	return diag_node_is_host_adapter(node) ? node->host : NULL;
}

gboolean diag_node_is_host_adapter(const DiagNode *node)
{
	return node->type <= DIAG_NODE_CA && !diag_node_is_aggregation(node);
}

void diag_node_set_model(DiagNode *node, const char *type)
{
	guint64 id;

	diag_node_set_text(node, DIAG_TEXT_MODEL, type);
	if (g_str_has_prefix(type, "MT") &&
	    g_ascii_string_to_unsigned(type + 2, 10, 0, G_MAXUINT16, &id, NULL))
		diag_node_set(node, DIAG_FIELD_DEVICE_ID, id);
}

void diag_node_set_description(DiagNode *node, const char *description)
{
	guint8 bytes[DIAG_SMP_SIZE] = { 0 };

	memcpy(bytes, description, strnlen(description, sizeof(bytes)));
	diag_node_store(node, diag_record_new(DIAG_ATTR_NODE_DESC, bytes, sizeof(bytes)));
	/* Text from other tools may hold a longer name, from their own name map. */
	diag_node_set_text(node, DIAG_TEXT_DESCRIPTION, description);
}

const char *diag_node_name(const DiagNode *node)
{
	for (DiagNodeText which = 0; which < DIAG_N_NAMES; which++)
		if (node->texts[which])
			return node->texts[which];
	return NULL;
}

const char *diag_node_label(const DiagNode *node)
{
	const char *label = node->label ? node->label : diag_node_name(node);

	return label ? label : "unnamed node";
}

const DiagRecord *diag_node_record(const DiagNode *node, DiagAttr attr)
{
	return diag_records_find(node->records, attr);
}

void diag_node_store(DiagNode *node, DiagRecord *record)
{
	if (record->attr == DIAG_ATTR_NODE_DESC && record->state == DIAG_RECORD_READ) {
		g_autofree char *text = g_strndup((const char *)record->data, DIAG_SMP_SIZE);

		diag_node_set_text(node, DIAG_TEXT_DESCRIPTION, text);
	}
	if (record->attr == DIAG_ATTR_FIRMWARE || record->attr == DIAG_ATTR_VENDOR_INFO)
		diag_node_take_firmware(node, record);
	diag_records_put(&node->records, record);
}

guint64 diag_node_get(const DiagNode *node, DiagField field)
{
	return diag_record_get(diag_node_record(node, diag_field_info(field)->attr), field);
}

void diag_node_set(DiagNode *node, DiagField field, guint64 value)
{
	diag_records_set(&node->records, field, value);
}

gboolean diag_node_is_aggregation(const DiagNode *node)
{
	const char *description = node->texts[DIAG_TEXT_DESCRIPTION];

	return node->type != DIAG_NODE_SWITCH &&
	       (diag_product_is_aggregation_node(device_id(node)) ||
		(description && g_str_has_suffix(description, "Technologies Aggregation Node")));
}

gboolean diag_node_has_factory_name(const DiagNode *node)
{
	return is_factory_name(diag_node_name(node));
}

gboolean diag_node_has_vendor_port_info(const DiagNode *node)
{
	const DiagRecord *info = diag_node_record(node, DIAG_ATTR_NODE_INFO);

	return diag_product_has_vendor_port_info(diag_record_get(info, DIAG_FIELD_VENDOR_ID),
						 device_id(node));
}

gboolean diag_node_is_unrecorded(const DiagNode *node)
{
	return node->unrecorded;
}

DiagPort *diag_node_port(const DiagNode *node, guint number)
{
	return number < node->n_slots ? node->ports[number] : NULL;
}

DiagPort *diag_node_port_from(const DiagNode *node, guint number)
{
	while (number < node->n_slots && !node->ports[number])
		number++;
	return diag_node_port(node, number);
}

DiagPort *diag_node_add_port(DiagNode *node, guint number)
{
	g_assert(number <= G_MAXUINT8);

	if (number >= node->n_slots) {
		node->ports = g_renew(DiagPort *, node->ports, number + 1);
		while (node->n_slots <= number)
			node->ports[node->n_slots++] = NULL;
	}
	if (!node->ports[number]) {
		node->ports[number] = g_new0(DiagPort, 1);
		node->ports[number]->node = node;
		node->ports[number]->number = number;
	}
	return node->ports[number];
}
