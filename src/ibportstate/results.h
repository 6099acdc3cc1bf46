/* What ibportstate reports of each port. */
#pragma once

#include <src/common/tool.h>

/* What a result shows in text. */
typedef enum {
	RESULT_QUIET,
	RESULT_ROW,
	RESULT_PLAN, /* what would change, and what would be cut off */
} ResultStyle;

void result_describe(Output *out, const DiagResult *result, ResultStyle style);

/* Writes the notes, any error and, with `verdict`, how the link stands to standard error. */
Status result_explain(const DiagResult *result, gboolean verdict);

/* The same two for a list of ports. */
void results_describe(Output *out, const DiagControl *control, gboolean plan);
Status results_explain(Tool *tool, const DiagControl *control);
