/* The jobs of ibcapdump, a file each. */
#pragma once

#include <src/common/describe.h>
#include <src/common/tool.h>

/* masks.c: printing masks, and reading them from the command line or from ports. */

GArray *masks_new(void);
void masks_print(Output *out, const GArray *masks);
void masks_print_list(Output *out, char **names, gboolean with_bits, GError **error);
void masks_explain(Output *out, const GArray *matches);

/* One item of a list of bits. */
void bit_describe(Output *out, const DiagCapSet *set, guint bit);

/* Appends the mask of "SET=VALUE". */
gboolean masks_parse(const char *text, gboolean decimal, GArray *masks, GError **error);

/* Appends the masks of the ports, each once. With `classes`, their agents are asked first. */
gboolean masks_of_ports(Tool *tool, const DiagSelection *selection, gboolean classes, GArray *masks,
			GError **error);

/* local.c: what only this host's drivers know. */

/* Appends the masks of the ports' adapters. Unless `out` is NULL, describes each adapter too. */
void local_add_masks(Output *out, const GPtrArray *ports, GArray *masks);

/* verbs.c: returns why there are no masks of direct verbs, or none at all; or NULL. */
char *verbs_add_masks(const DiagNode *node, GArray *masks);

/* protocol.c: the kernel's word for the device's protocol, such as "ib" or "opa"; or NULL. */
char *protocol_of_device(const char *device);

/* records.c */
void cm_describe(Output *out, const DiagCmMessage *message, gboolean as_row);
gboolean records_decode(Tool *tool, const GPtrArray *words, gboolean decimal, GError **error);

/* capture.c */
gboolean capture_print(Tool *tool, const char *path, GError **error);

/* questions.c */

/* Whether every port has the bit, over the masks of those ports. */
Status question_has(Tool *tool, const GArray *matches, const GPtrArray *ports, const GArray *masks);
Status question_lacks(Tool *tool, const GArray *matches, const GPtrArray *ports);

/* groups.c */
void groups_print(Output *out, const GPtrArray *ports, gboolean verbose);

/* diff.c */
gboolean diff_print(Tool *tool, gboolean decimal, GError **error);
