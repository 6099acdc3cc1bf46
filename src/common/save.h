/* Saving a file so that no reader, and no crash, finds it half written. */
#pragma once

#include <stdio.h>

#include <glib.h>

typedef void (*SaveFunc)(FILE *file, gconstpointer data);

/* Whether both are one regular file. Either may be NULL. */
gboolean save_is_same_file(const char *a, const char *b);

/* NULL and "-" mean standard output, and so does any name for the file that it goes to. */
gboolean save_is_stdout(const char *path);

/* How the file that would be replaced starts; empty unless it is a regular one. g_free(). */
char *save_peek(const char *path);

/* A path that ends in .gz is compressed. A failure leaves the old file as it was. */
gboolean save_file(const char *path, SaveFunc write, gconstpointer data, GError **error);

/* A table ends with a zeroed row. */
typedef struct {
	const char *name;
	SaveFunc write;
} SaveFormat;

/* Checks --format and --output, either of which may be NULL. `write` stays NULL for text. */
gboolean save_choose(const SaveFormat *formats, const char *format, const char *output,
		     SaveFunc *write, GError **error);
