/* Fabrics from a line of text, and audits as a line of text, for tables of cases. */
#pragma once

#include <libdiag/api/audit.h>
#include <tests/unit/build.h>

/* Three leaves with two hosts each, on ports 1 and 2, and two spines, on ports 7 and 8. */
#define TREE                                                                                       \
	"leaf1/1=h1, leaf1/2=h2, leaf2/1=h3, leaf2/2=h4, leaf3/1=h5, leaf3/2=h6, "                 \
	"leaf1/7=spine1/1, leaf2/7=spine1/2, leaf3/7=spine1/3, "                                   \
	"leaf1/8=spine2/1, leaf2/8=spine2/2, leaf3/8=spine2/3"

/*
 * What a sweep from the first switch would find, with a master subnet manager there. Both texts
 * are lists with commas, and a later item takes the ports of an earlier one:
 *
 *   leaf1/1=h1    a link at 4X NDR; names with "leaf" or "spine" are switches of 16 ports
 *   leaf1/1=h1/2@4xHDR
 *   leaf1/1=h1'   another GUID under the same name
 *   leaf1/1=      the cable is pulled
 *   leaf1/1=?     the far end is silent
 *
 * GUIDs follow from names. LIDs are given in the order of discovery.
 */
DiagFabric *sketch(const char *links, const char *edits);

/* The port with that label, such as "leaf1/7". */
DiagPort *sketch_port(const DiagFabric *fabric, const char *label);

/* The status, then each finding's rule and ports: "critical, change.lost leaf1/2 h2/1". */
char *sketch_audit(const DiagFabric *fabric, const DiagAuditOptions *options);

#define CHECK_AUDIT(fabric, options, expected)                                                     \
	G_STMT_START                                                                               \
	{                                                                                          \
		g_autofree char *found = sketch_audit(fabric, options);                            \
		g_assert_cmpstr(found, ==, expected);                                              \
	}                                                                                          \
	G_STMT_END

/* The plan in that text, or NULL. What the reader notes is added to `notes`, which may be NULL. */
DiagPlan *sketch_plan(const char *text, const DiagFabric *fabric, GString *notes, GError **error);
