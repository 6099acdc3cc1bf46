/* Checks a fabric against the rules. */
#pragma once

#include <libdiag/fabric/link.h>
#include <libdiag/formats/journal.h>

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
	char *advice;
	GPtrArray *ports; /* of DiagPort; of a link, a switch's end comes first */
} DiagFinding;

/* A zeroed struct gives the defaults. All that it points to stays the caller's. */
typedef struct {
	const DiagRate *expect; /* every cabled link must reach one of these */
	guint n_expect;
	const DiagJournal *journal; /* says why ports are disabled */
} DiagAuditOptions;

typedef struct {
	GPtrArray *findings; /* of DiagFinding: the worst first, then by rule and by place */
	GPtrArray *skipped;  /* of DiagRule: those that had no data */
	DiagSeverity status; /* never DIAG_SEVERITY_INFO */
	gboolean complete;
} DiagReport;

/* The report points into the fabric, which must outlast it. Free with diag_report_free(). */
DiagReport *diag_audit(const DiagFabric *fabric, const DiagAuditOptions *options);

/* Accepts NULL. */
void diag_report_free(DiagReport *report);

/* "2 critical, 1 warning", or why there is no verdict. Free with g_free(). */
char *diag_report_tally(const DiagReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagReport, diag_report_free)

G_END_DECLS
