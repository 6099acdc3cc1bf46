/* From ibaudit's options to all that an audit needs. */
#pragma once

#include <src/common/tool.h>

typedef struct {
	GPtrArray *expect, *only, *skip, *devices;
	const char *baseline, *plan, *ignore, *thresholds, *journal;
	double interval;
	guint n_ports;
	gboolean local, deep;
} Request;

/* `options` points to the rest. */
typedef struct {
	DiagAuditOptions options;
	const DiagFabric *fabric;
	GArray *rates;
	char **only, **skip, **devices;
	DiagThresholds *thresholds;
	DiagIgnoreList *ignore;
	DiagJournal *journal;
	DiagSource *baseline;
	DiagPlan *plan;
	DiagHosts *hosts;
	DiagReading *earlier;
} Inputs;

/* Reads the options' words and files, and nothing else. */
gboolean inputs_check(Inputs *inputs, Tool *tool, const Request *request, GError **error);

/* Does that first, so that a typo costs no sweep; then the fabric, and its counters. */
gboolean inputs_gather(Inputs *inputs, Tool *tool, const Request *request, GError **error);
void inputs_clear(Inputs *inputs);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inputs, inputs_clear)
