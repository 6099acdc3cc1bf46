/* The phy.* and cable.* rules: what phy/verdict.h finds at each link end. */
#include <math.h>

#include <libdiag/audit/rules.h>

/*
 * Totals can hide a fault that began today, and keep one that was mended. So the time since the
 * baseline is judged if it shows a fault, or is long enough to rule one out.
 */
static DiagCableEnd judge(const DiagAudit *audit, const DiagPort *port)
{
	const DiagFabric *baseline = audit->options->baseline;
	const DiagPort *then = baseline ? diag_port_in(port, baseline) : NULL;
	DiagBerLimits limits = audit->thresholds.bers;
	DiagCableEnd total = diag_cable_end(port, diag_port_signal(port), limits), recent;
	DiagSignal earlier;

	if (!then)
		return total;
	earlier = diag_port_signal(then);
	recent = diag_cable_end(port, diag_signal_since(&total.signal, &earlier, 0), limits);
	return recent.faults >> DIAG_FAULT_SYMBOL_ERRORS & 1 ||
			       diag_signal_bound(&recent.signal) <= limits.of[DIAG_BER_SYMBOL] ?
		       recent :
		       total;
}

static gboolean has_limits(const DiagCableEnd *end, DiagGaugeKind kind)
{
	return end->module.gauges[kind].count && !isnan(end->module.gauges[kind].low);
}

static gboolean has_data(const DiagCableEnd *end, DiagFault fault)
{
	if (fault == DIAG_FAULT_TEMPERATURE)
		return has_limits(end, DIAG_GAUGE_CELSIUS);
	if (diag_port_is_down(end->port))
		return FALSE;
	if (fault == DIAG_FAULT_LIGHT)
		return has_limits(end, DIAG_GAUGE_RX_DBM) || has_limits(end, DIAG_GAUGE_TX_DBM);
	if (fault == DIAG_FAULT_MARGIN)
		return !isnan(end->signal.ber[DIAG_BER_RAW]) || end->signal.n_bins;
	return !isnan(end->signal.ber[DIAG_BER_SYMBOL]);
}

/* Whoever goes to the rack needs the serial number, and the light tells dirt from a bad module. */
static char *evidence(const DiagCableEnd *end, DiagFault fault)
{
	const DiagModule *module = &end->module;
	int lane = diag_module_weakest_lane(module, DIAG_GAUGE_RX_DBM);
	g_autoptr(GString) text = g_string_new(NULL);

	if (*module->part)
		diag_text_add(text, ", ", "part %s", module->part);
	if (*module->serial)
		diag_text_add(text, ", ", "serial %s", module->serial);
	if (lane >= 0 && fault < DIAG_FAULT_LIGHT)
		diag_text_add(text, ", ", "weakest light %.1f dBm",
			      module->gauges[DIAG_GAUGE_RX_DBM].values[lane]);
	return text->len ? g_strdup_printf(" [%s]", text->str) : g_strdup("");
}

static void report(DiagAudit *audit, const DiagCableEnd *end, DiagFault fault)
{
	const DiagPort *port = end->port;
	DiagCableEnd far = port->peer ? judge(audit, port->peer) : *end;
	g_autofree char *text = diag_fault_text(end, fault);
	g_autofree char *proof = evidence(end, fault);
	g_autofree char *blame = diag_fault_blame(end, port->peer ? &far : NULL, fault);
	g_autofree char *label = diag_port_label(port);
	/* Without a peer, the message opens with this port already. */
	const char *said = text + (port->peer ? 0 : strlen(label) + 1);
	DiagFinding *finding = diag_audit_add(audit, diag_subject_link(port), "%s%s", said, proof);

	diag_finding_merging(finding)->clause = g_strdup(said);
	finding->advice = g_steal_pointer(&blame);
}

/* Both ports of a twin cage report one module. */
static gboolean is_first_of_module(GHashTable *seen, const DiagCableEnd *end)
{
	return !*end->module.serial ||
	       g_hash_table_add(
		       seen, g_strdup_printf("%u %s", end->port->node->index, end->module.serial));
}

static gboolean check_ends(DiagAudit *audit, DiagFault fault)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	gboolean judged = FALSE;

	for (guint i = 0; i < audit->ports->len; i++) {
		DiagCableEnd end;

		if (diag_port_registers_state(audit->ports->pdata[i]) != DIAG_RECORD_READ)
			continue;
		end = judge(audit, audit->ports->pdata[i]);
		if (!has_data(&end, fault))
			continue;
		judged = TRUE;
		if (end.faults >> fault & 1 &&
		    (fault != DIAG_FAULT_TEMPERATURE || is_first_of_module(seen, &end)))
			report(audit, &end, fault);
	}
	return judged;
}

static gboolean check_symbol_ber(DiagAudit *audit)
{
	return check_ends(audit, DIAG_FAULT_SYMBOL_ERRORS);
}

static gboolean check_margin(DiagAudit *audit)
{
	return check_ends(audit, DIAG_FAULT_MARGIN);
}

static gboolean check_light(DiagAudit *audit)
{
	return check_ends(audit, DIAG_FAULT_LIGHT);
}

static gboolean check_temperature(DiagAudit *audit)
{
	return check_ends(audit, DIAG_FAULT_TEMPERATURE);
}

void diag_audit_count_unsupported(DiagAudit *audit)
{
	g_autofree char *scope = NULL;
	g_autofree char *ends = NULL;
	guint count = 0;

	for (guint i = 0; i < audit->ports->len; i++) {
		const DiagPort *port = audit->ports->pdata[i];

		count += diag_port_registers_state(port) == DIAG_RECORD_UNSUPPORTED &&
			 diag_port_is_up(port) && diag_link_is_cabled(port);
	}
	if (!count)
		return;
	ends = diag_text_count(count, "link end");
	scope = audit->report->scope;
	audit->report->scope =
		g_strdup_printf("%s (bit errors and optics are not supported at %s)", scope, ends);
}

#define BERS (DIAG_GROUP_SIGNAL | DIAG_GROUP_MODULE)

/* clang-format off */
const DiagRuleRow diag_phy_rules[] = {
	{ { "phy.symbol-ber", DIAG_SEVERITY_CRITICAL, "a port has three symbol errors or more, at a bit error rate above 1e-14" },
	  .check_fabric = check_symbol_ber, .applies = diag_applies_on_fabric, .groups = BERS,
	  .cause = DIAG_CAUSE_SIGNAL, .rank = DIAG_RANK_CAUSE },
	{ { "phy.margin", DIAG_SEVERITY_WARNING, "a port is close to symbol errors: effective BER 1e-12, raw BER 1e-5, or the last two FEC bins in use" },
	  .check_fabric = check_margin, .applies = diag_applies_on_fabric, .groups = BERS | DIAG_GROUP_HISTOGRAM,
	  .cause = DIAG_CAUSE_SIGNAL },
	{ { "cable.light", DIAG_SEVERITY_WARNING, "a lane sends or receives light outside its module's own limits" },
	  .check_fabric = check_light, .applies = diag_applies_on_fabric, .groups = DIAG_GROUP_MODULE,
	  .cause = DIAG_CAUSE_SIGNAL, .rank = DIAG_RANK_CAUSE },
	{ { "cable.temperature", DIAG_SEVERITY_WARNING, "a module's temperature is outside its own limits" },
	  .check_fabric = check_temperature, .applies = diag_applies_on_fabric, .groups = DIAG_GROUP_MODULE,
	  .cause = DIAG_CAUSE_SIGNAL },
	{ { 0 } },
};
/* clang-format on */
