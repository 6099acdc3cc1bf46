/* The insides of port control. Each port that is added becomes a task. */
#pragma once

#include <libdiag/control/control.h>
#include <libdiag/source/private.h>

typedef enum {
	DIAG_ACTION_NONE,
	DIAG_ACTION_QUERY,
	DIAG_ACTION_ON,
	DIAG_ACTION_ENABLE,
	DIAG_ACTION_RESET,
	DIAG_ACTION_DISABLE,
	DIAG_ACTION_DOWN,
	DIAG_ACTION_ARM,
	DIAG_ACTION_ACTIVE,
} DiagAction;

/* Values for some fields, as they go on the wire. */
typedef struct {
	guint8 has[DIAG_N_FIELDS];
	guint64 values[DIAG_N_FIELDS];
} DiagEdit;

#define DIAG_ALL_SUPPORTED G_MAXUINT

struct DiagChange {
	DiagAction action;
	DiagEdit numbers; /* the settings that were given as numbers */
	DiagModes names;  /* those given by name; a set may be DIAG_ALL_SUPPORTED */
	gboolean has_settings;
	GString *text; /* the words, without any key */
};

/* How an end of a link that is to be cut can be reached without it. */
typedef struct {
	const DiagPort *end;
	DiagRoute route;
	gboolean active; /* all its links are */
} DiagWay;

typedef struct {
	DiagResult result;
	DiagPort *port;		 /* in the source's model, where each read updates it */
	const DiagPort *planned; /* a copy, with the settings as they will be */
	DiagEdit edit;
	gboolean listed;
	gboolean sends;	     /* it is to be changed */
	gboolean retrains;   /* its link is up, and is to go down and come back */
	gboolean cuts;	     /* its link is up, and is to go down for good */
	gboolean crosses;    /* the only route to it runs over that link */
	gboolean risks_link; /* a new rate may not train, and the port may be cut off then */
	gboolean dropped;    /* the link was seen to leave its old state */
	gboolean yields;     /* the task for its far end does the retraining */
	guint64 m_key;	     /* the key that the port wants */
	GArray *ways;	     /* of DiagWay: what the guard counted on to remain; may be NULL */
} DiagTask;

struct DiagControl {
	DiagSource *source;
	const DiagChange *change;
	DiagControlOptions options;
	char *journal_path;
	DiagJournal *journal; /* once it has been asked for, if it can be read */
	gboolean journal_asked;
	GPtrArray *tasks;
	GHashTable *by_port; /* the same tasks */
	guint n_started;
	int lock; /* a descriptor; negative unless it is held */
	DiagFabric *copies;
	GPtrArray *elsewhere; /* the local ports on other subnets, once they have been needed */
};

#define FOR_EACH_TASK(task, control)                                                               \
	for (guint index_ = 0;                                                                     \
	     index_ < (control)->tasks->len && ((task) = (control)->tasks->pdata[index_]);         \
	     index_++)

/* control.c */

/* NULL if the port has not been added. */
DiagTask *diag_control_task_of(const DiagControl *control, const DiagPort *port);
void diag_task_note(DiagTask *task, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Before any Set: the task is refused or not tried, as the error says. Takes the error. */
void diag_task_fail_unsent(DiagTask *task, GError *error);
void diag_task_failf(DiagTask *task, DiagOutcome outcome, DiagError code, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

/* lock.c: one change at a time from this host. Only a real change takes the lock. */
gboolean diag_control_lock(DiagControl *control, GError **error);
void diag_control_unlock(DiagControl *control);

/* record.c: writes the task to the journal and to syslog, before its Set or after it. */
void diag_task_record(const DiagControl *control, DiagTask *task, gboolean is_intent);

/* NULL, with a warning, if it cannot be read. */
const DiagJournal *diag_control_journal(DiagControl *control);

/* target.c: the port that the user means, read afresh. */
DiagPort *diag_control_resolve(DiagControl *control, const DiagTarget *target, guint number,
			       GError **error);

/* subnets.c: refuses a target that could mean a port on another subnet too. */
gboolean diag_control_check_subnets(DiagControl *control, const DiagTarget *target, GError **error);

/* Adds to the error for a target that was not found, if there is another subnet to try. */
void diag_control_suggest_subnet(DiagControl *control, GError **error);

/* edit.c: from a change to the fields of one port. */
gboolean diag_edit_settings(DiagEdit *edit, const DiagChange *change, const DiagPort *port,
			    GError **error);
void diag_edit_put(DiagEdit *edit, DiagField field, guint64 value);

/* Whether the edit gives the field a value, other than the one for "no change". */
gboolean diag_edit_sets(const DiagEdit *edit, DiagField field);

/* Whether the port's setting means the same as `value`. */
gboolean diag_port_holds(const DiagPort *port, DiagField field, guint64 value);

/* The attribute for a Set, from the port's record. NULL if the edit has nothing for it. */
GBytes *diag_edit_payload(const DiagEdit *edit, const DiagPort *port, DiagAttr attr);

/* prepare.c: what is to be sent to each port, if anything. */
void diag_control_prepare(DiagControl *control);
gboolean diag_task_setting_waits(const DiagTask *task, const DiagPort *port);

/* reach.c: where requests can still go. */

/*
 * The end ports that can be reached from `root` without the links of the ports in `avoided`.
 * With `reroute`, each gets such a route.
 */
GHashTable *diag_reach(DiagPort *root, GHashTable *avoided, gboolean reroute);

/* Whether requests reach the port over its own link. */
gboolean diag_port_route_crosses(const DiagPort *port);

/* Sweeps, and moves the tasks' ports into that model. NULL if there is none. */
DiagFabric *diag_control_map(DiagControl *control);

/* guard.c: refuses the tasks that would cut something off, and finds routes for the rest. */
void diag_control_guard(DiagControl *control);

/* With --force, only a note. */
void diag_task_refuse(const DiagControl *control, DiagTask *task, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* guard-rate.c: refuses speeds and widths with which a link would not come back, or only at SDR. */
void diag_task_guard_rate(const DiagControl *control, DiagTask *task);

/* guard-lid.c: refuses a LID or LMC with which the port would answer to another's LID. */
void diag_control_guard_lids(DiagControl *control);

/* Another end port of the fabric that is known to have the LID, or NULL. */
const DiagPort *diag_other_lid_owner(const DiagFabric *fabric, const DiagPort *port, guint lid);

/* ways.c: the guard's last look. `all` and `active` are results of diag_reach(). */
void diag_task_keep_ways(DiagTask *task, GHashTable *all, GHashTable *active);
gboolean diag_task_check_ways(const DiagControl *control, const DiagTask *task, GError **error);

/* apply.c: sends one task's Sets, and finds the outcome. */
void diag_task_apply(DiagControl *control, DiagTask *task);

/* watch.c: reading a port whose link may be down, or on its way back. */

/* Whether the port itself answered. */
gboolean diag_task_look(DiagControl *control, DiagTask *task);

/* The first setting that the port does not hold, in words; or NULL. */
char *diag_task_unheld(const DiagTask *task);

/* Follows the tasks' links until they are Active or, without --wait, as they were. */
void diag_control_wait(DiagControl *control, GPtrArray *tasks);

gboolean diag_control_is_stopped(const DiagControl *control);
