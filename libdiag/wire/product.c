/* What NodeInfo's vendor and device IDs tell. */
#include <libdiag/wire/private.h>

enum {
	VENDOR_MELLANOX = 0x02c9,
	VENDOR_VOLTAIRE = 0x08f1,
	VENDOR_BULL = 0x119f,
	DEVICE_AGGREGATION_NODE = 0xcf09,
	DEVICE_QUANTUM_3 = 0xd2f4,
	DEVICE_QUANTUM_3_CPO = 0xd2f6,
};

typedef struct {
	guint16 first, last;
} Range;

/* clang-format off */
static const struct {
	Range ids;
	const char *name;
	DiagSpeed top_speed;
} models[] = {
	{ { 0x1003, 0x1003 }, "ConnectX-3",     DIAG_SPEED_FDR },
	{ { 0x1007, 0x1007 }, "ConnectX-3 Pro", DIAG_SPEED_FDR },
	{ { 0x1011, 0x1011 }, "Connect-IB",     DIAG_SPEED_FDR },
	{ { 0x1013, 0x1013 }, "ConnectX-4",     DIAG_SPEED_EDR },
	{ { 0x1015, 0x1015 }, "ConnectX-4 Lx" },
	{ { 0x1017, 0x1017 }, "ConnectX-5",     DIAG_SPEED_EDR },
	{ { 0x1019, 0x1019 }, "ConnectX-5 Ex",  DIAG_SPEED_EDR },
	{ { 0x101b, 0x101b }, "ConnectX-6",     DIAG_SPEED_HDR },
	{ { 0x101d, 0x101d }, "ConnectX-6 Dx" },
	{ { 0x101e, 0x101e }, "ConnectX virtual function" },
	{ { 0x101f, 0x101f }, "ConnectX-6 Lx" },
	{ { 0x1021, 0x1021 }, "ConnectX-7",     DIAG_SPEED_NDR },
	{ { 0x1023, 0x1023 }, "ConnectX-8",     DIAG_SPEED_XDR },
	{ { 0x1025, 0x1025 }, "ConnectX-9",     DIAG_SPEED_XDR },
	{ { 0x1027, 0x1027 }, "ConnectX-10" },
	{ { 0xa2d2, 0xa2d2 }, "BlueField",      DIAG_SPEED_EDR },
	{ { 0xa2d6, 0xa2d6 }, "BlueField-2",    DIAG_SPEED_HDR },
	{ { 0xa2dc, 0xa2dc }, "BlueField-3",    DIAG_SPEED_NDR },
	{ { 0xa2df, 0xa2df }, "BlueField-4",    DIAG_SPEED_XDR },
	{ { 0xc738, 0xc73b }, "SwitchX",        DIAG_SPEED_FDR },
	{ { 0xcb20, 0xcb20 }, "Switch-IB",      DIAG_SPEED_EDR },
	{ { 0xcf08, 0xcf08 }, "Switch-IB 2",    DIAG_SPEED_EDR },
	{ { 0xcf09, 0xcf09 }, "SHARP aggregation node" },
	{ { 0xd2f0, 0xd2f0 }, "Quantum",        DIAG_SPEED_HDR },
	{ { 0xd2f2, 0xd2f2 }, "Quantum-2",      DIAG_SPEED_NDR },
	{ { 0xd2f4, 0xd2f4 }, "Quantum-3",      DIAG_SPEED_XDR },
};

/* The devices that answer MlnxExtendedPortInfo. Others may drop it in silence. */
static const Range with_vendor_info[] = {
	{ 0x1003, 0x101b }, { 0xa2d2, 0xa2d2 }, { 0xc738, 0xc73b }, { 0xc839, 0xc839 },
	{ 0xcb20, 0xcb20 }, { 0xcf08, 0xcf09 }, { 0xd2f0, 0xd2f0 },
};

static const Range bull_with_vendor_info[] = {
	{ 0x1b02, 0x1b02 }, { 0x1b33, 0x1b33 }, { 0x1b40, 0x1b41 }, { 0x1b50, 0x1b50 },
	{ 0x1b60, 0x1b61 }, { 0x1b73, 0x1b73 }, { 0x1b83, 0x1b83 }, { 0x1b93, 0x1b94 },
	{ 0x1ba0, 0x1ba0 }, { 0x1bb4, 0x1bb5 }, { 0x1bc4, 0x1bc6 }, { 0x1bd0, 0x1bd5 },
	{ 0x1bf0, 0x1bf0 },
};
/* clang-format on */

static gboolean in_ranges(guint device, const Range *ranges, gsize count)
{
	for (gsize i = 0; i < count; i++)
		if (device >= ranges[i].first && device <= ranges[i].last)
			return TRUE;
	return FALSE;
}

/* Resellers put their own vendor ID on these chips, so the device ID alone decides. */
const char *diag_product_name(guint device)
{
	for (guint i = 0; i < G_N_ELEMENTS(models); i++)
		if (in_ranges(device, &models[i].ids, 1))
			return models[i].name;
	return NULL;
}

DiagSpeed diag_product_top_speed(guint device)
{
	for (guint i = 0; i < G_N_ELEMENTS(models); i++)
		if (in_ranges(device, &models[i].ids, 1))
			return models[i].top_speed;
	return DIAG_SPEED_UNKNOWN;
}

gboolean diag_product_is_plane_chip(guint device)
{
	return device == DEVICE_QUANTUM_3 || device == DEVICE_QUANTUM_3_CPO;
}

gboolean diag_product_has_vendor_port_info(guint vendor, guint device)
{
	return in_ranges(device, with_vendor_info, G_N_ELEMENTS(with_vendor_info)) ||
	       (vendor == VENDOR_BULL &&
		in_ranges(device, bull_with_vendor_info, G_N_ELEMENTS(bull_with_vendor_info)));
}

/* Until ConnectX-6, a virtual function had its adapter's ID plus one. */
gboolean diag_product_is_virtual(guint device)
{
	return device == 0x1004 || device == 0xa2d3 ||
	       (device >= 0x1012 && device <= 0x101e && device % 2 == 0);
}

gboolean diag_product_is_aggregation_node(guint device)
{
	return device == DEVICE_AGGREGATION_NODE;
}

gboolean diag_product_is_nvidia(guint vendor)
{
	return vendor == VENDOR_MELLANOX || vendor == VENDOR_VOLTAIRE || vendor == VENDOR_BULL;
}
