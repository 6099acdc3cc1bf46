/* How to talk to a live fabric. */
#pragma once

#include <signal.h>

#include <glib.h>

G_BEGIN_DECLS

enum {
	DIAG_DEFAULT_WINDOW = 8,
	DIAG_MAX_WINDOW = 127,		/* a larger one is capped */
	DIAG_DEFAULT_TIMEOUT_MS = 2150, /* what switches promise, with a RespTimeValue of 19 */
	DIAG_MAX_TIMEOUT_MS = 600000
};

typedef enum {
	DIAG_LOG_WARNING,   /* something that the user should know, and that stops nothing */
	DIAG_LOG_MAD_ERROR, /* a try that failed; it may yet be made good */
	DIAG_LOG_MAD,	    /* every MAD sent or received */
} DiagLogLevel;

/* A zeroed struct gives the defaults. Its strings must last as long as the source using it. */
typedef struct {
	const char *device; /* the local adapter, or NULL to choose one */
	guint port;	    /* its port, or 0 to choose one */
	guint timeout_ms;   /* how long to wait for a reply */
	guint window;	    /* SMPs in flight */
	guint64 m_key;
	guint64 sa_key;
	guint pkey_index; /* for MADs other than SMPs, or 0 to find the default partition's */
	guint sm_lid;	  /* where the subnet administrator is, or 0 to ask the local port */
	gboolean skip_vendor_info; /* sweeps do not ask for the attribute that reveals FDR10 */
	gboolean force_pkey_index; /* take `pkey_index` even if it is 0 */
	const char *name_map;	   /* a node name map's path, or NULL */

	/* Once this is not 0, reading stops and what is known is marked incomplete. May be NULL. */
	const volatile sig_atomic_t *stop;

	/* These may be NULL. Messages up to `log_level` are passed on. */
	void (*progress)(guint n_nodes, gboolean done, gpointer user_data);
	void (*log)(DiagLogLevel level, const char *message, gpointer user_data);
	DiagLogLevel log_level;
	gpointer user_data;

	/* Follows a long read after the sweep, and ends with `done` at `total`. May be NULL. */
	void (*read_progress)(guint done, guint total, gpointer user_data);

	/* Files may be read without what belongs to these DiagGroups, which saves time and memory.
	 */
	gsize skip_groups;

	gpointer reserved[10]; /* room for later settings; leave it zeroed */
} DiagSettings;

G_END_DECLS
