/* Pieces of regular expressions that several formats share. */
#pragma once

#define DIAG_RE_HEX "[0-9a-fA-F]{1,16}"

/* A description may hold anything, quotes too. The bound keeps matching quick on any line. */
#define DIAG_RE_TEXT ".{0,300}"

/* "4xNDR" or "4x NDR". A tool that does not know the speed prints question marks. */
#define DIAG_RE_RATE "(?<width>\\d+[xX]|\\?+[xX]?)\\s*(?<speed>[A-Z]{3}(?:\\d\\d)?|\\?+)"

/* The end of a line, where somebody may have pointed at it. */
#define DIAG_RE_END "\\s*(?:(?:<[-=<]|\u2190).*)?$"
