/* The jobs of ibcapdump, a file each. */
#pragma once

#include <src/common/describe.h>
#include <src/common/tool.h>

/* masks.c: printing masks, and reading them from the command line. */

GArray *masks_new(void);
void masks_print(Output *out, const GArray *masks);
void masks_print_list(Output *out, char **names, gboolean with_bits, GError **error);
void masks_explain(Output *out, const char *name, GError **error);

/* The value, or of a code the one bit that has its number. */
guint64 mask_bits(const DiagMask *mask);

/* One item of a list of bits. */
void bit_describe(Output *out, const DiagCapSet *set, guint bit);

/* Appends the mask of "SET=VALUE". */
gboolean masks_parse(const char *text, gboolean decimal, GArray *masks, GError **error);

/* ports.c */

/* Reads the masks of the ports' agents into the model, and says why some are missing. */
gboolean ports_ask_agents(Tool *tool, DiagSelection *selection, GError **error);

/* Appends the ports' masks, each once. */
void ports_add_masks(const DiagSelection *selection, GArray *masks);

/* local.c: what only this host's drivers know. */

/* Appends the masks of the ports' adapters. Unless `out` is NULL, describes each adapter too. */
void local_add_masks(Output *out, const GPtrArray *ports, GArray *masks);

/* Says how to get the masks that are still unknown. */
void local_note_unknown(const GArray *masks);

/* cm.c */

/* What is uncertain in the message as cm_describe() shows it, or NULL. */
const char *cm_caveat(const DiagCmMessage *message);
void cm_describe(Output *out, const DiagCmMessage *message, gboolean as_row);

/* records.c */

/* Decodes the words and the operands. With `has`, it answers that question and shows no more. */
Status records_decode(Tool *tool, const GPtrArray *words, gboolean decimal, const char *has,
		      GError **error);

/* capture.c */
gboolean capture_print(Tool *tool, const char *path, GError **error);

/* questions.c: a question is the bits that a name leads to, as diag_cap_find() gives them. */

GArray *question_parse(const char *name, GError **error);

/* The DiagGroups that must be read to answer it. */
guint question_groups(const GArray *matches);

/* Whether a switch answers it by its external ports. */
gboolean question_is_of_links(const GArray *matches);

/* Whether the decoded masks have the bit. */
Status question_answer_decoded(Tool *tool, const GArray *matches, const GArray *masks,
			       GError **error);

/* Whether every port has the bit. `masks` come before those that the model holds. */
Status question_answer(Tool *tool, const GArray *matches, const GPtrArray *ports,
		       const GArray *masks, gboolean only_lacking);

/* groups.c */
void groups_print(Output *out, const GPtrArray *ports, gboolean verbose);

/* diff.c */
gboolean diff_print(Tool *tool, gboolean decimal, GError **error);
