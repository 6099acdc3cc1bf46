/* The journal of changes to ports: who switched what off, and why. */
#pragma once

#include <libdiag/api/port.h>
#include <libdiag/api/settings.h>

G_BEGIN_DECLS

typedef struct DiagJournal DiagJournal;

/* A port that was switched off, and not on again since. Unknown members are NULL or 0. */
typedef struct {
	const DiagPort *port; /* its peer is what it last led to */
	gint64 time;
	char *user, *host, *reason;
} DiagJournalEntry;

/*
 * $IBDIAGKIT_JOURNAL; or else a file in the system's state folder for root, and in the XDG one for
 * other users. Free with g_free().
 */
char *diag_journal_default_path(void);

/*
 * Reads a journal. One that does not exist is empty. Lines that cannot be read are passed over,
 * with a warning to the settings' log. Fails with DIAG_ERROR_IO or DIAG_ERROR_FORMAT.
 */
DiagJournal *diag_journal_read(const char *path, const DiagSettings *settings, GError **error);

/* Accepts NULL. */
void diag_journal_free(DiagJournal *journal);

/* The entry for a port of any fabric, or NULL. The journal owns it, and may be NULL. */
const DiagJournalEntry *diag_journal_find(const DiagJournal *journal, const DiagPort *port);

/* "by root on login1 at 2026-12-31 09:30 UTC: bad cable". Free with g_free(). */
char *diag_journal_entry_text(const DiagJournalEntry *entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagJournal, diag_journal_free)

G_END_DECLS
