/* What the journal's reader and writer share. ibdiagkit-files(5) gives the format. */
#pragma once

#include <libdiag/base/json.h>
#include <libdiag/control/journal.h>
#include <libdiag/fabric/private.h>

enum {
	DIAG_JOURNAL_VERSION = 1
};

#define DIAG_JOURNAL_INTENDED "intended" /* the outcome in the line before the Set */
#define DIAG_JOURNAL_NOT_APPLIED "not applied"
#define DIAG_JOURNAL_UNKNOWN "unknown"

struct DiagJournal {
	DiagFabric *fabric;   /* each port that it names, linked as it last was */
	GHashTable *disabled; /* of DiagJournalEntry, by port */
	GHashTable *intended; /* the same, while it is read, for ports whose outcome is to come */
};

typedef struct {
	const DiagPort *port; /* as it was before, with its peer */
	const char *operations;
	const char *switched; /* "off", "on" or NULL */
	const char *outcome;
	const char *reason;
	const GArray *fields; /* of DiagFieldChange */
} DiagJournalChange;

/* Without a newline. Free with g_free(). */
char *diag_journal_line(const DiagJournalChange *change);
gboolean diag_journal_append(const char *path, const char *line, GError **error);
