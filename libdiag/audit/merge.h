/*
 * One cause, one finding. Each rule reports all that it sees, and knows nothing of the others. Then
 * findings that share a cause and a subject are merged under the one that explains the most.
 */
#pragma once

#include <libdiag/api/audit.h>

typedef enum {
	DIAG_CAUSE_NONE,      /* nothing else explains such a finding */
	DIAG_CAUSE_SLOW,      /* a link runs below the rate that it should have */
	DIAG_CAUSE_SIGNAL,    /* a link corrupts bits, or goes down and up */
	DIAG_CAUSE_ABSENT,    /* a link, a node or an adapter of a host is not there */
	DIAG_CAUSE_MISCABLED, /* a cable is in the wrong place */
	DIAG_CAUSE_EXTRA,     /* a link or a node should not be there */
	DIAG_CAUSE_INACTIVE,  /* a link is up, but not Active */
	DIAG_CAUSE_SILENT,    /* something could not be read */
	DIAG_CAUSE_ADDRESS,   /* a LID or a GUID does not lead to one port */
	DIAG_CAUSE_ROUTING,
	DIAG_CAUSE_PARTITION,
} DiagCause;

/* The highest rank leads a merged finding; among equals, the most severe. */
typedef enum {
	DIAG_RANK_PAST = -2, /* it may be over, so anything that still holds comes first */
	DIAG_RANK_EFFECT,    /* it follows from other faults, or only hints at one */
	DIAG_RANK_FAULT,
	DIAG_RANK_CAUSE,  /* it says why */
	DIAG_RANK_INTENT, /* someone meant it, so what it explains does not raise its severity */
} DiagRank;

/* What a finding is about: a link, a node or a host from these functions, or the DiagFabric. */
typedef gconstpointer DiagSubject;

/* Both ends give the same subject. A port with no peer stands for itself. */
DiagSubject diag_subject_link(const DiagPort *port);
DiagSubject diag_subject_node(const DiagNode *node);

/* NULL, which is no subject, if the host is NULL or has no adapter in the fabric. */
DiagSubject diag_subject_host(const DiagFabric *fabric, const char *host);

typedef struct {
	DiagCause cause;
	DiagSubject subject;
} DiagTopic;

/* What a finding holds for the merging. Its row gives the cause and the rank to begin with. */
typedef struct {
	DiagCause cause;
	DiagRank rank;
	GPtrArray *subjects;
	guint n_needed; /* how many of its subjects others must explain, to take it in; 0 for all */
	GArray *explains; /* of DiagTopic, besides its own */
	char *clause; /* its words within another's message; NULL for its message, "" for none */
	gboolean of_links;	 /* see diag_finding_add_link() */
	gboolean is_inexcusable; /* it never joins a finding of DIAG_RANK_INTENT */
} DiagMerging;

DiagMerging *diag_finding_merging(DiagFinding *finding);

/* Adds a subject. diag_audit_add() has already added the link of its port. */
void diag_finding_about(DiagFinding *finding, DiagSubject subject);

/*
 * Adds both ends of one of several links that a finding sums up. An ignore list covers such a
 * finding only if it covers each of them.
 */
void diag_finding_add_link(DiagFinding *finding, const DiagPort *a, const DiagPort *b);

/* The finding also takes in those of a lower rank that have this cause and subject. */
void diag_finding_explains(DiagFinding *finding, DiagCause cause, DiagSubject subject);

/* Moves findings into the `merged` of those that explain them. The others keep their order. */
void diag_findings_merge(GPtrArray *findings);
