/* The link.* rules about what state a link is in, and whether its ends agree. */
#include <libdiag/audit/rules.h>

static gboolean rates_differ(DiagRate a, DiagRate b)
{
	return diag_rate_is_below(a, b) || diag_rate_is_below(b, a);
}

static gboolean compare_ends(const DiagPort *port, GString *faults)
{
	DiagRate near = diag_port_rate(port), far = diag_port_rate(port->peer);
	guint near_mtu = diag_port_get(port, DIAG_FIELD_NEIGHBOR_MTU);
	guint far_mtu = diag_port_get(port->peer, DIAG_FIELD_NEIGHBOR_MTU);

	if (rates_differ(near, far)) {
		g_autofree char *a = diag_rate_name(near);
		g_autofree char *b = diag_rate_name(far);

		diag_text_add(faults, "; ", "one end runs at %s, and the other at %s", a, b);
	}
	/* It is the subnet manager that sets the MTU, on the way to Active. */
	if (near_mtu && far_mtu && near_mtu != far_mtu &&
	    diag_port_get(port, DIAG_FIELD_STATE) >= DIAG_STATE_ARMED) {
		g_autofree char *a = diag_field_text(DIAG_FIELD_NEIGHBOR_MTU, near_mtu);
		g_autofree char *b = diag_field_text(DIAG_FIELD_NEIGHBOR_MTU, far_mtu);

		diag_text_add(faults, "; ", "one end has MTU %s, and the other %s", a, b);
	}
	return near.gbps > 0 && far.gbps > 0;
}

static gboolean check_end(const DiagPort *port, GString *faults)
{
	const DiagRecord *masks = diag_port_link_records(port).masks;
	DiagRate rate = diag_port_rate(port);
	int speed_bit = rate.speed ? diag_speed_row(rate.speed)->mask2_bit : -1;
	gboolean lacks_speed = speed_bit >= 0 && diag_has_mask2_bit(masks, speed_bit) == DIAG_NO;
	gboolean lacks_width = rate.width == DIAG_WIDTH_2X &&
			       diag_has_mask2_bit(masks, DIAG_CAP2_WIDTH_2X) == DIAG_NO;

	if (rate.undefined_value || lacks_speed || lacks_width) {
		g_autofree char *label = diag_port_label(port);
		g_autofree char *name = diag_rate_name(rate);

		diag_text_add(faults, "; ", "%s reports %s%s", label, name,
			      rate.undefined_value ? "" : ", but lacks the capability bit for it");
	}
	return rate.undefined_value || (rate.speed && diag_record_has(masks, DIAG_FIELD_CAP_MASK));
}

static gboolean check_inconsistent(DiagAudit *audit, const DiagPort *port)
{
	g_autoptr(GString) faults = g_string_new(NULL);
	gboolean judged = check_end(port, faults);

	if (port->peer) {
		judged |= check_end(port->peer, faults);
		judged |= compare_ends(port, faults);
	}
	if (faults->len)
		diag_finding_advise(
			diag_audit_add(audit, port, "%s", faults->str), port,
			"retrain it: ibportstate {} reset --wait; if that does not help, check the firmware of both ends");
	return judged;
}

static guint lowest_state(const DiagPort *port)
{
	guint near = diag_port_get(port, DIAG_FIELD_STATE);
	guint far = port->peer ? diag_port_get(port->peer, DIAG_FIELD_STATE) : 0;

	return near && far ? MIN(near, far) : MAX(near, far);
}

/* Only a virtual function can be without a GUID. Its physical state is that of the real port. */
static gboolean lacks_guid(const DiagPort *port)
{
	return port->node->texts[DIAG_TEXT_DEVICE] && !port->guid && !port->node->guid;
}

static const char *waiting_advice(const DiagPort *port, guint state)
{
	if (lacks_guid(port))
		return "a virtual function needs node and port GUIDs from its host (ip link set DEVICE vf N node_guid, and port_guid), and a subnet manager with virtualization enabled";
	if (state == DIAG_STATE_DOWN)
		return "retrain it: ibportstate {} reset --wait";
	return "no subnet manager has activated it; check that one runs, and read its log";
}

static gboolean check_waiting(DiagAudit *audit, const DiagPort *port)
{
	guint state = lowest_state(port);
	g_autofree char *name = NULL;
	DiagFinding *finding;

	if (!state || state >= DIAG_STATE_ACTIVE)
		return state != 0;
	name = diag_field_text(DIAG_FIELD_STATE, state);
	finding = diag_audit_add(audit, port, "the link is up, but its state is %s%s", name,
				 lacks_guid(port) ? ", and it has no GUID" : "");
	/* sm.master counts the links that wait. */
	diag_finding_merging(finding)->clause = g_strdup("");
	diag_finding_advise(finding, port, waiting_advice(port, state));
	return TRUE;
}

/* Why a port that has no link is not just an empty one; NULL if nothing shows that. */
static const char *sign_of_cable(const DiagAudit *audit, const DiagPort *port)
{
	guint phys_state = diag_port_get(port, DIAG_FIELD_PHYS_STATE);

	if (phys_state == DIAG_PHYS_TRAINING || phys_state == DIAG_PHYS_ERROR_RECOVERY)
		return "it detects a port at the far end, but the link does not come up";
	/* In the node check, node.ports says how many must be up. */
	if (phys_state != DIAG_PHYS_POLLING || diag_port_is_external(port) ||
	    audit->options->local || audit->fabric->swept)
		return NULL;
	if (diag_lid_is_assigned(diag_port_get(port, DIAG_FIELD_LID)))
		return "it has a LID, so it has been up before";
	return audit->links->len || port != audit->ports->pdata[0] ? NULL : "no port has a link";
}

static gboolean check_linkless(DiagAudit *audit, const DiagPort *port)
{
	const char *sign = port->peer || diag_port_is_up(port) ? NULL : sign_of_cable(audit, port);
	g_autofree char *state = sign ? diag_port_state_text(port) : NULL;
	DiagFinding *finding;

	if (!sign)
		return FALSE;
	finding = diag_audit_add(audit, port, "its physical state is %s; %s", state, sign);
	diag_finding_merging(finding)->cause = DIAG_CAUSE_ABSENT;
	diag_finding_advise(
		finding, port,
		diag_port_get(port, DIAG_FIELD_PHYS_STATE) == DIAG_PHYS_POLLING ?
			"check its cable, and that the switch port is powered and enabled" :
			"unless the far end is just starting, reseat or replace the cable, and check that both ends enable a common speed: ibinfo {}");
	return TRUE;
}

static gboolean check_not_active(DiagAudit *audit)
{
	gboolean judged = FALSE;

	for (guint i = 0; i < audit->links->len; i++)
		judged |= check_waiting(audit, audit->links->pdata[i]);
	for (guint i = 0; i < audit->ports->len; i++)
		judged |= check_linkless(audit, audit->ports->pdata[i]);
	return judged;
}

/* An entry counts only if the port has stayed off since, as far as the files show. */
static const DiagJournalEntry *standing_entry(const DiagAudit *audit, const DiagPort *port)
{
	const DiagJournalEntry *entry = diag_journal_find(audit->options->journal, port);
	const DiagPort *was = diag_audit_in_baseline(audit, port);

	if (!entry || !entry->time)
		return entry;
	if (audit->fabric->time && audit->fabric->time < entry->time)
		return NULL;
	return was && diag_port_is_up(was) && was->node->fabric->time > entry->time ? NULL : entry;
}

/* A disabled link explains the errors at its far end, and why that host lacks an adapter. */
static void explain_far_end(const DiagAudit *audit, DiagFinding *finding, const DiagPort *was)
{
	const DiagNode *node = diag_fabric_lookup(audit->fabric, was->node->guid);
	DiagSubject far = diag_subject_link(node ? diag_node_port(node, was->number) : NULL);

	diag_finding_explains(finding, DIAG_CAUSE_SIGNAL, far);
	diag_finding_explains(finding, DIAG_CAUSE_ABSENT, far);
	diag_finding_explains(finding, DIAG_CAUSE_ABSENT,
			      diag_subject_host(audit->fabric, diag_node_host(was->node)));
}

static void report_disabled(DiagAudit *audit, const DiagPort *port)
{
	const DiagJournalEntry *entry = standing_entry(audit, port);
	g_autofree char *label = diag_port_label(port);
	g_autofree char *why = entry ? diag_journal_entry_text(entry) : NULL;
	g_autofree char *peer =
		entry && entry->port->peer ? diag_port_label(entry->port->peer) : NULL;
	gboolean has_reason = entry && entry->reason && *entry->reason;
	DiagFinding *finding;

	if (peer)
		finding = diag_audit_add(audit, port, "the port, which led to %s, was disabled %s",
					 peer, why);
	else
		finding = diag_audit_add(audit, port, "the port %s%s",
					 why ? "was disabled " : "is disabled", why ?: "");
	diag_finding_merging(finding)->clause =
		g_strdup_printf("%s %s%s", label, why ? "was disabled " : "is disabled", why ?: "");
	if (entry)
		finding->severity = DIAG_SEVERITY_INFO;
	/* Only a reason excuses what other rules find, such as the loss of the link. */
	if (has_reason)
		diag_finding_merging(finding)->rank = DIAG_RANK_INTENT;
	if (peer)
		explain_far_end(audit, finding, entry->port->peer);
	diag_finding_explains(finding, DIAG_CAUSE_SIGNAL, diag_subject_link(port));
	diag_finding_advise(
		finding, port,
		has_reason ?
			"it was disabled on purpose; leave it that way until the reason has been dealt with" :
			"unless this is intended, enable it: ibportstate {} enable --wait");
}

static gboolean check_disabled(DiagAudit *audit)
{
	gboolean judged = FALSE,
		 shows = audit->links->len && diag_fabric_shows_disabled(audit->fabric);
	g_autoptr(GPtrArray) ports = diag_audit_possible_causes(audit);

	for (guint i = 0; i < ports->len; i++) {
		const DiagPort *port = ports->pdata[i];

		/* Empty ports alone are no evidence of health. */
		judged |= diag_port_is_disabled(port) ||
			  (shows && diag_port_has(port, DIAG_FIELD_PHYS_STATE));
		if (diag_port_is_disabled(port))
			report_disabled(audit, port);
	}
	return judged;
}

static gboolean check_loop(DiagAudit *audit, const DiagPort *port)
{
	if (port->peer && port->peer->node == port->node && port->node->type == DIAG_NODE_SWITCH)
		diag_finding_advise(
			diag_audit_add(audit, port, "a cable joins the switch to itself"), NULL,
			"it carries no traffic; unplug it, unless it is there for a test");
	return port->peer != NULL;
}

/* clang-format off */
const DiagRuleRow diag_link_state_rules[] = {
	{ { "link.inconsistent", DIAG_SEVERITY_WARNING, "the ends of a link report different rates or MTUs, or one reports a rate that it cannot have" },
	  .check_link = check_inconsistent, .applies = diag_applies_on_fabric },
	{ { "link.not-active", DIAG_SEVERITY_WARNING, "a link is not Active, or a port that has a cable gets no link" },
	  .check_fabric = check_not_active,
	  .cause = DIAG_CAUSE_INACTIVE },
	{ { "link.disabled", DIAG_SEVERITY_WARNING, "a port is Disabled; info if the journal says why" },
	  .check_fabric = check_disabled,
	  .cause = DIAG_CAUSE_ABSENT },
	{ { "link.loop", DIAG_SEVERITY_INFO, "a cable joins a switch to itself" },
	  .check_link = check_loop, .applies = diag_applies_on_fabric },
	{ { 0 } },
};
/* clang-format on */
