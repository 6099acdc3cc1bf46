/* The keys of the port set-up that NVIDIA's registers and GeneralInfo show. */
#include "model.h"

/* The value's place in a list such as "good marginal sick". */
static unsigned choose(const char *value, const char *choices)
{
	g_auto(GStrv) words = g_strsplit(choices, " ", -1);

	for (unsigned i = 0; words[i]; i++)
		if (!strcmp(value, words[i]))
			return i;
	die("port set-up: '%s' is none of: %s", value, choices);
}

/* The last value holds for the lanes after it. */
static void parse_light(Light *light, const char *value)
{
	g_auto(GStrv) words = g_strsplit(value, ",", -1);
	unsigned count = g_strv_length(words);

	if (!count || count > G_N_ELEMENTS(light->dbm))
		die("port set-up: '%s' is not one to four values in dBm", value);
	for (unsigned lane = 0; lane < G_N_ELEMENTS(light->dbm); lane++)
		light->dbm[lane] = g_ascii_strtod(words[MIN(lane, count - 1)], NULL);
	light->set = true;
}

static void parse_version(uint32_t *version, const char *value)
{
	g_auto(GStrv) parts = g_strsplit(value, ".", -1);

	if (g_strv_length(parts) != 3)
		die("port set-up: '%s' is no version like 31.2012.1068", value);
	for (unsigned i = 0; i < 3; i++)
		version[i] = g_ascii_strtoull(parts[i], NULL, 10);
}

bool phy_setup(Port *port, const char *key, const char *value)
{
	Phy *phy = &port->phy;

	if (!strcmp(key, "signal"))
		phy->signal = choose(value, "good marginal strained sick");
	else if (!strcmp(key, "module"))
		phy->module = choose(value, "optical copper none");
	else if (!strcmp(key, "registers"))
		phy->registers = choose(value, "all old none");
	else if (!strcmp(key, "rx"))
		parse_light(&phy->rx, value);
	else if (!strcmp(key, "tx"))
		parse_light(&phy->tx, value);
	else if (!strcmp(key, "downs"))
		phy->downs = parse_number(value);
	else if (!strcmp(key, "last-down"))
		phy->last_down = parse_number(value);
	else if (!strcmp(key, "celsius"))
		phy->celsius = parse_number(value);
	else if (!strcmp(key, "serial"))
		g_strlcpy(phy->serial, value, sizeof(phy->serial));
	else if (!strcmp(key, "chip-celsius"))
		end_port(port)->phy.chip_celsius = parse_number(value);
	else if (!strcmp(key, "firmware"))
		parse_version(end_port(port)->phy.firmware, value);
	else
		return false;
	return true;
}
