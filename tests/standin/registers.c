/*
 * NVIDIA's registers, by the Get of class 0x0a. The counts are made up: they grow at a steady
 * rate from STANDIN_HOURS before the program began.
 */
#include <math.h>

#include "model.h"

enum {
	STATUS_NO_REGISTER = 0x14,
	REGISTER_AT = 36,
	BLOCK_SIZE = 220,
	N_BINS = 16,
};
enum {
	PPCNT = 0x5008,
	PDDR = 0x5031,
	PPHCR = 0x503e,
	MTMP = 0x900a
};

/* The bit error rates of each kind of signal, and how many bits of each FEC bin reach the next. */
typedef struct {
	double raw, effective, symbol;
	unsigned bin_shift;
} Signal;

static const Signal signals[] = {
	[SIGNAL_GOOD] = { 2e-9, 0, 0, 12 },
	[SIGNAL_MARGINAL] = { 2e-5, 4e-12, 0, 4 },
	[SIGNAL_STRAINED] = { 2e-6, 0, 0, 2 },
	[SIGNAL_SICK] = { 2e-5, 4e-12, 3e-13, 2 },
};

static void put_ber(uint8_t *at, double ber)
{
	int exponent = ber > 0 ? -(int)floor(log10(ber)) : 255;

	at[0] = exponent;
	at[1] = ber > 0 ? lround(ber * pow(10, exponent)) : 15;
}

static unsigned counters(uint8_t *data, Port *port, unsigned group)
{
	const Signal *signal = &signals[port->phy.signal];
	bool up = link_carries(port, true);
	double seconds = setting("STANDIN_HOURS", 10) * 3600 + wire_now / 1e6;
	unsigned lanes = up ? rates_width(port->active)->lanes : 0;
	double bits = up ? seconds * lanes * rates_speed(port->active)->lane_gbps * 1.0625e9 : 0;

	put_be(data, 8, seconds * 1000);
	if (group == 0x12) {
		put_be(data + 192, 4, port->phy.downs);
	} else if (group == 0x16) {
		put_be(data + 8, 8, bits);
		put_be(data + 16, 8, bits * signal->symbol);
		for (size_t lane = 0; lane < MIN(lanes, 8); lane++)
			put_be(data + 32 + 8 * lane, 8, bits * signal->raw / lanes);
		put_ber(data + 98, up ? signal->raw : 0);
		put_ber(data + 102, up ? signal->effective : 0);
		put_ber(data + 106, up ? signal->symbol : 0);
		put_be(data + 124, 8, bits * signal->effective);
	} else if (group == 0x23 && up) {
		for (size_t bin = 0; bin < N_BINS; bin++)
			put_be(data + 8 * bin, 8,
			       ldexp(bits / 5440, -(int)(bin * signal->bin_shift)));
	} else {
		return STATUS_BAD;
	}
	return 0;
}

static void put_power(uint8_t *at, double dbm, bool microwatts)
{
	put_be(at, 2, lround(microwatts ? 1000 * pow(10, dbm / 10) : dbm));
}

static void put_monitors(uint8_t *data, Port *port, bool microwatts)
{
	const Phy *phy = &port->phy;
	bool lit = link_carries(port, true);

	put_be(data + 76, 2, (phy->celsius ?: 58) * 256UL);
	put_be(data + 78, 2, 33034);
	for (size_t lane = 0; lane < 4; lane++) {
		put_power(data + 80 + 2 * lane, lit || phy->rx.set ? phy->rx.dbm[lane] : -40,
			  microwatts);
		put_power(data + 96 + 2 * lane, phy->tx.set ? phy->tx.dbm[lane] : 2, microwatts);
		put_be(data + 112 + 2 * lane, 2, 3621);
	}
	put_be(data + 128, 2, 80 * 256UL);
	put_be(data + 130, 2, -5 * 256L);
	put_be(data + 132, 2, 36300);
	put_be(data + 134, 2, 29700);
	put_power(data + 136, 4, microwatts);
	put_power(data + 138, -6, microwatts);
	put_power(data + 140, 4, microwatts);
	put_power(data + 142, -4, microwatts);
	put_be(data + 144, 2, 6500);
	put_be(data + 146, 2, 1500);
	data[158] = 0x1f;
}

static void put_padded(uint8_t *at, const char *text)
{
	memset(at, ' ', 16);
	memcpy(at, text, strnlen(text, 16));
}

/* Both ends of a copper cable have one serial number. */
static void module(uint8_t *data, Port *port, bool microwatts)
{
	const Port *peer = port_peer(port);
	bool copper =
		port->phy.module == MODULE_COPPER || (peer && peer->phy.module == MODULE_COPPER);
	const Port *owner = copper && peer && peer < port ? peer : port;
	g_autofree char *serial = g_strdup_printf("SN%05uP%02u", owner->node, owner->number);

	if (!peer || port->phy.module == MODULE_NONE) {
		data[4] = 0x40;
		return;
	}
	data[4] = copper ? 0x30 : 0x20;
	data[5] = copper ? 15 : 0;
	data[6] = 8;
	put_padded(data + 20, "ACME");
	put_padded(data + 36, copper ? "OSFP-DAC-1.5M" : "OSFP-SR4-400G");
	put_padded(data + 60, *port->phy.serial ? port->phy.serial : serial);
	if (!copper)
		put_monitors(data, port, microwatts);
}

static void advice(uint8_t *data, Port *port)
{
	bool up = link_carries(port, true), sick = port->phy.signal == SIGNAL_SICK;

	put_be(data + 6, 2, !up ? 57 : sick ? 15 : 0);
	g_strlcpy((char *)data + 12,
		  !up  ? "Signal not detected" :
		  sick ? "Bad signal integrity" :
			 "No issue was observed",
		  200);
}

static unsigned diagnostics(uint8_t *image, Port *port)
{
	uint8_t *data = image + 8;

	if (image[7] == 1) {
		advice(data, port);
	} else if (image[7] == 3) {
		module(data, port, image[4] & 0x20 && port->phy.registers != REGISTERS_OLD);
	} else if (image[7] == 6 && port->phy.registers != REGISTERS_OLD) {
		data[3] = port->phy.downs ? 0x21 : 0;
		data[7] = port->phy.downs ? port->phy.last_down ?: 2 : 0;
	} else {
		return STATUS_BAD;
	}
	return 0;
}

/* A switch takes only InfiniBand's numbers, and an adapter calls the port at each LID 1. */
static Port *port_asked(const Route *route, const uint8_t *image)
{
	const Node *node = port_node(route->to);

	if (!node->is_switch)
		return image[1] == 1 ? route->to : NULL;
	return image[1] && image[2] == 0x40 ? node_port(node, image[1]) : NULL;
}

static unsigned fill(const Route *route, unsigned id, uint8_t *image)
{
	Port *port = port_asked(route, image);

	if (id == MTMP) {
		put_be(image + 6, 2, (end_port(route->to)->phy.chip_celsius ?: 46) * 8UL);
		put_be(image + 14, 2, 105 * 8UL);
		return 0;
	}
	if (id != PPCNT && id != PDDR && id != PPHCR)
		return STATUS_NO_REGISTER;
	if (!port)
		return STATUS_BAD;
	if (id == PPHCR) {
		image[0] = 0x10;
		image[5] = N_BINS;
		return 0;
	}
	return id == PPCNT ? counters(image + 8, port, image[3] & 0x3f) : diagnostics(image, port);
}

size_t vendor_register(const Route *route, Packet *packet, G_GNUC_UNUSED size_t size)
{
	uint8_t *block = (uint8_t *)&packet->mad + REGISTER_AT;
	uint8_t image[MAD_SIZE] = { 0 };
	unsigned status;

	vendor_log(packet);
	memcpy(image, block, 8);
	fabric_lock();
	status = fill(route, GET(packet->mad.modifier), image);
	fabric_unlock();
	memcpy(block, image, BLOCK_SIZE);
	make_reply(packet, status);
	return sizeof(*packet);
}
