#include <libdiag/fabric/private.h>

static gboolean is_known(DiagRate rate)
{
	return rate.gbps > 0 || rate.width || rate.speed || rate.undefined_value;
}

DiagRate diag_link_rate(const DiagPort *port)
{
	DiagRate near = diag_port_rate(port), far;

	if (!port->peer || diag_port_is_down(port))
		return near;
	far = diag_port_rate(port->peer);
	if (!is_known(near) || !is_known(far))
		return is_known(near) ? near : far;
	if (near.undefined_value || far.undefined_value)
		return near.undefined_value ? near : far;
	if (near.could_also_be && (far.speed == near.speed || near.could_also_be & 1U << far.speed))
		return far.width == near.width ? far : near;
	if (far.could_also_be & 1U << near.speed || far.gbps <= 0)
		return near;
	return near.gbps <= 0 || far.gbps < near.gbps ? far : near;
}

gboolean diag_link_is_cabled(const DiagPort *port)
{
	const DiagNode *far = port->peer ? port->peer->node : NULL;

	return !diag_node_is_aggregation(port->node) &&
	       !(far &&
		 (diag_node_is_aggregation(far) || diag_nodes_share_chassis(port->node, far)));
}

/* The halves are an odd port and the next, on a switch in split mode. One of them may be empty. */
static gboolean is_half(const DiagPort *port)
{
	const DiagPort *other =
		diag_node_port(port->node, port->number + (port->number % 2 ? 1 : -1));
	guint n_ports = diag_port_get(port, DIAG_FIELD_NUM_PORTS);
	gboolean split_mode = diag_panel_is_split_mode(n_ports);

	if (!diag_port_is_external(port))
		return FALSE;
	if (!other || !other->peer)
		return split_mode;
	return diag_link_rate(other).width == DIAG_WIDTH_2X && (split_mode || !n_ports);
}

gboolean diag_link_is_split(const DiagPort *port)
{
	return diag_link_rate(port).width == DIAG_WIDTH_2X &&
	       (is_half(port) || (port->peer && is_half(port->peer)));
}

DiagModes diag_modes_common(DiagModes a, DiagModes b)
{
	return (DiagModes){ a.widths & b.widths, a.speeds & b.speeds };
}

static gboolean modes_known(DiagModes modes)
{
	return modes.widths && modes.speeds;
}

static gboolean modes_include(DiagModes modes, DiagRate rate)
{
	return (modes.widths & 1U << rate.width) && (modes.speeds & 1U << rate.speed);
}

gboolean diag_rate_is_below(DiagRate rate, DiagRate other)
{
	DiagSpeed at_most = diag_modes_best((DiagModes){ 0, rate.could_also_be }).speed;

	return (rate.width && rate.width < other.width) ||
	       (rate.speed && MAX(rate.speed, at_most) < other.speed);
}

/* An end whose vendor attribute went unread may have FDR10 too. */
static DiagRate best_against(const DiagPort *port, const DiagPort *other)
{
	DiagLinkRecords records = diag_port_link_records(other);
	DiagModes modes = diag_port_supported(port);

	if (!records.lacks_vendor &&
	    !diag_record_has(records.vendor, DIAG_FIELD_VENDOR_SUPPORTED) &&
	    diag_record_state(records.vendor) != DIAG_RECORD_UNSUPPORTED)
		modes.speeds &= ~(1U << DIAG_SPEED_FDR10);
	return diag_modes_best(modes);
}

static const DiagPort *weaker_end(const DiagPort *port)
{
	DiagRate near = best_against(port, port->peer), far = best_against(port->peer, port);

	if (near.width == far.width && near.speed == far.speed)
		return NULL;
	if (near.speed != far.speed)
		return near.speed < far.speed ? port : port->peer;
	return near.width < far.width ? port : port->peer;
}

/* Without the masks, there may still be another tool's word that the link could do more. */
static DiagVerdict by_hearsay(const DiagPort *port, DiagVerdict verdict)
{
	const DiagRate *could_be = port->could_be ?: port->peer ? port->peer->could_be : NULL;

	if (!could_be || diag_link_is_plane(port))
		return verdict;
	verdict.enabled = diag_rate_make(could_be->width ?: verdict.active.width,
					 could_be->speed ?: verdict.active.speed);
	verdict.trained_low = verdict.enabled.width > verdict.active.width ||
			      verdict.enabled.speed > verdict.active.speed;
	return verdict;
}

DiagVerdict diag_link_verdict(const DiagPort *port)
{
	const DiagPort *ends[] = { port, port->peer };
	DiagVerdict verdict = { .active = diag_link_rate(port) };
	DiagModes supported[2], enabled[2];
	guint n_capped = 0;

	if (!port->peer || !verdict.active.width || !verdict.active.speed)
		return verdict;
	for (guint i = 0; i < 2; i++) {
		supported[i] = diag_port_supported(ends[i]);
		enabled[i] = diag_port_enabled(ends[i]);
		if (!modes_known(supported[i]) || !modes_known(enabled[i]))
			return by_hearsay(port, verdict);
	}
	verdict.supported = diag_modes_best(diag_modes_common(supported[0], supported[1]));
	verdict.enabled = diag_modes_best(diag_modes_common(enabled[0], enabled[1]));
	verdict.judged = verdict.supported.gbps > 0;
	verdict.plane = diag_link_is_plane(port);
	verdict.trained_low = !verdict.plane && diag_rate_is_below(verdict.active, verdict.enabled);
	for (guint i = 0; i < 2 && verdict.judged && !verdict.plane; i++)
		if (!modes_include(enabled[i], verdict.supported))
			verdict.capped_by[n_capped++] = ends[i];
	verdict.limited_by = verdict.plane ? NULL : weaker_end(port);
	return verdict;
}
