/*
 * The one printer. A tool describes each value once, with a key for JSON and a label for text;
 * either may be NULL, to leave the value out of that format. Any text may hold any bytes.
 */
#pragma once

#include <libdiag/tools.h>

typedef struct Output Output;

/* How the items of a list look in text. */
typedef enum {
	OUT_INLINE, /* their values join the item around the list */
	OUT_BLOCKS, /* "Label: value" lines */
	OUT_TABLE,  /* a row each, with the labels as headings */
} OutStyle;

typedef enum {
	OUT_PLAIN,
	OUT_GOOD,
	OUT_DOUBTFUL,
	OUT_BAD,
} OutTone;

Output *out_new(gboolean json);

/* Ends what is still open, and frees. */
void out_finish(Output *out);

/* Whether keys are printed at all, so that long lists that have only keys can be left out. */
gboolean out_has_keys(const Output *out);

/* out_end() ends each of these. */
void out_list(Output *out, const char *key, OutStyle style);
void out_item(Output *out);
void out_object(Output *out, const char *key);
void out_end(Output *out);

/* NULL is unknown. out_take() also frees the text. */
void out_text(Output *out, const char *key, const char *label, const char *text);
void out_take(Output *out, const char *key, const char *label, char *text);

void out_null(Output *out, const char *key, const char *label);
void out_flag(Output *out, const char *key, const char *label, gboolean flag);
void out_number(Output *out, const char *key, const char *label, guint64 number);

/* NAN is unknown. */
void out_real(Output *out, const char *key, const char *label, double number);

/* A GUID of 0 is unknown. */
void out_guid(Output *out, const char *key, const char *label, guint64 guid);

/* A list of texts, in JSON only. */
void out_texts(Output *out, const char *key, char **texts);

/* An empty line and a line of prose, in text only. */
void out_gap(Output *out);
void out_line(Output *out, OutTone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);
