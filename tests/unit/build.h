/* Builds small fabrics for tests. Call diag_fabric_finish() once the nodes are added. */
#pragma once

#include <libdiag/fabric/private.h>

/* Both have the capability bits for every speed, and are of a model without FDR10. */
DiagNode *build_switch(DiagFabric *fabric, guint64 guid, const char *description, guint lid);

/* Returns port 1, whose GUID is the node's plus 1. */
DiagPort *build_adapter(DiagFabric *fabric, guint64 guid, const char *description, guint lid);

/* Adds a port that is down, or returns the one that is there. It supports and enables 4X NDR. */
DiagPort *build_port(DiagNode *node, guint number);

/* Rates are written like "4xHDR". The port also gets every narrower and slower one but FDR10. */
void build_modes(DiagPort *port, const char *supported, const char *enabled);

/* Links the ports, and makes both Active at that rate. */
void build_link(DiagPort *port, DiagPort *peer, const char *rate);

/* A finished fabric from a file's text, or NULL. */
DiagFabric *build_from_text(const char *text, GError **error);

/* The fabric as the writer of that name puts it. Free with g_free(). */
char *build_text(const DiagFabric *fabric, const char *writer);

/* Checks that there is an error of that code, whose message holds the words. */
void check_error(const GError *error, DiagError code, const char *words);
