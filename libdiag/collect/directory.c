/* The subnet administrator's NodeRecords: where names are, as far as it knows and tells. */
#include <infiniband/mad.h>

#include <libdiag/collect/directory.h>

/* NodeRecord: the field to match, and where the fields lie in bytes. */
enum {
	MATCH_DESCRIPTION = 1 << 14,
	RECORD_INFO = 4,
	RECORD_DESCRIPTION = 44,
	RECORD_SIZE = 108
};

static void add_record(DiagFabric *directory, const guint8 *bytes)
{
	DiagRecord *info = diag_record_new(DIAG_ATTR_NODE_INFO, bytes + RECORD_INFO,
					   RECORD_DESCRIPTION - RECORD_INFO);
	DiagNodeType type = diag_record_get(info, DIAG_FIELD_NODE_TYPE);
	guint64 guid = diag_record_get(info, DIAG_FIELD_NODE_GUID);
	DiagNode *node = diag_fabric_lookup(directory, guid);
	DiagPort *end;

	if (type < DIAG_NODE_CA || type > DIAG_NODE_ROUTER) {
		diag_record_free(info);
		return;
	}
	node = node ?: diag_fabric_add_node(directory, guid, type);
	end = diag_node_add_port(
		node, type == DIAG_NODE_SWITCH ? 0 : diag_record_get(info, DIAG_FIELD_ENTRY_PORT));
	end->guid = diag_record_get(info, DIAG_FIELD_PORT_GUID);
	diag_port_set(end, DIAG_FIELD_LID, diag_bits_get(bytes, 0, 16));
	diag_node_store(node, info);
	diag_node_store(node, diag_record_new(DIAG_ATTR_NODE_DESC, bytes + RECORD_DESCRIPTION,
					      DIAG_SMP_SIZE));
}

static void on_records(const DiagRequest *request, const DiagReply *reply)
{
	gsize stride = request->method == DIAG_METHOD_GET_TABLE ? reply->stride : reply->size;

	*(gboolean *)request->owner = reply->outcome != DIAG_REPLY_SILENT;
	if (reply->outcome != DIAG_REPLY_OK || stride < RECORD_SIZE)
		return;
	for (gsize at = 0; at + RECORD_SIZE <= reply->size && at / stride < DIAG_MAX_NODES;
	     at += stride)
		add_record(request->subject, reply->data + at);
}

DiagFabric *diag_directory_read(DiagEngine *engine, guint sm_lid, const char *description)
{
	g_autoptr(DiagFabric) directory = diag_fabric_new();
	guint8 record[RECORD_SIZE] = { 0 };
	DiagRoute route = { .lid = sm_lid };
	g_autoptr(GBytes) query = NULL;
	gboolean answered = FALSE;
	DiagRequest request = { .done = on_records,
				.owner = &answered,
				.subject = directory,
				.service = DIAG_SERVICE_SA,
				.attr_id = IB_SA_ATTR_NODERECORD,
				.method = description ? 0 : DIAG_METHOD_GET_TABLE,
				.sa_components = description ? MATCH_DESCRIPTION : 0,
				.second_opinion = TRUE };

	if (description)
		memcpy(record + RECORD_DESCRIPTION, description,
		       strnlen(description, DIAG_SMP_SIZE));
	query = g_bytes_new(record, sizeof(record));
	diag_engine_submit(engine, directory, &request, &route, query);
	return diag_engine_run(engine, NULL) && answered ? g_steal_pointer(&directory) : NULL;
}

/* Every port is at least a limited member of the default partition, and a full one sees those. */
gboolean diag_directory_is_unfiltered(DiagEngine *engine)
{
	DiagRequest request = { .attr_id = IB_ATTR_PKEY_TBL };
	guint8 table[DIAG_MAD_SIZE];

	if (diag_engine_call(engine, request, &(DiagRoute){ 0 }, NULL, table, NULL).outcome !=
	    DIAG_REPLY_OK)
		return FALSE;
	for (guint bit = 0; bit < DIAG_SMP_SIZE * 8; bit += 16)
		if (diag_bits_get(table, bit, 16) == DIAG_FULL_DEFAULT_PKEY)
			return TRUE;
	return FALSE;
}
