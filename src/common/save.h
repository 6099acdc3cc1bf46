/* Saving a file so that no reader, and no crash, finds it half written. */
#pragma once

#include <stdio.h>

#include <glib.h>

typedef void (*SaveFunc)(FILE *file, gconstpointer data);

/* "-" is standard output. A failure leaves the old file as it was. */
gboolean save_file(const char *path, SaveFunc write, gconstpointer data, GError **error);
