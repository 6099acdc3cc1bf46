#include <libdiag/wire/class.h>

/* clang-format off */
/* Each service's class stands at its index. */
static const DiagClassRow classes[] = {
	{ 0x01, "subnet management, by LID",            1, DIAG_SERVICE_SMP, DIAG_SMI, 64, 64 },
	{ 0x03, "subnet administration",                2, DIAG_SERVICE_SA,  DIAG_GSI, 56, 64,  .rmpp = TRUE, .slow = TRUE },
	{ 0x04, "performance management",               1, DIAG_SERVICE_PM,  DIAG_GSI, 64, 192, .redirects = TRUE },
	{ 0x0a, "NVIDIA's vendor class",                1, DIAG_SERVICE_VENDOR,   DIAG_GSI, 32, 144 },
	/* Four bytes before a register choose its block. They stay 0, for the first. */
	{ 0x0a, "NVIDIA's vendor class",                1, DIAG_SERVICE_REGISTER, DIAG_GSI, 36, 220 },

	{ 0x81, "subnet management, by directed route", 1, DIAG_SERVICE_SMP, DIAG_SMI, 64, 64 },
	{ 0x05, "baseboard management" },
	{ 0x06, "device management" },
	{ 0x07, "connection management" },
	{ 0x08, "SNMP tunnelling" },
	{ 0x21, "congestion control" },
};

static const char *const methods[] = {
	[0x01] = "Get", "Set", "Send", [0x05] = "Trap", "Report", "TrapRepress", [0x12] = "GetTable",
	[0x15] = "Delete", [0x81] = "GetResp", [0x86] = "ReportResp", [0x92] = "GetTableResp", [0x95] = "DeleteResp",
};
/* clang-format on */

DiagMadHeader diag_mad_header(const guint8 *mad)
{
	return (DiagMadHeader){
		mad[0],
		mad[1],
		mad[2],
		mad[3],
		.status = diag_bits_get(mad, 32, 16),
		.transaction = diag_bits_get(mad, 64, 64),
		.attribute = diag_bits_get(mad, 128, 16),
		.modifier = diag_bits_get(mad, 160, 32),
	};
}

const DiagClassRow *diag_class_row(guint class)
{
	for (guint i = 0; i < G_N_ELEMENTS(classes); i++)
		if (classes[i].class == class)
			return &classes[i];
	return NULL;
}

const DiagClassRow *diag_service_class(DiagService service)
{
	return &classes[service];
}

const char *diag_mad_method_name(guint method)
{
	return method < G_N_ELEMENTS(methods) ? methods[method] : NULL;
}

DiagAttr diag_mad_attr(const DiagMadHeader *header, guint *offset)
{
	const DiagClassRow *row = diag_class_row(header->class);

	if (!row || !row->version)
		return DIAG_N_ATTRS;
	*offset = row->data_offset;
	return diag_attr_find(row->service, header->attribute, header->modifier);
}
