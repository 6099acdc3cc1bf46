/* The link ends that were read, judged and put in order; and the ways to show them. */
#pragma once

#include <stdio.h>

#include <src/common/output.h>

/* The worst first. */
typedef enum {
	HEALTH_SICK,
	HEALTH_SUSPECT,
	HEALTH_DOWN,
	HEALTH_UNKNOWN,
	HEALTH_GOOD,
	HEALTH_UNSUPPORTED,
	N_HEALTHS
} Health;

typedef struct {
	guint n_ends;		     /* 1 if the far end is unknown */
	const DiagCableEnd *ends[2]; /* the worse first */
} Link;

typedef struct {
	GPtrArray *ports;
	DiagCableEnd *ends; /* for each of the ports */
	GArray *links;	    /* of Link, the worst first */
	gboolean complete;
} Survey;

/* survey.c */

/* What each port had counted at some time before. */
typedef struct {
	GHashTable *signals; /* of DiagSignal, by port */
	double seconds;	     /* how long before; 0 if unknown */
} Earlier;

/* With `earlier`, which may be NULL, it judges what was counted since. */
Survey *survey_new(GPtrArray *ports, const Earlier *earlier, DiagBerLimits limits);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

Health health_of(const DiagCableEnd *end);
const char *health_name(Health health);

/* A gauge's lowest value that can be believed, or NAN. */
double lowest_value(const DiagCableEnd *end, DiagGaugeKind kind);

/* A BER, or its bound where no error came in the time that was watched. NULL if unknown. */
char *ber_or_bound(const DiagSignal *signal, DiagBerKind kind);

/* verdict.c: the verdict on the link in whole sentences. Free with g_free(). */
char *link_verdict(const Link *link);

/* list.c: a row for each link, and the verdicts on those that have a fault. */
void print_list(Output *out, const Survey *survey);

/* A paragraph, in lines that fit the table's width. */
void print_wrapped(Output *out, OutTone tone, const char *text);

/* link.c: both ends side by side. */
void print_link(Output *out, const Link *link);

/* json.c */
void print_json(Output *out, const Survey *survey);

/* inventory.c, prometheus.c: for the metrics, `survey` is NULL if nothing could be read. */
void write_inventory(FILE *file, gconstpointer survey);
void write_prometheus(FILE *file, gconstpointer survey);
