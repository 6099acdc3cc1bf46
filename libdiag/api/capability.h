/* Capability masks: what each bit is called and what it means. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
	guint bit; /* the mask holds it as 1 << bit; in a set of codes, the code */
	const char *name;
	const char *aliases; /* other people's names for it, separated by spaces; or NULL */
	const char *meaning;
} DiagCapBit;

typedef enum {
	DIAG_CAPS_OF_PORT,
	DIAG_CAPS_OF_DEVICE,
	DIAG_CAPS_OF_LINK, /* a width or speed field */
	DIAG_CAPS_CODES,   /* a value is one code, not a mask */
} DiagCapKind;

typedef struct {
	const char *name;  /* "capmask2" */
	const char *title; /* "PortInfo CapabilityMask2" */
	guint width;	   /* in bits */
	DiagCapKind kind;

	/* The rest is the library's own. Read the bits through diag_cap_set_bit(). */
	guint field; /* where the model keeps it */
	const DiagCapBit *bits, *inherited;
} DiagCapSet;

/* Each set in turn; NULL past the last. Static. */
const DiagCapSet *diag_cap_set_nth(guint index);

/* The set of that name. Static. NULL with DIAG_ERROR_INVALID, which lists the sets. */
const DiagCapSet *diag_cap_set_find(const char *name, GError **error);

/* One more than the set's highest possible bit, or code. */
guint diag_cap_set_size(const DiagCapSet *set);

/* The bit's row, or NULL where the set does not define it. Static. */
const DiagCapBit *diag_cap_set_bit(const DiagCapSet *set, guint bit);

/* The meaning of a value that is not to be read bit by bit, such as "all supported"; or NULL. */
const char *diag_cap_set_special(const DiagCapSet *set, guint64 value);

/*
 * Reads a value of the set: hexadecimal, with or without 0x, or with `decimal` a decimal one.
 * Fails with DIAG_ERROR_INVALID if it is too wide, or if its digits could be either.
 */
gboolean diag_cap_set_parse(const DiagCapSet *set, const char *text, gboolean decimal,
			    guint64 *value, GError **error);

typedef struct {
	const DiagCapSet *set;
	const DiagCapBit *bit;
} DiagCapMatch;

/*
 * The bits of that name, as libibmad, the kernel, OpenSM or verbs spell it; "SET:NAME" and
 * "SET:NUMBER" pick the set. Returns DiagCapMatches in the order of the sets, to free with
 * g_array_unref(); or NULL with DIAG_ERROR_INVALID.
 */
GArray *diag_cap_find(const char *name, GError **error);

G_END_DECLS
