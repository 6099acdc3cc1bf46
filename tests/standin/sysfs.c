/* This process's /sys/class/infiniband and infiniband_mad, written from the port model. */
#include "model.h"

#include <inttypes.h>
#include <unistd.h>

#define DEFAULT_GID_PREFIX UINT64_C(0xfe80000000000000)

G_GNUC_PRINTF(3, 4)
static void put(const char *folder, const char *name, const char *format, ...)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *parent = g_path_get_dirname(path);
	va_list args;
	FILE *out;

	g_mkdir_with_parents(parent, 0700);
	/* Truncating a file makes some file systems flush it. */
	unlink(path);
	out = fopen(path, "we");
	if (!out)
		die("cannot write %s", path);
	va_start(args, format);
	vfprintf(out, format, args);
	va_end(args);
	fputc('\n', out);
	fclose(out);
}

static char *colons(uint64_t value)
{
	return g_strdup_printf("%04x:%04x:%04x:%04x", (uint16_t)(value >> 48),
			       (uint16_t)(value >> 32), (uint16_t)(value >> 16), (uint16_t)value);
}

/* An Ethernet function and a virtual one are nodes of their own. */
static uint64_t node_guid(const Device *device)
{
	uint64_t mark = device->kind->ethernet ? 0xe : device->kind->is_virtual ? 0xf : 0;

	return port_node(device->port)->guid ^ mark << 20;
}

static void read_port_info(const Device *device, uint8_t *info)
{
	/* The driver knows its port even when ibsim has been told to silence the node. */
	if (!route_probe(device->port, ATTR_PORT_INFO, device->port->number, info)) {
		field_put(info, PORT_STATE, STATE_ACTIVE);
		field_put(info, PHYS_STATE, PHYS_LINK_UP);
	}
	fabric_lock();
	if (agent_enabled())
		portinfo_show(device->port, info);
	fabric_unlock();
	wire_patch_port_info(info);
	if (!get_be(info + INFO_GID_PREFIX, 8))
		put_be(info + INFO_GID_PREFIX, 8, DEFAULT_GID_PREFIX);
	if (device->kind->other_subnet) {
		put_be(info + INFO_GID_PREFIX, 8, DEFAULT_GID_PREFIX + 1);
		put_be(info + INFO_SM_LID, 2, get_be(info + INFO_SM_LID, 2) + 1000);
	}
}

/* What a driver makes up for an Ethernet port at 100 Gb/s. */
static void invent_port_info(uint8_t *info)
{
	put_be(info + INFO_GID_PREFIX, 8, DEFAULT_GID_PREFIX);
	put_be(info + INFO_CAPABILITIES, 4, 0x00010000);
	field_put(info, PORT_STATE, STATE_ACTIVE);
	field_put(info, PHYS_STATE, PHYS_LINK_UP);
	field_put(info, WIDTH_ACTIVE, WIDTH_4X);
	field_put(info, EXT_ACTIVE, 2);
}

static void write_link(const char *folder, const Port *port, const uint8_t *info)
{
	static const char *const states[16] = { "NOP", "DOWN", "INIT", "ARMED", "ACTIVE" };
	static const char *const physical[16] = {
		NULL, "Sleep", "Polling", "Disabled", "PortConfigurationTraining", "LinkUp",
	};
	unsigned state = field_get(info, PORT_STATE), phys = field_get(info, PHYS_STATE);
	Rates rate = portinfo_active(port, info);
	const Speed *speed = rates_speed(rate);
	const Width *width = rates_width(rate);
	unsigned tenths = speed->lane_gbps * width->lanes * 10;

	put(folder, "state", "%u: %s", state, states[state] ?: "UNKNOWN");
	put(folder, "phys_state", "%u: %s", phys, physical[phys] ?: "<unknown>");
	put(folder, "rate", "%u%s Gb/sec (%s %s)", tenths / 10, tenths % 10 ? ".5" : "",
	    width->name, speed->name);
}

static void write_port(const char *adapter, const Device *device)
{
	const DeviceKind *kind = device->kind;
	g_autofree char *folder = g_strdup_printf("%s/ports/%u", adapter, device->port->number);
	g_autofree char *guid = colons(node_guid(device) + device->port->number);
	g_autofree char *prefix = NULL;
	uint8_t info[SMP_SIZE] = { 0 };

	if (kind->ethernet)
		invent_port_info(info);
	else
		read_port_info(device, info);
	prefix = colons(get_be(info + INFO_GID_PREFIX, 8));
	write_link(folder, device->port, info);
	put(folder, "link_layer", kind->ethernet ? "Ethernet" : "InfiniBand");
	put(folder, "lid", "0x%" PRIx64, get_be(info + INFO_LID, 2));
	put(folder, "lid_mask_count", "%u", field_get(info, LMC));
	put(folder, "sm_lid", "0x%" PRIx64, get_be(info + INFO_SM_LID, 2));
	put(folder, "sm_sl", "%u", field_get(info, SM_SL));
	put(folder, "cap_mask", "0x%08" PRIx64,
	    (get_be(info + INFO_CAPABILITIES, 4) | kind->capabilities_on) &
		    ~kind->capabilities_off);
	put(folder, "gids/0", "%s:%s", prefix, guid);
	put(folder, "pkeys/0", "0x%04x", kind->pkeys[0] ?: 0xffff);
	for (unsigned i = 1; kind->pkeys[i]; i++) {
		g_autofree char *name = g_strdup_printf("pkeys/%u", i);

		put(folder, name, "0x%04x", kind->pkeys[i]);
	}
}

static void write_device(const char *root, const Device *device, unsigned index)
{
	const Node *node = port_node(device->port);
	g_autofree char *adapter =
		g_strdup_printf("%s/sys/class/infiniband/%s", root, device->name);
	g_autofree char *umad = g_strdup_printf("%s/sys/class/infiniband_mad/umad%u", root, index);
	g_autofree char *guid = colons(node_guid(device));
	const uint32_t *firmware = vendor_firmware(device->port);

	put(adapter, "node_type", node->is_switch ? "2: switch" : "1: CA");
	put(adapter, "node_guid", "%s", guid);
	put(adapter, "sys_image_guid", "%s", guid);
	put(adapter, "node_desc", "%s", node->description);
	put(adapter, "hca_type", device->kind->is_virtual ? "MT4126" : "simulator");
	put(adapter, "board_id", "%s", device->kind->board ?: "SIM_0000000001");
	put(adapter, "fw_ver", "%u.%u.%04u", firmware[0], firmware[1], firmware[2]);
	put(adapter, "device/current_link_speed", "32.0 GT/s PCIe");
	put(adapter, "device/max_link_speed", "32.0 GT/s PCIe");
	put(adapter, "device/current_link_width", "16");
	put(adapter, "device/max_link_width", "16");
	put(adapter, "hw_rev", "0x0");
	if (device->kind->portless)
		return;
	write_port(adapter, device);
	put(umad, "ibdev", "%s", device->name);
	put(umad, "port", "%u", device->port->number);
}

/* Where that sysfs path really is. The tree is inside the folder that libumad2sim removes. */
char *sysfs_path(const char *path)
{
	static double written_at = -1;
	static char *root;

	if (!root) {
		g_autofree char *name = g_strdup_printf("sys-%d/standin", getpid());

		root = fabric_file(name);
		put(root, "sys/class/infiniband_mad/abi_version", "5");
	}
	/* Every request and every sleep moves the clock. */
	if (written_at != wire_now)
		for (unsigned i = 0; device_at(i); i++)
			write_device(root, device_at(i), i);
	written_at = wire_now;
	return g_strconcat(root, path, NULL);
}
