/* What every tool does before and after its own job: shared options, errors, exit status. */
#pragma once

#include <src/common/metrics.h>
#include <src/common/options.h>
#include <src/common/output.h>

/* The Nagios convention. */
typedef enum {
	STATUS_OK,
	STATUS_WARNING, /* or the answer is no */
	STATUS_CRITICAL,
	STATUS_UNKNOWN,
} Status;

typedef struct {
	char **operands; /* ends with NULL */
	guint n_operands;
	const char *device; /* -C and -P as typed; the settings may have them from a file */
	guint port;
	char **host_names;   /* from --hosts; NULL without it */
	DiagTargetKind kind; /* from -L, -G or -D */
	gboolean json, show_keys;
	gboolean ends_only; /* tool_select() leaves out far ends and the external ports of a switch
			     */
	gboolean lists_sources; /* the tool itself names the files that were not read */
	guint verbose;
	DiagSettings settings; /* a tool may change them until it asks for the source */
	Output *out;

	GStringChunk *strings; /* those that the settings have from a file */
	GPtrArray *from;
	GPtrArray *files; /* the paths of all other options, and their defaults; some are NULL */
	DiagSource *source;
	DiagHosts *hosts;
	GPtrArray *missing; /* not reported yet */
	gboolean incomplete;
} Tool;

typedef struct {
	const char *name;
	const char *usage;    /* one line for each form, without the tool's name */
	const char *purpose;  /* what follows the usage in the help */
	const char *examples; /* lines of arguments, each below a comment that starts with # */
	const Option *options;
	gboolean takes_hosts; /* without it, --hosts is refused */
	/* These may be NULL. The last two add to the JSON of an error, and to its metrics. */
	void (*print_more_help)(void);
	void (*describe_failure)(Output *out);
	void (*add_failure_metrics)(Metrics *metrics);

	/* Where it sets `error`, the error decides the status. */
	Status (*run)(Tool *tool, gpointer job, GError **error);
} ToolInfo;

int tool_main(const ToolInfo *info, gpointer job, int argc, char **argv);

/* The live fabric, or the files of --from. The tool owns it. */
DiagSource *tool_source(Tool *tool, GError **error);

/* The whole fabric of that source, after a sweep if it is live. */
DiagFabric *tool_fabric(Tool *tool, GError **error);

/* A second source, of one file, such as a baseline. Free with diag_source_free(). */
DiagSource *tool_open_file(const Tool *tool, const char *path, GError **error);

/* The journal at `path`, or the default one. NULL, with a warning, if it cannot be read. */
DiagJournal *tool_read_journal(Tool *tool, const char *path);

gboolean tool_no_operands(const Tool *tool, GError **error);

/* Takes each operand as if --from stood before it. */
void tool_take_files(Tool *tool);

/* Splits a port as reports write it, "leaf-03/7", in place. Returns the number, or NULL. */
char *tool_split_label(const Tool *tool, char *operand);

/*
 * outputs.c: refuses an option's value, `output`, if it is a file that the command reads: one of
 * --from, of any other option that takes a FILE, or `input`. Either path may be NULL.
 */
gboolean tool_check_output(const Tool *tool, const char *output, const char *input, GError **error);

/* Like tool_check_output(), but a snapshot may replace the snapshot that it is read from. */
gboolean tool_check_snapshot_output(const Tool *tool, const char *output, GError **error);

/*
 * The hosts of --hosts, which must have been given. The tool owns them. Any that are absent make
 * the result incomplete. To have them in the whole fabric, call tool_fabric() first.
 */
const DiagHosts *tool_hosts(Tool *tool, GError **error);

/* The ports that "[TARGET [PORT]]" or --hosts name; with neither, the local ones. */
DiagSelection *tool_select(Tool *tool, GError **error);

/* Both ends of the links that the operands or --hosts name; with neither, of every link. */
DiagSelection *tool_select_links(Tool *tool, GError **error);

/* Waits, and on a terminal shows the time that is left. Fails if it is interrupted. */
gboolean tool_pause(Tool *tool, double seconds, GError **error);

/* Makes the result incomplete. The text is shown by tool_report_missing(), or at the end. */
void tool_add_missing(Tool *tool, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Lists what is missing, if anything is, and then makes the result incomplete. */
void tool_report_missing(Tool *tool, char **missing);

/* help.c: the shared options are listed in full only if `verbose`. */
void tool_print_help(const ToolInfo *info, const Option *shared, gboolean verbose);

/* Prints the lines of the help that name the speeds and widths. Shell completion reads them. */
void tool_print_rates(void);

/* A line on standard error, after the tool's name. */
void tool_note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Like tool_note(), for something that the JSON holds too, so it is silent with --json. */
void tool_remark(const Tool *tool, const char *format, ...) G_GNUC_PRINTF(2, 3);

Status status_of_error(const GError *error);

/* A key as it was given, or from a prompt if that is no number. Free with g_free(). */
char *tool_take_key(char *argument, const char *prompt, GError **error);
