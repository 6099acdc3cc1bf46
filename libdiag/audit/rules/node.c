/* node.ports: one host's adapters. The other node.* rules are in hardware.c. */
#include <fnmatch.h>

#include <libdiag/audit/fleet.h>
#include <libdiag/base/hostlist.h>

#define MISSING_ADVICE "an adapter is missing, or is set to Ethernet; see lspci and dmesg"
#define IDLE_ADVICE                                                                                \
	"check the cable and the switch's port; if the port is not meant to be used, give --ports with the number that are"

/* Without --ports nobody has said that there should be any, so the check just cannot tell. */
static void report_no_port(DiagAudit *audit)
{
	const DiagAuditOptions *options = audit->options;
	g_autoptr(GString) text = g_string_new("there is no InfiniBand port");
	DiagFinding *finding;

	if (options->devices)
		g_string_append(text, " that matches --device");
	if (options->n_ports)
		g_string_append_printf(text, ", expected %u", options->n_ports);
	finding = diag_audit_add(audit, NULL, "%s", text->str);
	finding->advice = g_strdup(MISSING_ADVICE);
	if (audit->untyped->len >= options->n_ports)
		finding->severity = DIAG_SEVERITY_UNKNOWN;
}

static GPtrArray *idle_ports(const DiagAudit *audit)
{
	GPtrArray *idle = g_ptr_array_new();

	for (guint i = 0; i < audit->ports->len; i++)
		if (diag_port_get(audit->ports->pdata[i], DIAG_FIELD_STATE) < DIAG_STATE_ACTIVE)
			g_ptr_array_add(idle, audit->ports->pdata[i]);
	return idle;
}

static void add_state(GString *text, const DiagPort *port)
{
	g_autofree char *label = diag_port_label(port);
	g_autofree char *state = diag_port_state_text(port);

	diag_text_add(text, ", ", "%s is %s", label,
		      diag_port_has(port, DIAG_FIELD_STATE) ? state : "unreadable");
}

static void report_too_few(DiagAudit *audit, guint n_active, guint wanted)
{
	g_autoptr(GPtrArray) idle = idle_ports(audit);
	g_autoptr(GString) states = g_string_new(NULL);
	guint n_unknown = audit->untyped->len;
	DiagFinding *finding;

	for (guint i = 0; i < idle->len; i++) {
		add_state(states, idle->pdata[i]);
		n_unknown += !diag_port_has(idle->pdata[i], DIAG_FIELD_STATE);
	}
	if (audit->ports->len < wanted)
		diag_text_add(states, ", ", "%u missing", wanted - audit->ports->len);
	finding = diag_audit_add(audit, NULL, "%u of %u InfiniBand ports Active: %s", n_active,
				 wanted, states->str);
	g_ptr_array_extend(finding->ports, idle, NULL, NULL);
	finding->advice = g_strdup(audit->ports->len < wanted ? MISSING_ADVICE : IDLE_ADVICE);
	/* A port whose state could not be read may be Active. */
	if (n_active + n_unknown >= wanted)
		finding->severity = DIAG_SEVERITY_UNKNOWN;
}

static gboolean fits_a_port(const DiagAudit *audit, const char *pattern)
{
	for (guint i = 0; i < audit->ports->len; i++)
		if (!fnmatch(pattern,
			     diag_port_node(audit->ports->pdata[i])->texts[DIAG_TEXT_DEVICE], 0))
			return TRUE;
	return FALSE;
}

/* Globs may be alternatives, and so may names where --ports gives a count. */
static void report_absent_devices(DiagAudit *audit)
{
	for (const char *const *pattern = audit->options->devices; pattern && *pattern; pattern++) {
		DiagFinding *finding;

		if (strpbrk(*pattern, "*?[") || fits_a_port(audit, *pattern))
			continue;
		finding = diag_audit_add(audit, NULL, "there is no InfiniBand port that matches %s",
					 *pattern);
		finding->advice = g_strdup(MISSING_ADVICE);
		finding->severity = DIAG_SEVERITY_UNKNOWN;
	}
}

static gboolean check_host(DiagAudit *audit)
{
	guint wanted = audit->options->n_ports ?: audit->ports->len;
	guint n_active = diag_audit_count_active(audit);

	if (!audit->ports->len)
		report_no_port(audit);
	else if (n_active < wanted)
		report_too_few(audit, n_active, wanted);
	if (audit->ports->len && !audit->options->n_ports)
		report_absent_devices(audit);
	return TRUE;
}

/* pdsh prints nothing for a host that it cannot reach, but on standard error. */
static void report_silent_hosts(DiagAudit *audit)
{
	g_autofree char *list = diag_hostlist_fold(audit->hosts->absent);
	DiagFinding *finding = diag_audit_add(audit, NULL, "%s gave no answer", list);

	finding->advice = g_strdup("check that each is up, and has its adapters and their driver");
	finding->severity = DIAG_SEVERITY_UNKNOWN;
}

static gboolean check_ports(DiagAudit *audit)
{
	if (audit->hosts && audit->hosts->absent->len)
		report_silent_hosts(audit);
	if (!audit->hosts || audit->hosts->adapter_ports->len)
		diag_audit_each_host(audit, check_host);
	return TRUE;
}

/* clang-format off */
const DiagRuleRow diag_node_rules[] = {
	{ { "node.ports", DIAG_SEVERITY_CRITICAL, "--local: an InfiniBand port is not Active; with --ports, too few are Active" },
	  .check_fabric = check_ports, .applies = diag_applies_on_host },
	{ { 0 } },
};
/* clang-format on */
