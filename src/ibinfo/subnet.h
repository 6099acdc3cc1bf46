/* What ibinfo tells of the subnet as a whole, and of a port's place in it. */
#pragma once

#include <src/common/describe.h>
#include <src/common/tool.h>

Status subnet_print_managers(Tool *tool, GError **error);
Status subnet_print_partitions(Tool *tool, GError **error);

/* The key pkeys of a port. */
void subnet_describe_pkeys(Output *out, const DiagPort *port, Detail detail);
