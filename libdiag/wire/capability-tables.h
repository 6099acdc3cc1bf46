/* The bit tables that capability.c makes into sets. */
#pragma once

#include <libdiag/wire/capability.h>

#pragma GCC visibility push(hidden)

extern const DiagCapBit diag_capmask_bits[], diag_capmask2_bits[];

#pragma GCC visibility pop
