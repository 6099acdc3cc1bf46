/* An audit's report, for people, for scripts and for monitoring. */
#pragma once

#include <stdio.h>

#include <src/common/tool.h>

/* After a failure there is only `error`. */
typedef struct {
	const DiagFabric *fabric;
	const DiagReport *report;
	const GError *error;
	const char *baseline, *plan; /* the files, if any */
	const DiagAuditOptions *options;
} Audited;

DiagSeverity report_severity(const Audited *audited);
Status report_status(const Audited *audited);

/* How many findings from `first` on have its rule and severity. */
guint report_count_kind(const GPtrArray *findings, guint first);

/* The rules' names, with commas. Free with g_free(). */
char *report_rule_names(const GPtrArray *rules);

/* A line that names the rules that were left out, or NULL. Free with g_free(). */
char *report_not_examined(const DiagReport *report);

/* Unless `verbose`, text shows a few findings of each kind and sums up the rest. */
void report_print(Output *out, const Audited *audited, gboolean verbose);

/* One line, for a drain reason or for Nagios. */
void report_print_brief(Output *out, const Audited *audited);

void report_print_rules(Output *out);

void report_add_failure_metrics(Metrics *metrics);

/* These take an Audited. */
void report_write_csv(FILE *file, gconstpointer audited);
void report_write_html(FILE *file, gconstpointer audited);
void report_write_prometheus(FILE *file, gconstpointer audited);
