/* Bytes from the text of a hex dump. */
#pragma once

#include <libdiag/base/lines.h>

/* Lines that are not hexadecimal are passed over; `first_skipped` gets the first one's number. */
GByteArray *diag_hex_read(DiagLines *lines, guint *first_skipped, GError **error);
