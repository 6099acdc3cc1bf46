/* Capability masks: what each bit is called and what it means. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
	guint bit; /* the mask holds it as 1 << bit */
	const char *name;
	const char *aliases; /* other people's names for it, separated by spaces; or NULL */
	const char *meaning;
} DiagCapBit;

typedef struct {
	const char *name;	/* "capmask2" */
	const char *title;	/* "PortInfo CapabilityMask2" */
	guint width;		/* in bits */
	const DiagCapBit *bits; /* the defined ones; the last has no name */
} DiagCapSet;

/* Each set in turn; NULL past the last. Static. */
const DiagCapSet *diag_cap_set_nth(guint index);

/* The set of that name. Static. NULL with DIAG_ERROR_INVALID, which lists the sets. */
const DiagCapSet *diag_cap_set_find(const char *name, GError **error);

/* The bit's row, or NULL where the set does not define it. Static. */
const DiagCapBit *diag_cap_set_bit(const DiagCapSet *set, guint bit);

/*
 * Reads a value of the set: hexadecimal, with or without 0x, or with `decimal` a decimal one.
 * Fails with DIAG_ERROR_INVALID if it is too wide, or if its digits could be either.
 */
gboolean diag_cap_set_parse(const DiagCapSet *set, const char *text, gboolean decimal,
			    guint64 *value, GError **error);

G_END_DECLS
