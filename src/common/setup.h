/* From the command line and the configuration file to a Tool. Only tool.c needs this. */
#pragma once

#include <src/common/tool.h>

/* FALSE if there is no job to run: after an error, --help or --version. */
gboolean setup_tool(Tool *tool, const ToolInfo *info, int argc, char **argv, GPtrArray *operands,
		    GError **error);

/* From now on, a signal raises the settings' stop flag instead of ending the tool. */
void setup_catch_signals(void);
