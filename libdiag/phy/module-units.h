/* Where a module's page holds each gauge, for the readers of files that fill it. */
#pragma once

#include <libdiag/phy/module.h>

/* Values of DIAG_FIELD_MODULE_IDENTIFIER from this one on state their length as CMIS does. */
enum {
	DIAG_FIRST_CMIS_IDENTIFIER = 5
};

typedef struct {
	DiagField first; /* the other lanes follow it */
	DiagField high;	 /* the low limit follows it */
	guint count;
	double unit; /* 0 for light, which is in microwatts or in whole dBm */
} DiagGaugeRow;

const DiagGaugeRow *diag_gauge_row(DiagGaugeKind kind);

/* module-store.c */

/* A module of which nothing is known yet. */
DiagModule diag_module_empty(void);

/* Replaces the port's module. No value may be NAN, other than a limit. */
void diag_port_set_module(DiagPort *port, const DiagModule *module);
