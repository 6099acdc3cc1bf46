/* Speeds and widths, and sets of them. */
#include "model.h"

/* clang-format off */
static const Speed speed_table[] = {
	/* name    group            bit  CapabilityMask2          FEC  Gb/s */
	{ "SDR",   GROUP_BASE,      1,   0,                       0,   2.5 },
	{ "DDR",   GROUP_BASE,      2,   0,                       0,   5 },
	{ "QDR",   GROUP_BASE,      4,   0,                       0,   10 },
	{ "FDR10", GROUP_VENDOR,    1,   0,                       0,   10 },
	{ "FDR",   GROUP_EXTENDED,  1,   0,                       0,   14 },
	{ "EDR",   GROUP_EXTENDED,  2,   CAP2_PORT_INFO_EXTENDED, 2,   25 },
	{ "HDR",   GROUP_EXTENDED,  4,   1 << 5 | CAP2_WIDTH_2X,  4,   50 },
	{ "NDR",   GROUP_EXTENDED,  8,   1 << 10,                 4,   100 },
	{ "XDR",   GROUP_EXTENDED2, 1,   1 << 11 | 1 << 12,       4,   200 },
};

static const Width width_table[] = {
	{ "1X",  1,  1 },
	{ "2X",  16, 2 },
	{ "4X",  2,  4 },
	{ "8X",  4,  8 },
	{ "12X", 8,  12 },
};
/* clang-format on */

enum {
	N_SPEEDS = G_N_ELEMENTS(speed_table),
	N_WIDTHS = G_N_ELEMENTS(width_table)
};

/* FDR10 is one vendor's, so it is there only when named. */
static unsigned speeds_up_to(unsigned top)
{
	return speeds_replace(top - 1, GROUP_VENDOR, 0) | top;
}

static bool add_name(Rates *rates, const char *name)
{
	bool range = g_str_has_prefix(name, "..");

	name += range ? 2 : 0;
	for (unsigned i = 0; i < N_SPEEDS; i++) {
		if (!g_ascii_strcasecmp(name, speed_table[i].name)) {
			rates->speeds |= range ? speeds_up_to(1 << i) : 1u << i;
			return true;
		}
	}
	for (unsigned i = 0, narrower = 0; i < N_WIDTHS; narrower |= width_table[i++].bit) {
		if (!g_ascii_strcasecmp(name, width_table[i].name)) {
			rates->widths |= width_table[i].bit | (range ? narrower : 0);
			return true;
		}
	}
	return false;
}

/* Takes "1X,4X,..HDR". If the list has no width or no speed, that half stays as it is. */
bool rates_parse(Rates *rates, const char *list)
{
	g_auto(GStrv) names = g_strsplit(list, ",", 0);
	Rates named = { 0 };

	for (char **name = names; *name; name++)
		if (!add_name(&named, *name))
			return false;
	rates->speeds = named.speeds ?: rates->speeds;
	rates->widths = named.widths ?: rates->widths;
	return names[0];
}

unsigned rates_capabilities2(Rates rates)
{
	unsigned mask = rates.widths & WIDTH_2X ? CAP2_WIDTH_2X : 0;

	for (unsigned i = 0; i < N_SPEEDS; i++)
		if (rates.speeds >> i & 1)
			mask |= speed_table[i].capabilities2;
	return mask;
}

/* What hardware of that generation supports. */
Rates rates_default(unsigned top_speed)
{
	Rates rates = { speeds_up_to(top_speed), WIDTH_1X | WIDTH_4X };

	if (rates_capabilities2(rates) & CAP2_WIDTH_2X)
		rates.widths |= WIDTH_2X;
	return rates;
}

Rates rates_common(Rates a, Rates b)
{
	return (Rates){ a.speeds & b.speeds, a.widths & b.widths };
}

/* The fastest in the set; SDR if it is empty. */
const Speed *rates_speed(Rates rates)
{
	unsigned i = N_SPEEDS - 1;

	while (i && !(rates.speeds >> i & 1))
		i--;
	return &speed_table[i];
}

/* The widest in the set; 1X if it is empty. */
const Width *rates_width(Rates rates)
{
	unsigned i = N_WIDTHS - 1;

	while (i && !(rates.widths & width_table[i].bit))
		i--;
	return &width_table[i];
}

Rates rates_best(Rates rates)
{
	Rates best = { 1 << (rates_speed(rates) - speed_table), rates_width(rates)->bit };

	return rates_common(best, rates);
}

unsigned speeds_encode(unsigned speeds, SpeedGroup group)
{
	unsigned mask = 0;

	for (unsigned i = 0; i < N_SPEEDS; i++)
		if (speed_table[i].group == group && speeds >> i & 1)
			mask |= speed_table[i].bit;
	return mask;
}

/* The set, with one group's members taken from a mask on the wire. */
unsigned speeds_replace(unsigned speeds, SpeedGroup group, unsigned mask)
{
	for (unsigned i = 0; i < N_SPEEDS; i++)
		if (speed_table[i].group == group)
			speeds = mask & speed_table[i].bit ? speeds | 1 << i : speeds & ~(1 << i);
	return speeds;
}
