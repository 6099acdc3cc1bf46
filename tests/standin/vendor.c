/* NVIDIA's GeneralInfo, with the values of a real Quantum-2 and a real ConnectX-7. */
#include "model.h"

/* The parts of GeneralInfo, by the SMP's modifier. */
enum {
	PART_HARDWARE = 0,
	PART_FIRMWARE = 1,
	PART_CAPABILITIES = 4
};
enum {
	VENDOR_DATA = 32,
	HAS_REGISTER_GET = 1 << 20
};

typedef struct {
	const char *board;
	uint32_t version[3], smp_mask[2], mask[2];
} Chip;

static const Chip quantum2 = {
	"MT_0000000579", { 31, 2012, 1024 }, { 0xa02d3775, 0x20305000 }, { 0x0d1d01f4, 0x286 }
};
static const Chip connectx7 = {
	"MT_0000001120", { 28, 40, 1000 }, { 0x434b8770, 0x00017000 }, { 0x001d00e0, 0x36 }
};

static const Chip *chip_of(const Port *port)
{
	return port_node(port)->is_switch ? &quantum2 : &connectx7;
}

const uint32_t *vendor_firmware(Port *port)
{
	const uint32_t *planted = end_port(port)->phy.firmware;

	return planted[0] ? planted : chip_of(port)->version;
}

static void fill_info(const Route *route, uint8_t *info)
{
	const Phy *phy = &end_port(route->to)->phy;
	const Chip *chip = chip_of(route->to);

	put_be(info + 28, 4, 86400);
	memcpy(info + 48, chip->board, strlen(chip->board) + 1);
	for (size_t i = 0; i < 3; i++)
		put_be(info + 68 + 4 * i, 4, vendor_firmware(route->to)[i]);
	put_be(info + 128, 4,
	       chip->mask[0] & ~(phy->registers == REGISTERS_NONE ? HAS_REGISTER_GET : 0));
	put_be(info + 132, 4, chip->mask[1]);
}

size_t vendor_smp_info(const Route *route, Packet *packet, G_GNUC_UNUSED size_t size)
{
	uint8_t *data = memset(packet->mad.data, 0, SMP_SIZE);
	uint8_t info[MAD_SIZE] = { 0 };
	unsigned status = 0;

	fill_info(route, info);
	switch (GET(packet->mad.modifier)) {
	case PART_HARDWARE:
		memcpy(data, info, 32);
		break;
	case PART_FIRMWARE:
		memcpy(data, info + 32, SMP_SIZE);
		break;
	case PART_CAPABILITIES:
		for (size_t i = 0; i < 2; i++)
			put_be(data + 4 * i, 4, chip_of(route->to)->smp_mask[i]);
		break;
	default:
		status = STATUS_BAD;
	}
	make_reply(packet, status);
	return sizeof(*packet);
}

/* Adaptive routing and private forwarding tables are off, until a fault's patch says otherwise. */
size_t vendor_mode_off(const Route *route, Packet *packet, G_GNUC_UNUSED size_t size)
{
	memset(packet->mad.data, 0, SMP_SIZE);
	make_reply(packet, port_node(route->to)->is_switch ? 0 : STATUS_BAD);
	return sizeof(*packet);
}

void vendor_log(const Packet *request)
{
	const char *path = getenv("WIRE_VENDOR");
	FILE *out = path ? fopen(path, "ae") : NULL;

	if (!out)
		return;
	for (size_t i = 0; i < MAD_SIZE; i++)
		fprintf(out, "%02x", ((const uint8_t *)&request->mad)[i]);
	fputc('\n', out);
	fclose(out);
}

size_t vendor_info(const Route *route, Packet *packet, G_GNUC_UNUSED size_t size)
{
	vendor_log(packet);
	fill_info(route, memset((uint8_t *)&packet->mad + VENDOR_DATA, 0, MAD_SIZE - VENDOR_DATA));
	make_reply(packet, 0);
	return sizeof(*packet);
}
