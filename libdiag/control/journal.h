/* The journal of changes to ports: who switched what off, and why. */
#pragma once

#include <libdiag/api/audit-inputs.h>
#include <libdiag/api/port.h>

/* A port that was switched off, and not on again since. Unknown members are NULL or 0. */
typedef struct {
	const DiagPort *port; /* its peer is what it last led to */
	gint64 time;
	char *user, *host, *reason;
} DiagJournalEntry;

/* The entry for a port of any fabric, or NULL. The journal owns it, and may be NULL. */
const DiagJournalEntry *diag_journal_find(const DiagJournal *journal, const DiagPort *port);

/* "by root on login1 at 2026-12-31 09:30 UTC: bad cable". Free with g_free(). */
char *diag_journal_entry_text(const DiagJournalEntry *entry);
