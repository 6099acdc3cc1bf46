/* The local adapters, from STANDIN_DEVICES: NAME[=KIND][@NODE[/PORT]],... */
#include "model.h"

enum {
	CAP_IS_SM = 1 << 1,
	CAP_SM_DISABLED = 1 << 10,
	CAP_CM = 1 << 16
};

/* clang-format off */
static const DeviceKind kinds[] = {
	{ "ib",       .smps = true, .gmps = true },
	{ "other",    .smps = true, .gmps = true, .other_subnet = true },
	{ "smi",      .smps = true, .capabilities_off = CAP_CM },
	{ "gsi",      .gmps = true, .capabilities_on = CAP_SM_DISABLED | CAP_CM,
				    .capabilities_off = CAP_IS_SM },
	{ "vf",       .smps = true, .gmps = true, .is_virtual = true, .capabilities_on = CAP_SM_DISABLED,
				    .capabilities_off = CAP_IS_SM },
	{ "tenant",   .smps = true, .gmps = true, .pkeys = { 0x8001, 0x7fff, 0xffff } },
	{ "limited",  .smps = true, .gmps = true, .pkeys = { 0x8001, 0x7fff } },
	{ "nvswitch", .smps = true, .gmps = true, .other_subnet = true, .board = "MT_0000001121" },
	{ "ethernet", .ethernet = true },
	{ "denied",   .denied = true },
	{ "portless", .portless = true },
};
/* clang-format on */

static GArray *devices;

static const DeviceKind *find_kind(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		if (!strcmp(*name ? name : "ib", kinds[i].name))
			return &kinds[i];
	die("STANDIN_DEVICES: unknown kind '%s'", name);
}

static void add_device(const char *text)
{
	g_auto(GStrv) parts = g_strsplit(text, "@", 2);
	Device device = { .kind = find_kind(split_word(parts[0])) };

	device.name = g_strdup(parts[0]);
	device.port = parts[1] ? fabric_find_port(parts[1]) : fabric_host();
	g_array_append_val(devices, device);
}

void devices_start(void)
{
	g_auto(GStrv) texts = g_strsplit(getenv("STANDIN_DEVICES") ?: "ibsim0", ",", 0);

	devices = g_array_new(FALSE, FALSE, sizeof(Device));
	for (char **text = texts; *text; text++)
		if (**text)
			add_device(*text);
}

const Device *device_at(unsigned index)
{
	return index < devices->len ? &g_array_index(devices, Device, index) : NULL;
}
