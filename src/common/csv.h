/* Writing CSV that is safe to open in a spreadsheet. */
#pragma once

#include <stdio.h>

#include <glib.h>

/* Each writes one cell, and then `end`: ',' or '\n'. NULL and NAN leave the cell empty. */
void csv_text(FILE *file, const char *text, char end);
void csv_number(FILE *file, double number, char end);
