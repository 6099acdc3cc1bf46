/* The cable inventory: a row of CSV for each link end, in the order of the nodes. */
#include <math.h>

#include <src/common/csv.h>
#include <src/ibcables/survey.h>

#define HEADER                                                                                     \
	"name,guid,port,label,peer_name,peer_guid,peer_port,peer_label,rate,kind,vendor,part,"     \
	"serial,length_m,celsius,min_rx_dbm,min_tx_dbm,raw_ber,effective_ber,symbol_ber,"          \
	"link_downs,health\n"

/* Writes the four cells that name a port. They are empty for NULL. */
static void write_port(FILE *file, const DiagPort *port)
{
	guint64 guid = port ? diag_node_guid(diag_port_node(port)) ?: diag_port_guid(port) : 0;
	g_autofree char *hex = guid ? g_strdup_printf(DIAG_GUID_FORMAT, guid) : NULL;
	gboolean numbered = port && diag_port_number_is_known(port);

	csv_text(file, port ? diag_node_name(diag_port_node(port)) : NULL, ',');
	csv_text(file, hex, ',');
	csv_number(file, numbered ? (double)diag_port_number(port) : NAN, ',');
	csv_text(file, port ? diag_port_panel(port) : NULL, ',');
}

static void write_end(FILE *file, const DiagCableEnd *end)
{
	const DiagModule *module = &end->module;
	DiagRate rate = diag_link_rate(end->port);
	g_autofree char *rate_name = rate.speed ? diag_rate_name(rate) : NULL;

	write_port(file, end->port);
	write_port(file, diag_port_peer(end->port));
	csv_text(file, rate_name, ',');
	csv_text(file, diag_module_kind_name(module->kind), ',');
	csv_text(file, module->vendor, ',');
	csv_text(file, module->part, ',');
	csv_text(file, module->serial, ',');
	csv_number(file, module->length_m > 0 ? module->length_m : NAN, ',');
	csv_number(file, lowest_value(end, DIAG_GAUGE_CELSIUS), ',');
	csv_number(file, lowest_value(end, DIAG_GAUGE_RX_DBM), ',');
	csv_number(file, lowest_value(end, DIAG_GAUGE_TX_DBM), ',');
	for (DiagBerKind kind = 0; kind < DIAG_N_BERS; kind++)
		csv_number(file, end->signal.ber[kind], ',');
	csv_number(file, end->signal.link_downs, ',');
	csv_text(file, health_name(health_of(end)), '\n');
}

void write_inventory(FILE *file, gconstpointer data)
{
	const Survey *survey = data;

	fputs(HEADER, file);
	for (guint i = 0; i < survey->ports->len; i++)
		write_end(file, &survey->ends[i]);
}
