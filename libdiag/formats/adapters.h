/* What the two halves of the reader of ibstat, ibstatus and ibv_devinfo share. */
#pragma once

#include <libdiag/formats/import.h>

#pragma GCC visibility push(hidden)

/* A device is read into a fabric of its own, since its GUIDs come after its name. */
typedef struct {
	DiagFabric *scratch;
	DiagNode *node;
	DiagPort *port;
	guint parts;	  /* the DiagPart bits that the port has had */
	guint needed;	  /* those that a whole record of this tool has */
	guint last_parts; /* those that the port before had */
	guint n_ports;	  /* how many a whole record lists; 0 if unknown */
	guint64 device_flags;
	gboolean has_device_flags;
} DiagListing;

typedef enum {
	DIAG_PART_STATE = 1,
	DIAG_PART_RATE = 2,
	DIAG_PART_GUID = 4,
	DIAG_PART_LAYER = 8,
} DiagPart;

/* adapter-values.c */
gboolean diag_listing_knows(const char *label);

/* FALSE if the value of a known label cannot be read. */
gboolean diag_listing_read(DiagListing *listing, const char *label, const char *value);

/* The DiagPart that a label gives, or 0. */
guint diag_listing_part(const char *label);

#pragma GCC visibility pop
