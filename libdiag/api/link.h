/* A link, judged from both of its ends. Either end stands for the link. */
#pragma once

#include <libdiag/api/port.h>

G_BEGIN_DECLS

/* More than one of the causes may hold. With none, a judged link is at its best. */
typedef struct {
	gboolean judged; /* FALSE if the rate or either end's masks are unknown */
	DiagRate active;
	DiagRate enabled;	      /* the best that both ends enable */
	DiagRate supported;	      /* the best that both ends support */
	gboolean trained_low;	      /* `active` is below `enabled`; unless `judged`, on hearsay */
	gboolean plane;		      /* 1X XDR, taken for one plane of a multi-plane port */
	const DiagPort *capped_by[2]; /* the ends that do not enable `supported`; NULL pads */
	const DiagPort *limited_by;   /* the end whose hardware can do less than the other's */
	gpointer reserved[4];
} DiagVerdict;

/* The rate of the port's link. Where the ends disagree, it is the lower. */
DiagRate diag_link_rate(const DiagPort *port);

/* Whether a cable makes the link: not so to an aggregation node, or inside an XDR switch. */
gboolean diag_link_is_cabled(const DiagPort *port);

DiagVerdict diag_link_verdict(const DiagPort *port);

/* The verdict in one line: "at its best". NULL if there is none. Free with g_free(). */
char *diag_link_verdict_text(const DiagPort *port);

/* For messages: "leaf-03/7 - gpu12 mlx5_2/1", or this end alone. Free with g_free(). */
char *diag_link_label(const DiagPort *port);

G_END_DECLS
