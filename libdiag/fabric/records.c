/* The short list of attributes that each node and port keeps. */
#include <libdiag/fabric/private.h>

gboolean diag_attr_is_of_node(DiagAttr attr)
{
	return diag_attr_row(attr)->home == DIAG_HOME_NODE;
}

DiagRecord *diag_records_find(DiagRecord *list, DiagAttr attr)
{
	while (list && list->attr != attr)
		list = list->next;
	return diag_record_state(list) == DIAG_RECORD_NOT_ASKED ? NULL : list;
}

/* The list is kept in attribute order, so that output does not depend on the order of replies. */
void diag_records_put(DiagRecord **list, DiagRecord *record)
{
	while (*list && (*list)->attr < record->attr)
		list = &(*list)->next;
	if (*list && (*list)->attr == record->attr) {
		record->next = (*list)->next;
		memcpy(*list, record, sizeof(*record) + diag_attr_row(record->attr)->size);
		diag_record_free(record);
	} else {
		record->next = *list;
		*list = record;
	}
}

void diag_records_remove(DiagRecord **list, DiagAttr attr)
{
	if (diag_records_find(*list, attr))
		diag_records_put(list, diag_record_new_empty(attr, DIAG_RECORD_NOT_ASKED));
}

void diag_records_set(DiagRecord **list, DiagField field, guint64 value)
{
	DiagAttr attr = diag_field_info(field)->attr;
	DiagRecord *record = diag_records_find(*list, attr);

	if (diag_record_state(record) != DIAG_RECORD_READ) {
		diag_records_put(list, diag_record_new_empty(attr, DIAG_RECORD_READ));
		record = diag_records_find(*list, attr);
	}
	diag_record_set(record, field, value);
}

void diag_records_free(DiagRecord *list)
{
	while (list) {
		DiagRecord *next = list->next;

		diag_record_free(list);
		list = next;
	}
}

gboolean diag_record_failed(const DiagRecord *record)
{
	return diag_record_state(record) >= DIAG_RECORD_SILENT;
}

DiagRecord *diag_record_copy(const DiagRecord *record)
{
	DiagRecord *copy = diag_record_new_empty(record->attr, record->state);

	copy->known = record->known;
	if (record->state == DIAG_RECORD_READ)
		memcpy(copy->data, record->data, diag_attr_row(record->attr)->size);
	return copy;
}

void diag_records_copy(DiagRecord **list, const DiagRecord *from)
{
	for (; from; from = from->next)
		if (from->state != DIAG_RECORD_NOT_ASKED && !diag_record_failed(from))
			diag_records_put(list, diag_record_copy(from));
}

static void merge_record(DiagRecord **list, const DiagRecord *from)
{
	if (diag_record_state(diag_records_find(*list, from->attr)) != DIAG_RECORD_READ) {
		diag_records_put(list, diag_record_copy(from));
		return;
	}
	DIAG_FOR_EACH_FIELD(field, from->attr)
		if (diag_record_has(from, field))
			diag_records_set(list, field, diag_record_get(from, field));
}

void diag_records_merge(DiagRecord **list, const DiagRecord *from)
{
	for (; from; from = from->next)
		merge_record(list, from);
}

void diag_port_merge(DiagPort *port, const DiagRecord *from)
{
	for (; from; from = from->next)
		merge_record(diag_attr_is_of_node(from->attr) ? &port->node->records :
								&port->records,
			     from);
}
