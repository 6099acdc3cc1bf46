/* Saving a file so that no reader, and no crash, finds it half written. */
#pragma once

#include <stdio.h>

#include <glib.h>

typedef void (*SaveFunc)(FILE *file, gconstpointer data);

/* "-" is standard output. A failure leaves the old file as it was. */
gboolean save_file(const char *path, SaveFunc write, gconstpointer data, GError **error);

/* A table ends with a zeroed row. */
typedef struct {
	const char *name;
	SaveFunc write;
} SaveFormat;

/* Checks --format and --output, either of which may be NULL. `write` stays NULL for text. */
gboolean save_choose(const SaveFormat *formats, const char *format, const char *output,
		     SaveFunc *write, GError **error);
