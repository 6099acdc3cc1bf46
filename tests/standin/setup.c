/* Applies the port set-up file, whose lines are NODE[/PORT] KEY=VALUE... */
#include "model.h"

static void parse_rates(Rates *rates, const char *value)
{
	if (!rates_parse(rates, value))
		die("port set-up: '%s' is not a list of widths and speeds", value);
}

static void set_supported(Port *port, const char *value)
{
	parse_rates(&port->supported, value);
	parse_rates(&port->enabled, value);
}

static void set_enabled(Port *port, const char *value)
{
	parse_rates(&port->enabled, value);
}

static void set_cable(Port *port, const char *value)
{
	if (!strcmp(value, "none"))
		port->cable = (Rates){ 0 };
	else
		parse_rates(&port->cable, value);
}

static void set_active(Port *port, const char *value)
{
	parse_rates(&port->active, value);
	if (port->peer)
		port_peer(port)->active = port->active;
}

static void set_state(Port *port, const char *value)
{
	if (!strcmp(value, "disabled")) {
		port->phys = PHYS_DISABLED;
		return;
	}
	if (strcmp(value, "init") != 0 && strcmp(value, "armed") != 0)
		die("port set-up: the state '%s' is not disabled, init or armed", value);
	port->state = strcmp(value, "init") ? STATE_ARMED : STATE_INIT;
	port->state_planted = true;
	if (port->peer) {
		port_peer(port)->state = port->state;
		port_peer(port)->state_planted = true;
	}
}

static void set_mkey(Port *port, const char *value)
{
	put_be(end_port(port)->info + INFO_MKEY, 8, parse_number(value));
}

static void set_protect(Port *port, const char *value)
{
	field_put(end_port(port)->info, PROTECT_BITS, parse_number(value));
}

static void set_fec(Port *port, const char *value)
{
	port->fec = parse_number(value) + 1;
}

static void set_patch(Port *port, const char *value)
{
	if (g_strlcpy(port->patch, value, sizeof(port->patch)) >= sizeof(port->patch))
		die("port set-up: the patch '%s' is too long", value);
}

/* clang-format off */
static const struct {
	const char *name;
	void (*set)(Port *port, const char *value);
} keys[] = {
	{ "supported", set_supported },
	{ "enabled",   set_enabled },
	{ "cable",     set_cable },
	{ "active",    set_active },
	{ "state",     set_state },
	{ "mkey",      set_mkey },
	{ "protect",   set_protect },
	{ "fec",       set_fec },
	{ "patch",     set_patch },
};
/* clang-format on */

static void apply_word(Port *port, const char *word)
{
	g_autofree char *key = g_strdup(word);
	const char *value = split_word(key);

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		if (!strcmp(key, keys[i].name)) {
			keys[i].set(port, value);
			return;
		}
	}
	if (!phy_setup(port, key, value))
		die("port set-up: unknown key '%s'", key);
}

static void apply_line(const char *line)
{
	g_auto(GStrv) words = NULL;
	bool found = false;
	int number;

	if (!g_shell_parse_argv(line, NULL, &words, NULL))
		die("port set-up: cannot read '%s'", line);
	number = split_port_name(words[0]);
	for (Port *port = fabric.ports; port < fabric.ports + fabric.header->n_ports; port++) {
		if ((number >= 0 && port->number != number) ||
		    !node_matches(port_node(port), words[0]))
			continue;
		found = true;
		for (char **word = words + 1; *word; word++)
			apply_word(port, *word);
	}
	if (!found)
		die("port set-up: no port fits '%s'", line);
}

/* A switch's capability masks are on port 0, and cover all its ports. */
static void finish_port(Port *port)
{
	Port *end = end_port(port);

	port->configured = port->enabled = rates_common(port->enabled, port->supported);
	end->supported.speeds |= port->supported.speeds;
	end->supported.widths |= port->supported.widths;
}

void setup_apply(void)
{
	g_auto(GStrv) lines = read_lines("ports");

	for (char **line = lines; *line; line++)
		if (*g_strstrip(*line) && **line != '#')
			apply_line(*line);
	for (unsigned i = 0; i < fabric.header->n_ports; i++)
		finish_port(&fabric.ports[i]);
	for (unsigned i = 0; i < fabric.header->n_ports; i++)
		link_power_on(&fabric.ports[i]);
}
