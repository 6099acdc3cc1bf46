#include <libdiag/audit/advice.h>
#include <libdiag/fabric/private.h>
#include <libdiag/fabric/sources.h>
#include <libdiag/import/import.h>

#define FOR_OUTPUT "ask the customer for the output of "
#define TO_RUN "ask the customer to run "

/* clang-format off */
/*
 * From our commands to those of infiniband-diags, in this order. "{at}" names a port to them, and
 * "{end}" its node. Commands that work on the file itself, such as ibpath, stay.
 */
static const struct {
	const char *ours, *theirs;
} commands[] = {
	{ "ibportstate {}",              TO_RUN "ibportstate {at}" },
	{ " speed all",                  " speed 15 espeed 31" },
	{ " width all",                  " width 255" },
	{ " --wait",                     "" },
	{ "ibinfo {node}",               FOR_OUTPUT "iblinkinfo {end}" },
	{ "ibinfo {}",                   FOR_OUTPUT "ibportstate {at} query" },
	{ "ibinfo lists them",           "ibstat lists them" },
	{ "ibcounters {} --clear",       TO_RUN "perfquery -R {at}" },
	{ "ibcounters {} --interval 10", FOR_OUTPUT "perfquery {at}, twice and a minute apart" },
	{ "ibcounters --interval 10",    "the customer's ibqueryerrors" },
	{ "collect the data again",      "ask the customer to collect the data again" },
};
/* clang-format on */

/* Whoever made a snapshot has our tools. */
static gboolean is_from_other_tools(const DiagFabric *fabric)
{
	const DiagSourceNote *note;

	for (guint i = 0; (note = diag_fabric_source_note(fabric, i)); i++)
		if (note->use == DIAG_SOURCE_READ)
			return !strstr(note->text, diag_snapshot_importer.name);
	return FALSE;
}

/* "mlx5_0" of an adapter that its own host listed, if a shell takes it as it is. Otherwise NULL. */
static const char *local_device(const DiagNode *node)
{
	const char *name = node->texts[DIAG_TEXT_DEVICE];
	const char *device = name && strchr(name, ' ') ? strrchr(name, ' ') + 1 : name;

	return device && !device[strspn(device, G_CSET_a_2_z G_CSET_DIGITS "_")] ? device : NULL;
}

/* perfquery takes no directed route, so a local port is named that way only without a LID. */
static char *address_of(const DiagPort *port)
{
	const char *device = local_device(port->node);
	guint lid = diag_port_get(port, DIAG_FIELD_LID);
	gboolean has_lid =
		diag_lid_is_assigned(lid) && !diag_port_is_down(diag_port_end_port(port));
	guint64 guid = diag_port_guid(port);

	if (device && has_lid)
		return g_strdup_printf("-C %s -P %u %u", device, port->number, lid);
	if (device)
		return g_strdup_printf("-C %s -P %u -D 0", device, port->number);
	if (!guid && port->node->type == DIAG_NODE_SWITCH)
		guid = port->node->guid;
	if (guid)
		return g_strdup_printf("-G " DIAG_GUID_FORMAT, guid);
	return has_lid ? g_strdup_printf("%u", lid) : g_strdup("LID");
}

static void put_in_their_words(GString *text, const DiagPort *port)
{
	g_autofree char *end = port ? address_of(port) : NULL;
	g_autofree char *at = NULL;

	for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
		g_string_replace(text, commands[i].ours, commands[i].theirs, 0);
	if (!port)
		return;
	at = port->unnumbered ? g_strconcat(end, " PORT", NULL) :
				g_strdup_printf("%s %u", end, port->number);
	/* iblinkinfo takes no LID, and without a switch it lists them all. */
	if (!g_str_has_prefix(end, "-G"))
		g_string_replace(text, " {end}", "", 0);
	g_string_replace(text, "{end}", end, 0);
	g_string_replace(text, "{at}", at, 0);
}

char *diag_advice_text(const DiagFabric *fabric, const DiagPort *port, const char *advice)
{
	g_autofree char *operands = port ? diag_port_operands(port) : NULL;
	GString *text = g_string_new(advice);

	if (is_from_other_tools(fabric))
		put_in_their_words(text, port);
	if (port && strstr(text->str, "{node}")) {
		*strrchr(operands, ' ') = '\0';
		g_string_replace(text, "{node}", operands, 1);
	} else if (port) {
		g_string_replace(text, "{}", operands, 1);
	}
	/* A ticket's "mlx5_0" is not the reader's. */
	if (port && port->node->texts[DIAG_TEXT_DEVICE] && !port->node->fabric->of_this_host &&
	    strchr(advice, '{'))
		g_string_prepend(text, "on that host, ");
	return g_string_free(text, FALSE);
}
