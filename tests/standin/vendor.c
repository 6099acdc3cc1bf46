/* NVIDIA's own attributes, with the values of a real Quantum-2 and a real ConnectX-7. */
#include "model.h"

/* The parts of GeneralInfo, by the SMP's modifier. */
enum {
	PART_HARDWARE = 0,
	PART_FIRMWARE = 1,
	PART_CAPABILITIES = 4
};

typedef struct {
	uint32_t version[3], capabilities[2];
} Chip;

static const Chip quantum2 = { { 31, 2012, 1024 }, { 0xa02d3775, 0x20305000 } };
static const Chip connectx7 = { { 28, 40, 1000 }, { 0x434b8770, 0x00017000 } };

size_t vendor_general_info(const Route *route, Packet *packet, G_GNUC_UNUSED size_t size)
{
	const Chip *chip = port_node(route->to)->is_switch ? &quantum2 : &connectx7;
	uint8_t *data = memset(packet->mad.data, 0, SMP_SIZE);
	unsigned status = 0;

	switch (GET(packet->mad.modifier)) {
	case PART_HARDWARE:
		put_be(data + 28, 4, 86400);
		break;
	case PART_FIRMWARE:
		for (size_t i = 0; i < 3; i++)
			put_be(data + 36 + 4 * i, 4, chip->version[i]);
		break;
	case PART_CAPABILITIES:
		for (size_t i = 0; i < 2; i++)
			put_be(data + 4 * i, 4, chip->capabilities[i]);
		break;
	default:
		status = STATUS_BAD;
	}
	make_reply(packet, status);
	return sizeof(*packet);
}
