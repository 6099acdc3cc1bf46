/* What the two halves of the reader of ibstat, ibstatus and ibv_devinfo share. */
#pragma once

#include <libdiag/import/import.h>

#pragma GCC visibility push(hidden)

/* What a port's record says, whatever the tool calls it. */
typedef enum {
	DIAG_PART_STATE = 1 << 0,
	DIAG_PART_PHYSICAL = 1 << 1,
	DIAG_PART_WIDTH = 1 << 2,
	DIAG_PART_RATE = 1 << 3,
	DIAG_PART_LAYER = 1 << 4,
	DIAG_PART_END = 1 << 5, /* its last line, in some version */

	DIAG_PARTS_OF_IBSTATUS = DIAG_PART_STATE | DIAG_PART_PHYSICAL | DIAG_PART_RATE,
	DIAG_PARTS_OF_IBSTAT = DIAG_PARTS_OF_IBSTATUS | DIAG_PART_END,
} DiagPart;

/* A device is read into a fabric of its own, since its GUIDs come after its name. */
typedef struct {
	DiagFabric *scratch;
	DiagNode *node;
	DiagPort *port;
	guint64 device_rows, port_rows; /* a bit for each DiagListingRow that has come */
	guint parts;			/* those that the port has had */
	guint needed;			/* those that a whole record has; 0 if it was grepped */
	guint last_parts, last_needed;	/* of the port before */
	guint64 device_flags;
	gboolean has_device_flags;
} DiagListing;

typedef struct DiagListingRow DiagListingRow;

struct DiagListingRow {
	const char *label; /* in any letter case */
	/* FALSE if the value cannot be read. NULL if it is of no use. */
	gboolean (*read)(DiagListing *listing, const DiagListingRow *row, const char *value);
	guint which; /* a field or a text */
	gboolean of_port;
	guint parts;
	guint promises; /* nobody greps for this line, so the record goes on to have these parts */
};

/* adapter-values.c. The last row has no label. */
extern const DiagListingRow diag_listing_rows[];

/* Whether the text could be meant as a state or a rate. */
gboolean diag_listing_is_value(const char *text);

#pragma GCC visibility pop
