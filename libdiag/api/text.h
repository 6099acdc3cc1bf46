/* Text that is safe to show. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* For printf: a GUID as every tool writes it. */
#define DIAG_GUID_FORMAT "0x%016" G_GINT64_MODIFIER "x"

/*
 * Any bytes as one line that cannot steer a terminal: control characters and bytes that are not
 * UTF-8 become \xNN, and so does a backslash that would read as such an escape. Free with g_free().
 */
char *diag_text_printable(const char *bytes);

/* Any bytes as UTF-8, for formats with escapes of their own. Stray bytes become \xNN. g_free(). */
char *diag_text_valid(const char *bytes);

G_END_DECLS
