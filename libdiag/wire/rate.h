/* How PortInfo encodes rates. */
#pragma once

#include <libdiag/api/rate.h>
#include <libdiag/wire/field.h>

/* The group of fields that carries a speed. */
typedef enum {
	DIAG_SPEEDS_BASE,
	DIAG_SPEEDS_VENDOR,
	DIAG_SPEEDS_EXT,
	DIAG_SPEEDS_EXT2,
	DIAG_N_SPEED_FAMILIES,
} DiagSpeedFamily;

/* The records that a port's speeds are worked out from. Any may be NULL. */
typedef struct {
	const DiagRecord *info;	  /* the port's PortInfo */
	const DiagRecord *masks;  /* port 0's PortInfo on a switch; otherwise `info` again */
	const DiagRecord *vendor; /* MlnxExtendedPortInfo */
	gboolean lacks_vendor;	  /* the device is known not to have that attribute */
} DiagLinkRecords;

/* The active rate. The fields keep stale values on a port that is down: check that first. */
DiagRate diag_decode_rate(const DiagLinkRecords *records);

/* The widths and speeds that the port supports, and those of them that it enables. */
DiagModes diag_decode_supported(const DiagLinkRecords *records);
DiagModes diag_decode_enabled(const DiagLinkRecords *records);
