/* What the parts of the reader of ibdiagnet's db_csv share. */
#pragma once

#include <libdiag/import/import.h>

typedef struct DiagDatabase DiagDatabase;

typedef struct {
	const char *name; /* a glob */
	/* `records` holds the row's fields. FALSE if the row cannot be read. */
	gboolean (*read)(DiagImport *import, DiagDatabase *db, DiagRecord *records);
	gboolean required;
	gboolean quoted_first; /* a row starts with a description */
	gboolean free_text;    /* a row ends with a message, which may hold commas */
	gboolean remarks;      /* the same, but nothing in it is needed for the topology */
} DiagSection;

struct DiagDatabase {
	char *name;		    /* of the section that is open, or NULL */
	const DiagSection *section; /* NULL if it is passed over */
	GPtrArray *columns, *cells;
	GArray *fields; /* for each column */
	guint seen;	/* a bit for each section */
	gboolean awaits_index;
	gint64 time;
	GPtrArray *ports; /* those with a row in PORTS or LINKS */
};

/* ibdiagnet-db-sections.c. The last has no name. */
extern const DiagSection diag_dbcsv_sections[];

/* The field that a section's column holds, or DIAG_N_FIELDS. */
DiagField diag_dbcsv_field(const char *section, const char *column);

/* Stores a cell of such a column. FALSE if it is neither a value nor a mark for "none". */
gboolean diag_dbcsv_store(DiagRecord **records, DiagField field, const char *cell);
