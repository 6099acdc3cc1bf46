/* Pieces of regular expressions that several formats share. */
#pragma once

#define DIAG_RE_HEX "[0-9a-fA-F]{1,16}"

/* A description may hold anything, quotes too. The bound keeps matching quick on any line. */
#define DIAG_RE_TEXT ".{0,300}"

/* "4xNDR" or "4x NDR". A tool that does not know the speed prints question marks. */
#define DIAG_RE_RATE "(?<width>\\d+[xX]|\\?+[xX]?)\\s*(?<speed>[A-Z]{3}(?:\\d\\d)?|\\?+)"

/* The end of a line, where somebody may have pointed at it. */
#define DIAG_RE_END "\\s*(?:(?:<[-=<]|\u2190).*)?$"

/* What infiniband-diags prints when it has missed something. */
#define DIAG_RE_TROUBLE                                                                            \
	"\\b(?:ibpanic|iberror): |\\bbad status \\d|"                                              \
	"\\bibwarn: .{0,200}(?:fail|timeout|timed out|error|can't open)|"                          \
	"^\\S{0,100}\\.c:\\d+; |^Fatal error: |^Failed to (?:open|query|get) "

/* Any program may say this, so it does not show that the fabric data lacks something. */
#define DIAG_RE_OTHER_TROUBLE "\\bConnection timed out|^ssh: |\\| UNREACHABLE!"

/* What our own writers and tools say of it. */
#define DIAG_RE_OWN_TROUBLE "^(?:#\\s*Incomplete|ib\\w+: incomplete): (?<what>.+)"
