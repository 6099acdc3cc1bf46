/* Reads attributes into the model, each as its row in wire/attribute-table.h says. */
#include <libdiag/collect/registers.h>

/* Without it a port may withhold its extended speeds, and ignores them in a Set. */
#define SM_SUPPORTS_EXTENDED_SPEEDS (1U << 31)

static void store(const DiagRequest *request, const DiagReply *reply)
{
	diag_attr_store(request, reply);
}

DiagRequest diag_attr_request(DiagPort *port, DiagAttr attr)
{
	const DiagAttrRow *row = diag_attr_row(attr);
	const DiagRecord *masks = diag_port_link_records(port).masks;
	DiagRequest request = { .done = store,
				.subject = port,
				.attr = attr,
				.attr_id = row->id,
				.modifier = row->modifier,
				.service = row->service,
				.patient = (row->traits & DIAG_TRAIT_SLOW) != 0,
				.second_opinion = (row->traits & DIAG_TRAIT_GUESSED) != 0 };

	if (row->traits & DIAG_TRAIT_BY_PORT)
		request.modifier += port->number;
	if (attr == DIAG_ATTR_PORT_INFO &&
	    (diag_speed_family_valid(masks, DIAG_SPEEDS_EXT) == DIAG_YES ||
	     diag_speed_family_valid(masks, DIAG_SPEEDS_EXT2) == DIAG_YES))
		request.modifier |= SM_SUPPORTS_EXTENDED_SPEEDS;
	return request;
}

gboolean diag_attr_store(const DiagRequest *request, const DiagReply *reply)
{
	DiagAttr attr = request->attr;
	DiagRecordState state = DIAG_RECORD_SILENT;

	switch (reply->outcome) {
	case DIAG_REPLY_OK:
		diag_port_store(request->subject, diag_record_new(attr, reply->data, reply->size));
		return TRUE;
	case DIAG_REPLY_CANCELLED:
		return FALSE;
	case DIAG_REPLY_REJECTED:
		state = diag_attr_row(attr)->traits & DIAG_TRAIT_OPTIONAL ?
				DIAG_RECORD_UNSUPPORTED :
				DIAG_RECORD_REJECTED;
		break;
	case DIAG_REPLY_SILENT:
		break;
	}
	diag_port_store(request->subject, diag_record_new_empty(attr, state));
	return FALSE;
}

void diag_attr_ask(DiagEngine *engine, DiagPort *port, DiagAttr attr)
{
	DiagRequest request = diag_attr_request(port, attr);
	DiagRoute by_lid = { .lid = diag_port_get(port, DIAG_FIELD_LID) };

	diag_engine_submit(engine, port->node, &request,
			   request.service == DIAG_SERVICE_SMP ? diag_port_route(port) : &by_lid,
			   NULL);
}

/* Asks each home of the attribute that offers it and is not in `asked`. Returns how many. */
static guint ask_homes(DiagEngine *engine, const GPtrArray *ports, DiagAttr attr, GHashTable *asked)
{
	DiagHome home = diag_attr_row(attr)->home;
	guint before = g_hash_table_size(asked);

	for (guint i = 0; i < ports->len; i++) {
		DiagPort *port = home == DIAG_HOME_PORT ? ports->pdata[i] :
							  diag_port_end_port(ports->pdata[i]);

		if (diag_attr_is_offered(port, attr) &&
		    g_hash_table_add(asked, home == DIAG_HOME_NODE ? (gpointer)port->node : port))
			diag_attr_ask(engine, port, attr);
	}
	return g_hash_table_size(asked) - before;
}

/* One attribute may tell who offers another, so it goes in rounds until nothing new is asked. */
gboolean diag_read_groups(DiagEngine *engine, const GPtrArray *ports, guint groups, gboolean by_lid,
			  GError **error)
{
	g_autoptr(GPtrArray) asked =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);

	for (DiagAttr attr = 0; attr < DIAG_N_ATTRS; attr++)
		g_ptr_array_add(asked, g_hash_table_new(NULL, NULL));
	for (guint count = 1; count;) {
		count = 0;
		for (DiagAttr attr = 0; attr < DIAG_N_ATTRS; attr++)
			if (diag_attr_row(attr)->groups & groups &&
			    !diag_attr_is_in_vendor_class(attr) &&
			    (by_lid || diag_attr_row(attr)->service == DIAG_SERVICE_SMP))
				count += ask_homes(engine, ports, attr, asked->pdata[attr]);
		if (!diag_engine_run(engine, error))
			return FALSE;
	}
	return TRUE;
}
