/* Where a finding is, for the formats that give each finding one row. */
#pragma once

#include <libdiag/tools.h>

/* A finding about a host or a switch has no ends, and one about many nodes has no node either. */
typedef struct {
	const DiagNode *node;
	const DiagPort *ends[2];
} Site;

Site site_of(const DiagFinding *finding);
