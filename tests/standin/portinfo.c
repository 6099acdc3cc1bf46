/* PortInfo: what a port shows, and what a Set does to it. */
#include "model.h"

enum {
	CAP_EXTENDED_SPEEDS = 1 << 14,
	CAP_MASK2 = 1 << 15
};
enum {
	ALL_WIDTHS = 255,
	EXTENDED_OFF = 30,
	MTU_4096 = 5,
	FIRST_MULTICAST_LID = 0xc000
};

/* clang-format off */
static const struct {
	SpeedGroup group;
	Field supported, enabled, active;
	unsigned all; /* the value that enables everything supported */
} speed_fields[] = {
	{ GROUP_BASE,      SPEED_SUPPORTED, SPEED_ENABLED, SPEED_ACTIVE, 15 },
	{ GROUP_EXTENDED,  EXT_SUPPORTED,   EXT_ENABLED,   EXT_ACTIVE,   31 },
	{ GROUP_EXTENDED2, EXT2_SUPPORTED,  EXT2_ENABLED,  EXT2_ACTIVE,  7 },
};

/* The fields that a Set stores. Those that ibsim routes by are passed on to it. */
typedef enum { KEPT_ALWAYS, KEPT_ONCE_WRITTEN, KEPT_BY_SIM } Keeper;

static const struct {
	uint8_t byte, size, mask;
	Keeper keeper;
	bool end_port_only, zero_is_no_change;
} stored_fields[] = {
	{ 0,  8, 0xff, KEPT_ALWAYS,       true },		/* M_Key */
	{ 8,  8, 0xff, KEPT_BY_SIM,       true },		/* GidPrefix */
	{ 16, 4, 0xff, KEPT_BY_SIM,       true },		/* LID, MasterSMLID */
	{ 26, 2, 0xff, KEPT_ONCE_WRITTEN, true },		/* M_KeyLeasePeriod */
	{ 33, 1, 0x0f, KEPT_ONCE_WRITTEN, false, true },	/* LinkDownDefaultState */
	{ 34, 1, 0xc0, KEPT_ALWAYS,       true },		/* M_KeyProtectBits */
	{ 34, 1, 0x07, KEPT_BY_SIM,       true },		/* LMC */
	{ 36, 1, 0xf0, KEPT_ONCE_WRITTEN },			/* NeighborMTU */
	{ 36, 1, 0x0f, KEPT_ONCE_WRITTEN, true },		/* MasterSMSL */
	{ 38, 1, 0xff, KEPT_ONCE_WRITTEN },			/* VLHighLimit */
	{ 42, 1, 0xff, KEPT_ONCE_WRITTEN },			/* VLStallCount, HOQLife */
	{ 43, 1, 0xf0, KEPT_ONCE_WRITTEN, false, true },	/* OperationalVLs */
	{ 43, 1, 0x0f, KEPT_ONCE_WRITTEN },			/* enforcement and filters */
	{ 44, 6, 0xff, KEPT_ALWAYS,       true },		/* violation counters */
	{ 51, 1, 0x7f, KEPT_ONCE_WRITTEN, true },		/* trap suppression, SubnetTimeOut */
	{ 53, 1, 0xff, KEPT_ONCE_WRITTEN },			/* error thresholds */
};
/* clang-format on */

unsigned field_get(const uint8_t *info, Field field)
{
	return (info[field >> 8] & field & 0xff) >> __builtin_ctz(field);
}

void field_put(uint8_t *info, Field field, unsigned value)
{
	unsigned mask = field & 0xff;

	info[field >> 8] = (info[field >> 8] & ~mask) | (value << __builtin_ctz(field) & mask);
}

static void copy_stored(Port *port, uint8_t *to, const uint8_t *from, Keeper keeper)
{
	for (size_t i = 0; i < G_N_ELEMENTS(stored_fields); i++) {
		unsigned first = stored_fields[i].byte, mask = stored_fields[i].mask;

		if (stored_fields[i].keeper != keeper ||
		    (stored_fields[i].end_port_only && port != end_port(port)) ||
		    (stored_fields[i].zero_is_no_change && !(from[first] & mask)))
			continue;
		for (unsigned byte = first; byte < first + stored_fields[i].size; byte++)
			to[byte] = (to[byte] & ~mask) | (from[byte] & mask);
	}
}

static void show_capabilities(const Port *port, uint8_t *info)
{
	uint32_t mask = get_be(info + INFO_CAPABILITIES, 4) & ~(CAP_EXTENDED_SPEEDS | CAP_MASK2);
	unsigned mask2 = rates_capabilities2(port->supported);

	if (speeds_encode(port->supported.speeds, GROUP_EXTENDED))
		mask |= CAP_EXTENDED_SPEEDS;
	put_be(info + INFO_CAPABILITIES, 4, mask | (mask2 ? CAP_MASK2 : 0));
	put_be(info + INFO_CAPABILITIES2, 2, mask2);
}

static void show_rates(const Port *port, uint8_t *info)
{
	bool up = field_get(info, PHYS_STATE) == PHYS_LINK_UP;
	Rates active = up ? port->active : (Rates){ 1, WIDTH_4X };

	field_put(info, WIDTH_SUPPORTED, port->supported.widths);
	field_put(info, WIDTH_ENABLED, port->enabled.widths);
	field_put(info, WIDTH_ACTIVE, active.widths);
	for (size_t i = 0; i < G_N_ELEMENTS(speed_fields); i++) {
		SpeedGroup group = speed_fields[i].group;
		/* An older field holds its own top speed: the trap for a reader that stops there.
		 */
		Rates reached = { active.speeds | (active.speeds - 1) };

		reached.speeds = speeds_replace(0, group, speeds_encode(reached.speeds, group));
		field_put(info, speed_fields[i].active,
			  speeds_encode(rates_best(reached).speeds, group));
		field_put(info, speed_fields[i].supported,
			  speeds_encode(port->supported.speeds, group));
		field_put(info, speed_fields[i].enabled,
			  speeds_encode(port->enabled.speeds, group));
	}
	if (port->extended_off)
		field_put(info, EXT_ENABLED, EXTENDED_OFF);
}

/* Turns ibsim's PortInfo into the model's. */
void portinfo_show(Port *port, uint8_t *info)
{
	link_advance(port);
	/* A cable pulled on ibsim's console shows as ibsim has it. */
	if (port->phys != PHYS_LINK_UP || field_get(info, PHYS_STATE) == PHYS_LINK_UP) {
		field_put(info, PHYS_STATE, port->phys);
		field_put(info, PORT_STATE, port->state ?: field_get(info, PORT_STATE));
	}
	show_rates(port, info);
	if (port == end_port(port))
		show_capabilities(port, info);
	field_put(info, MTU_CAP, MTU_4096);
	field_put(info, NEIGHBOR_MTU, MTU_4096);
	copy_stored(port, info, port->info, KEPT_ALWAYS);
	if (port->written)
		copy_stored(port, info, port->info, KEPT_ONCE_WRITTEN);
	patch_bytes(info, SMP_SIZE, port->patch);
}

/* The rate that a driver reads from this PortInfo and the vendor's attribute. */
Rates portinfo_active(const Port *port, const uint8_t *info)
{
	Rates rate = { .widths = field_get(info, WIDTH_ACTIVE) };

	if (field_get(info, PHYS_STATE) == PHYS_LINK_UP)
		rate.speeds = speeds_replace(0, GROUP_VENDOR,
					     speeds_encode(port->active.speeds, GROUP_VENDOR));
	for (size_t i = 0; i < G_N_ELEMENTS(speed_fields); i++)
		rate.speeds = speeds_replace(rate.speeds, speed_fields[i].group,
					     field_get(info, speed_fields[i].active));
	return rate;
}

/* The masks that a Set asks for. False if it names something unsupported, or drops SDR. */
static bool wanted_rates(const Port *port, const uint8_t *wanted, Rates *enabled)
{
	unsigned widths = field_get(wanted, WIDTH_ENABLED);

	*enabled = port->enabled;
	if (widths)
		enabled->widths = widths == ALL_WIDTHS ? port->supported.widths : widths;
	for (size_t i = 0; i < G_N_ELEMENTS(speed_fields); i++) {
		SpeedGroup group = speed_fields[i].group;
		unsigned supported = speeds_encode(port->supported.speeds, group);
		unsigned mask = field_get(wanted, speed_fields[i].enabled);

		if (!mask)
			continue;
		if (mask == speed_fields[i].all)
			mask = supported;
		else if (mask == EXTENDED_OFF)
			mask = 0;
		else if (mask & ~supported || (group == GROUP_BASE && !(mask & 1)))
			return false;
		enabled->speeds = speeds_replace(enabled->speeds, group, mask);
	}
	return !(enabled->widths & ~port->supported.widths);
}

static bool states_acceptable(const uint8_t *shown, const uint8_t *wanted)
{
	unsigned state = field_get(wanted, PORT_STATE), phys = field_get(wanted, PHYS_STATE);

	if (phys > PHYS_DISABLED || field_get(wanted, DOWN_DEFAULT) > PHYS_POLLING)
		return false;
	if (state <= STATE_DOWN)
		return true;
	return !phys && (state == STATE_ARMED || state == STATE_ACTIVE) &&
	       state == field_get(shown, PORT_STATE) + 1;
}

static bool is_unicast(const uint8_t *lid)
{
	return get_be(lid, 2) && get_be(lid, 2) < FIRST_MULTICAST_LID;
}

bool portinfo_acceptable(Port *port, const uint8_t *shown, const uint8_t *wanted)
{
	unsigned mtu = field_get(wanted, NEIGHBOR_MTU);
	Rates enabled;

	if (port == end_port(port) &&
	    !(is_unicast(wanted + INFO_LID) && is_unicast(wanted + INFO_SM_LID)))
		return false;
	/* A switch's port 0 has no link to take down. */
	if (!port->number && field_get(wanted, PHYS_STATE))
		return false;
	return mtu && mtu <= field_get(shown, MTU_CAP) &&
	       field_get(wanted, OPERATIONAL_VLS) <= field_get(shown, VL_CAP) &&
	       states_acceptable(shown, wanted) && wanted_rates(port, wanted, &enabled);
}

/* Turns ibsim's PortInfo into the Set that it needs to see. False if it needs none. */
bool portinfo_for_sim(Port *port, uint8_t *sim, const uint8_t *wanted)
{
	unsigned state = field_get(wanted, PORT_STATE);
	bool rises = state > STATE_INIT && state == field_get(sim, PORT_STATE) + 1;
	uint8_t before[SMP_SIZE];

	field_put(sim, PORT_STATE, 0);
	field_put(sim, PHYS_STATE, 0);
	field_put(sim, WIDTH_ENABLED, 0);
	field_put(sim, SPEED_ENABLED, 0);
	field_put(sim, EXT_ENABLED, 0);
	memcpy(before, sim, SMP_SIZE);
	copy_stored(port, sim, wanted, KEPT_BY_SIM);
	field_put(sim, PORT_STATE, rises ? state : 0);
	return memcmp(before, sim, SMP_SIZE) != 0;
}

void portinfo_apply(Port *port, const uint8_t *shown, const uint8_t *wanted)
{
	unsigned state = field_get(wanted, PORT_STATE), phys = field_get(wanted, PHYS_STATE);
	Rates enabled;

	copy_stored(port, port->info, shown, KEPT_ONCE_WRITTEN);
	copy_stored(port, port->info, wanted, KEPT_ONCE_WRITTEN);
	copy_stored(port, port->info, wanted, KEPT_ALWAYS);
	port->written = true;
	wanted_rates(port, wanted, &enabled);
	port->enabled = enabled;
	if (field_get(wanted, EXT_ENABLED))
		port->extended_off = field_get(wanted, EXT_ENABLED) == EXTENDED_OFF;
	if (phys)
		link_set_physical(port, phys);
	else
		link_settings_changed(port);
	if (state == STATE_DOWN && port->peer)
		link_set_down(port);
	else if (state > STATE_INIT && port->state != STATE_FROM_SIM)
		port->state = state;
}
