/* Writing gzip, to a file or to memory. input.h reads compressed files. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* A stream that compresses into `file`, or NULL. Closing it leaves `file` open. */
FILE *diag_gzip_open(FILE *file);

/* Compresses quickly into `packed`, which must have room for the result. Returns its size. */
gsize diag_gzip_pack(const guint8 *bytes, gsize length, guint8 *packed, gsize room);

/* The reverse. Returns -1 if the data is damaged, or fills all the room. */
gssize diag_gzip_unpack(const guint8 *packed, gsize length, guint8 *bytes, gsize room);
