/* The list of --disabled. */
#pragma once

#include <src/common/tool.h>

/* `journal_path` is NULL for the default. */
Status disabled_list(Tool *tool, const char *journal_path, GError **error);
