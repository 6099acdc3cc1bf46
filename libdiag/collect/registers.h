/* Reading NVIDIA's registers into the model. */
#pragma once

#include <libdiag/collect/collect.h>

/* Whether the attribute travels in NVIDIA's class, and so is for diag_registers_read(). */
gboolean diag_attr_is_in_vendor_class(DiagAttr attr);

/*
 * Reads afresh each such attribute of the groups that the ports offer. `obstacles` maps each of
 * their end ports to the DiagRecordState that says why its LID cannot be asked, or to 0.
 * Fails only if stopped.
 */
gboolean diag_registers_read(DiagEngine *engine, const DiagSettings *settings,
			     const GPtrArray *ports, guint groups, GHashTable *obstacles,
			     GError **error);
