/* Bytes from the text of a hex dump. Private to libdiag. */
#pragma once

#include <libdiag/base/lines.h>

#pragma GCC visibility push(hidden)

/* Lines that are not hexadecimal are passed over; `first_skipped` gets the first one's number. */
GByteArray *diag_hex_read(DiagLines *lines, guint *first_skipped, GError **error);

#pragma GCC visibility pop
