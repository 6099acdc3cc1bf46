/* Prometheus's text format. Each tool has a prefix, so that their files can share a folder. */
#pragma once

#include <stdio.h>

#include <libdiag/tools.h>

typedef struct {
	FILE *file;
	const char *prefix;
	const char *shared;	/* labels that every series of the file has, or NULL */
	char *family, *heading; /* the heading waits for the family's first sample */
	GHashTable *ports;	/* each port's labels, once they have been made */
	GHashTable *copies;	/* how many ports have had the same labels */
} Metrics;

Metrics metrics_begin(FILE *file, const char *prefix);
void metrics_end(Metrics *metrics);

/* A name that ends with "_total" is a counter's, and any other a gauge's. */
void metrics_family(Metrics *metrics, const char *name, const char *help);

/* `labels` may be NULL. */
void metrics_count(Metrics *metrics, const char *labels, guint64 value);
void metrics_real(Metrics *metrics, const char *labels, double value);

/* Appends a label. Its text may hold any bytes, and NULL is empty. */
void metrics_add_label(GString *labels, const char *name, const char *text);

/* Appends the labels of a node and, unless it is NULL, of its port. Their names get the prefix. */
void metrics_add_end(GString *labels, const char *prefix, const DiagNode *node,
		     const DiagPort *port);

/* The labels that name the port and its peer, the same for no two ports. */
const char *metrics_port(Metrics *metrics, const DiagPort *port);

/* The same without the peer's, so that they stay as they are when the link goes down. */
const char *metrics_port_alone(Metrics *metrics, const DiagPort *port);

/*
 * If the file holds metrics with this prefix, replaces them by those of a run that failed: what
 * `add_more` adds, which may be NULL, and "complete 0". Any other file is left alone.
 */
void metrics_mark_failed(const char *path, const char *prefix, void (*add_more)(Metrics *metrics));

/* Whether all was seen, and when; then, if there are ports, the rates of their links. */
void metrics_common(Metrics *metrics, gboolean complete, const GPtrArray *ports);
