/*
 * Changes ports safely. Add the ports, then run: all are checked before the first is changed,
 * and each change is read back, and written to the journal.
 */
#pragma once

#include <libdiag/control/change.h>
#include <libdiag/control/journal.h>
#include <libdiag/control/port-list.h>
#include <libdiag/source/source.h>

enum {
	DIAG_DEFAULT_WAIT_S = 60,
	DIAG_DEFAULT_PORT_LIMIT = 10,
	DIAG_MAX_REASON = 1000 /* bytes */
};

/* A zeroed struct gives the defaults. Its strings must outlast the control. */
typedef struct {
	gboolean peer;	  /* act on the far end of each port that is named */
	gboolean force;	  /* go on where the guard would refuse */
	gboolean dry_run; /* send no Set */
	guint wait_s;	  /* if not 0, follow each link to Active for this long */
	guint limit; /* the most ports to change; if 0, the default or with `force` any number */
	const char *journal;
	const char *reason;
} DiagControlOptions;

typedef enum {
	DIAG_OUTCOME_NOT_TRIED, /* because of another port, or an interruption */
	DIAG_OUTCOME_QUERIED,
	DIAG_OUTCOME_PLANNED,
	DIAG_OUTCOME_UNCHANGED, /* there was nothing to send */
	DIAG_OUTCOME_REFUSED,
	DIAG_OUTCOME_DONE,
	DIAG_OUTCOME_WAIT_FAILED, /* it was done, but the link was not seen to come up as asked */
	DIAG_OUTCOME_NOT_APPLIED,
	DIAG_OUTCOME_UNKNOWN, /* a Set was sent, and no Get has shown its effect */
} DiagOutcome;

/* "not applied". Static. */
const char *diag_outcome_name(DiagOutcome outcome);

typedef struct {
	DiagOutcome outcome;
	const DiagPort *before, *after; /* never NULL; the same if no Set was sent */
	gboolean changed;
	gboolean sent_vendor_set, sent_set;
	GArray *fields;	    /* of DiagFieldChange: what was to change */
	GPtrArray *cut_off; /* of DiagPort: the end ports that lose their way to this host */
	GPtrArray *notes;   /* of text that the user should see */
	GError *error;	    /* NULL if all went well */
} DiagResult;

typedef struct DiagControl DiagControl;

/* The source and the change must outlast it. Free with diag_control_free(). */
DiagControl *diag_control_new(DiagSource *source, const DiagChange *change,
			      const DiagControlOptions *options);

/* Accepts NULL. */
void diag_control_free(DiagControl *control);

/*
 * These find and read ports, and send no Set. They fail as diag_source_select() does, or with
 * DIAG_ERROR_REFUSED if a target could be on several subnets. For a change they first wait until
 * no other process on this host is making one.
 */
gboolean diag_control_add(DiagControl *control, const DiagTarget *target, guint port,
			  GError **error);

/* The number of the target's port with that front-panel label. It logs both, for the user to see.
 */
gboolean diag_control_find_label(DiagControl *control, const DiagTarget *target, const char *label,
				 guint *number, GError **error);
gboolean diag_control_add_list(DiagControl *control, const GPtrArray *list, GError **error);

/* Call it once. Each port's fate is in its result. */
void diag_control_run(DiagControl *control);

/* The result for each port in the order of adding; NULL past the last. The control owns it. */
const DiagResult *diag_control_result(const DiagControl *control, guint index);

/*
 * The ports that are Disabled, with those that the journal has as off and the source cannot see.
 * The ports stay the source's and the journal's; `journal` may be NULL.
 */
DiagSelection *diag_disabled_ports(DiagSource *source, const DiagJournal *journal, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagControl, diag_control_free)
