#include <libdiag/wire/class.h>

/* clang-format off */
static const struct {
	guint8 class;
	const char *name;
	int service; /* -1 if the model holds none of its attributes */
	guint offset;
} classes[] = {
	{ 0x01, "subnet management, by LID",            DIAG_SERVICE_SMP, 64 },
	{ 0x81, "subnet management, by directed route", DIAG_SERVICE_SMP, 64 },
	{ 0x03, "subnet administration",                DIAG_SERVICE_SA,  56 },
	{ 0x04, "performance management",               DIAG_SERVICE_PM,  64 },
	{ 0x05, "baseboard management",                 -1 },
	{ 0x06, "device management",                    -1 },
	{ 0x07, "connection management",                -1 },
	{ 0x08, "SNMP tunnelling",                      -1 },
	{ 0x21, "congestion control",                   -1 },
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

const char *diag_mad_class_name(guint class)
{
	for (guint i = 0; i < G_N_ELEMENTS(classes); i++)
		if (classes[i].class == class)
			return classes[i].name;
	return NULL;
}

const char *diag_mad_method_name(guint method)
{
	return method < G_N_ELEMENTS(methods) ? methods[method] : NULL;
}

DiagAttr diag_mad_attr(const DiagMadHeader *header, guint *offset)
{
	for (guint i = 0; i < G_N_ELEMENTS(classes); i++) {
		if (classes[i].class == header->class && classes[i].service >= 0) {
			*offset = classes[i].offset;
			return diag_attr_find(classes[i].service, header->attribute);
		}
	}
	return DIAG_N_ATTRS;
}
