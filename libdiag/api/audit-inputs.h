/* The files that an audit may be given, besides the fabric and a baseline. */
#pragma once

#include <libdiag/api/fabric.h>
#include <libdiag/api/settings.h>

G_BEGIN_DECLS

/* A cabling plan, as it comes out of a spreadsheet. */
typedef struct DiagPlan DiagPlan;

/*
 * Reads a plan, and ties its names and port labels to the nodes of `fabric`, which must outlast it.
 * Rows that are passed over are reported to the settings' log. Whatever is ambiguous fails, with
 * the line, as DIAG_ERROR_FORMAT or _AMBIGUOUS. Free with diag_plan_free(), which accepts NULL.
 */
DiagPlan *diag_plan_read(const char *path, const DiagFabric *fabric, const DiagSettings *settings,
			 GError **error);
void diag_plan_free(DiagPlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagPlan, diag_plan_free)

/* The findings that a site has accepted. */
typedef struct DiagIgnoreList DiagIgnoreList;

/*
 * Reads lines of a rule, a node, a port and a comment. Fails with DIAG_ERROR_IO, _FORMAT or
 * _INVALID. Free with diag_ignore_list_free(), which accepts NULL.
 */
DiagIgnoreList *diag_ignore_list_read(const char *path, GError **error);
void diag_ignore_list_free(DiagIgnoreList *list);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagIgnoreList, diag_ignore_list_free)

/* The journal of changes to ports: who switched what off, and why. */
typedef struct DiagJournal DiagJournal;

/*
 * Reads a journal. One that does not exist is empty. Lines that cannot be read are passed over,
 * with a warning to the settings' log. Fails with DIAG_ERROR_IO or DIAG_ERROR_FORMAT.
 */
DiagJournal *diag_journal_read(const char *path, const DiagSettings *settings, GError **error);

/* Accepts NULL. */
void diag_journal_free(DiagJournal *journal);

/*
 * $IBDIAGKIT_JOURNAL; or else a file in the system's state folder for root, and in the XDG one for
 * other users. Free with g_free().
 */
char *diag_journal_default_path(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagJournal, diag_journal_free)

/* How far each counter may rise before that is a finding. */
typedef struct DiagThresholds DiagThresholds;

/*
 * The defaults, with the "NAME=NUMBER" lines of infiniband-diags' error_thresholds read over them.
 * A rise of more than the number is a warning. Fails with DIAG_ERROR_IO, _FORMAT or _INVALID. Free
 * with g_free().
 */
DiagThresholds *diag_thresholds_read(const char *path, GError **error);

G_END_DECLS
