/* Command lines: one table row gives an option's parsing and its help. */
#pragma once

#include <libdiag/tools.h>

/* A table ends with a zeroed row. Each row sets one of the pointers. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that tables read best */
typedef struct {
	const char *name;
	char letter;
	const char *argument; /* its name in the help; NULL if there is none */
	const char *help;
	gboolean *flag;
	guint *count; /* how often it was given */
	const char **text;
	GPtrArray **texts; /* all those given, in a new array */
	guint *number;
	guint min, max;
	guint implied; /* if not 0, the argument may be left out and this is the number */
	double *seconds;
	gboolean overridable; /* a second `text` replaces the first, and is no mistake */
} Option;

/*
 * Reads options wherever they stand, and adds the operands to `operands`. `tables` ends with NULL.
 * After a mistake it reads on, so that --json still applies to the error.
 */
gboolean options_parse(const Option *const *tables, int argc, char **argv, GPtrArray *operands,
		       GError **error);

/* Adds to `paths` the values that were given to those options of the table that take a FILE. */
void options_list_files(const Option *table, GPtrArray *paths);

void options_print_help(const char *heading, const Option *table);

/* Sets DIAG_ERROR_INVALID, and returns FALSE. */
gboolean usage_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
