/* The one reader of text that people save, paste and type. */
#pragma once

#include <libdiag/base/input.h>

enum {
	DIAG_MAX_LINE = 1 << 20
};

typedef struct {
	const char *name; /* for messages */
	GString *text;
	char *next;
	char separator;
	gboolean keep_tabs; /* at a line's start, where they may be empty cells */
	guint number;	    /* of the line last returned */
	gboolean unended;   /* that line had no line end, so it may have been cut */
	guint64 offset;	    /* the bytes up to the end of that line */
	DiagInput *input;   /* the rest of a stream */
	GError *error;	    /* what ended a stream early */
} DiagLines;

/* Takes `bytes`, even if it fails: they are not text, or a line is too long. */
gboolean diag_lines_init(DiagLines *lines, const char *name, GString *bytes, GError **error);
gboolean diag_lines_open(DiagLines *lines, const char *path, GError **error);

/*
 * Reads `input` a block at a time, without a limit, so a line is valid only until the next one.
 * `text` starts with the first block. Look at `error` after the last line.
 */
void diag_lines_stream(DiagLines *lines, const char *name, DiagInput *input);

void diag_lines_clear(DiagLines *lines);

/*
 * The next line that is not blank, without colour codes, mail quoting or the space around it.
 * The caller may write to it. NULL at the end.
 */
char *diag_lines_next(DiagLines *lines);

/* The next lines, up to that many, without moving on. Free with g_strfreev(). */
char **diag_lines_peek(const DiagLines *lines, guint count);

/* Splits "KEY=VALUE # comment" in place. `key` is NULL for a line that is only a comment. */
gboolean diag_line_split(char *line, char **key, char **value, GError **error);

/* Puts "FILE:LINE: " before the error's message, and returns FALSE. */
gboolean diag_lines_locate(const DiagLines *lines, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DiagLines, diag_lines_clear)
