/* Checks a fabric, or a host's adapters, against the rules. */
#pragma once

#include <libdiag/api/audit-inputs.h>
#include <libdiag/api/counts.h>
#include <libdiag/api/link.h>

G_BEGIN_DECLS

/* In the order in which they decide an audit's status. */
typedef enum {
	DIAG_SEVERITY_OK, /* only as a status */
	DIAG_SEVERITY_INFO,
	DIAG_SEVERITY_WARNING,
	DIAG_SEVERITY_UNKNOWN,
	DIAG_SEVERITY_CRITICAL,
} DiagSeverity;

/* "critical". Static. */
const char *diag_severity_name(DiagSeverity severity);

typedef struct {
	const char *name; /* "link.trained-low" */
	DiagSeverity severity;
	const char *fires_when;
} DiagRule;

/* Each rule in turn; NULL past the last. Static. */
const DiagRule *diag_rule_nth(guint index);

typedef struct {
	const DiagRule *rule;
	DiagSeverity severity;
	char *message; /* starts with the ports or nodes concerned */
	char *brief;   /* a shorter message, or NULL */
	char *advice;
	GPtrArray *ports;   /* of DiagPort; of a link, a switch's end comes first */
	const char *excuse; /* if it is ignored: the comment in the list, which may be empty */
	GPtrArray *merged;  /* of DiagFinding: those of the same cause, which its message sums up */
} DiagFinding;

/* A zeroed struct gives the defaults. All that it points to stays the caller's. */
typedef struct {
	const char *const *only, *const *skip; /* patterns of rules, up to a NULL */
	const DiagIgnoreList *ignore;

	const DiagRate *expect; /* every cabled link must reach one of these */
	guint n_expect;
	const DiagJournal *journal; /* says why ports are disabled */
	const DiagFabric *baseline;
	const DiagPlan *plan;

	const DiagReading *earlier; /* counters are judged by their rise since then */
	const DiagThresholds *thresholds;

	gboolean deep; /* DIAG_GROUPS_DEEP are worth reading, even for rules that `only` does not
			  name */
	gboolean live; /* the fabric is not from a file, so it holds only the groups that were read
			*/

	/* The node check: the fabric is diag_source_adapters(). */
	gboolean local;
	guint n_ports;		    /* how many must be Active; 0 for all */
	const char *const *devices; /* patterns of the adapters to judge, up to a NULL */

	/* Names of hosts, up to a NULL: only their links and their leaves' trunks are judged. */
	const char *const *hosts;

	gpointer reserved[11]; /* room for later options; leave it zeroed */
} DiagAuditOptions;

/* The DiagGroups that the audit's rules need. Read them first, with diag_source_read(). */
guint diag_audit_groups(const DiagAuditOptions *options);

typedef struct {
	GPtrArray *findings; /* of DiagFinding: the worst first, then by rule and by place */
	GPtrArray *ignored;  /* of DiagFinding */
	GPtrArray *ran;	     /* of DiagRule */
	GPtrArray *skipped;  /* of DiagRule: those that had no data */
	GPtrArray *links;    /* of DiagPort: one end of each link that was judged */
	char *scope;	     /* what was checked, in words */
	DiagSeverity status; /* never DIAG_SEVERITY_INFO */
	gboolean complete;
	GPtrArray *not_examined; /* of DiagRule: those left out by `only`, `skip` or depth */
	guint n_left_out;	 /* those of them that an audit of this depth otherwise runs */
} DiagReport;

/*
 * The report points into the fabric and into what the options point to, which must outlast it.
 * Free with diag_report_free().
 */
DiagReport *diag_audit(const DiagFabric *fabric, const DiagAuditOptions *options);

/* Accepts NULL. */
void diag_report_free(DiagReport *report);

/* "2 critical, 1 warning; 3 ignored". Free with g_free(). */
char *diag_report_tally(const DiagReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagReport, diag_report_free)

G_END_DECLS
