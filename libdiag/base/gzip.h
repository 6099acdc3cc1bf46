/* Writing a file as gzip. */
#pragma once

#include <stdio.h>

/* A stream that compresses into `file`, or NULL. Closing it leaves `file` open. */
FILE *diag_gzip_open(FILE *file);
