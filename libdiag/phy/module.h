/* The cable or transceiver in a port, and the chip behind it. */
#pragma once

#include <libdiag/fabric/fabric.h>

enum {
	DIAG_MAX_LANES = 4,
	DIAG_MODULE_TEXT_SIZE = 17,
	DIAG_NO_LIGHT_DBM = -40,
};

/* The first five are the codes of DIAG_FIELD_MODULE_TYPE. */
typedef enum {
	DIAG_MODULE_UNKNOWN,
	DIAG_MODULE_ACTIVE,
	DIAG_MODULE_OPTICAL,
	DIAG_MODULE_COPPER,
	DIAG_MODULE_UNPLUGGED,
} DiagModuleKind;

typedef enum {
	DIAG_GAUGE_CELSIUS,
	DIAG_GAUGE_VOLTS,
	DIAG_GAUGE_TX_DBM,
	DIAG_GAUGE_RX_DBM,
	DIAG_GAUGE_BIAS_MA,
	DIAG_N_GAUGES
} DiagGaugeKind;

/* What a module measures, with its own alarm limits. */
typedef struct {
	guint count; /* of values: 1, or one for each lane; 0 if it does not measure this */
	double values[DIAG_MAX_LANES];
	double low, high; /* NAN if it has none */
} DiagGauge;

typedef struct {
	gboolean known; /* without this, all else is 0 */
	DiagModuleKind kind;
	/* These are empty if unknown, and may hold any bytes. */
	char vendor[DIAG_MODULE_TEXT_SIZE], part[DIAG_MODULE_TEXT_SIZE];
	char serial[DIAG_MODULE_TEXT_SIZE];
	double length_m; /* 0 if unknown, as for a transceiver that takes any fibre */
	DiagGauge gauges[DIAG_N_GAUGES];
	gboolean rx_is_false; /* every lane reads as dark, though the link is not down */
} DiagModule;

DiagModule diag_port_module(const DiagPort *port);

/* "optical", "active", "copper" or "unplugged"; NULL for unknown. Static. */
const char *diag_module_kind_name(DiagModuleKind kind);

/* The lane with the lowest value, from 0; or -1 if there is no value to believe. */
int diag_module_weakest_lane(const DiagModule *module, DiagGaugeKind kind);

/* Each is NAN where it is unknown. */
typedef struct {
	double celsius, warning_celsius;
	double uptime; /* in seconds */
} DiagChip;

DiagChip diag_node_chip(const DiagNode *node);
