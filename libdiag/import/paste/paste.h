/* From the lines of a file, as people paste them, to the lines that a tool printed. */
#pragma once

#include <libdiag/import/import.h>

/* survey.c: a first look at a file. */

typedef struct {
	const DiagImporter *importer; /* of its first data; NULL if it has none */
	const char *unread_tool;      /* without data: the first tool that it seems to be from */
	const char *kind;	      /* of the file, if it was converted to be read; or NULL */
	gboolean not_text;
	/* What stands before each line, with any number in place of another. NULL for nothing. */
	char *margin;
	gboolean by_host; /* after the margin comes a host and a colon */
} DiagSurvey;

/* Fills in the survey from the first lines that tell. Fails only if the input cannot be read. */
gboolean diag_survey_lines(DiagImport *import, DiagLines *lines, DiagSurvey *survey,
			   GError **error);
void diag_survey_clear(DiagSurvey *survey);

/* Whether the text starts as forwarding tables do. */
gboolean diag_survey_is_unlimited(DiagImport *import, const GString *head);

/* Takes off the backticks of Markdown. */
char *diag_line_unquote(char *line);

/* What follows the margin, or the whole line if it does not have it. */
char *diag_line_after_margin(char *line, const char *margin);

/* A name with a number in it, such as "gpu01", is a host. NULL if there is none. g_free(). */
char *diag_margin_host(const char *margin, gsize length);

/* Cuts "gpu01: TEXT" in two, and returns the text; NULL if the line is not of that form. */
char *diag_line_after_host(char *line);

/* paste.c */

/* Reads all lines, and notes their kinds. Without fabric data it leaves `found` FALSE. */
gboolean diag_import_paste(DiagImport *import, DiagLines *lines, const DiagSurvey *survey,
			   GError **error);

/* Refuses a file that gave no fabric data. `n_noted` is how much was missing before it. */
gboolean diag_import_fail_file(DiagImport *import, const char *name, guint n_noted,
			       const GError *not_text, GError **error);

/* fleet.c: the output of pdsh, clush and dshbak, held until each host's lines are together. */

typedef struct DiagFleet DiagFleet;

DiagFleet *diag_fleet_new(DiagImport *import);
void diag_fleet_free(DiagFleet *fleet);

/* Keeps the line if it belongs to a heading, or tells of a failure. */
gboolean diag_fleet_take(DiagFleet *fleet, const char *line);

/* Keeps a line for a host, or for a list of them. */
void diag_fleet_hold(DiagFleet *fleet, const char *hosts, const char *line);

/* Reads what was kept, host by host, and notes those that gave no answer. */
void diag_fleet_read(DiagFleet *fleet);

/* diff.c: the hunk of a diff that the lines are in. Zeroed, it stands for none. */
typedef struct {
	gint64 left;  /* of the lines that its heading counts */
	guint weight; /* how many of those an unchanged line stands for */
	guint last_line;
	gboolean noted; /* this hunk, or an earlier one, held fabric data */
} DiagHunk;

/* Whether the line is part of a diff. Fabric data in one is noted as missing, once for a file. */
gboolean diag_hunk_take(DiagHunk *hunk, DiagImport *import, const char *line);

/* unread.c: the lines that no format takes. */

#define DIAG_UNREAD_TOOL "unread output of %s"

/* The tool that the line is output of, if no importer reads that tool; or NULL. Static. */
const char *diag_unread_tool(DiagImport *import);

/* For each such line, and then once at the end of the file. */
void diag_import_pass_line(DiagImport *import);
void diag_import_end_unread(DiagImport *import);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DiagSurvey, diag_survey_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagFleet, diag_fleet_free)
