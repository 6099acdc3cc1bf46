/* The capability masks that the model holds for a port. */
#pragma once

#include <libdiag/api/capability.h>
#include <libdiag/api/port.h>

G_BEGIN_DECLS

typedef struct {
	const DiagCapSet *set;
	const DiagPort *port; /* NULL for a value that belongs to no port */
	gboolean known;
	guint64 value;
	guint64 unasked; /* bits that are clear only because nobody asked about them */
} DiagMask;

/*
 * One of the port's masks. Of a width or speed field, it is what the port supports; on a switch's
 * port 0, what any of the other ports does.
 */
DiagMask diag_port_mask(const DiagPort *port, const DiagCapSet *set);

/* Appends to an array of DiagMask the two masks of PortInfo, known or not, and any other known. */
void diag_port_add_masks(const DiagPort *port, GArray *masks);

/* "0x1c32", as wide as the set; NULL for unknown. Free with g_free(). */
char *diag_mask_text(const DiagMask *mask);

G_END_DECLS
