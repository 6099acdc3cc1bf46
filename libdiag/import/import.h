/*
 * Reading files into the model.
 *
 * A text format is a table of line patterns. Each line is offered to the format that took the last
 * one, and then to the patterns that may open another, so one file can hold several pastes with
 * prose around them.
 */
#pragma once

#include <libdiag/base/lines.h>
#include <libdiag/host/private.h>

typedef struct DiagImporter DiagImporter;

typedef struct {
	DiagFabric *fabric;
	GHashTable *nodes;  /* by each key that the input has named them by */
	GHashTable *listed; /* "FILE:LINE", by each linked port that had a line of its own */
	GHashTable *regexes;
	char *restated;	   /* tells of the first port whose rate a later line has changed */
	GError *fatal;	   /* set by a format to refuse the whole file */
	guint skip_groups; /* as in DiagSettings */
	gboolean found;	   /* the file has named a node */
	guint64 size;	   /* of the file's lines that count towards the limit */

	/* The line being read. It is valid only until the next one. */
	const DiagLines *lines;
	const DiagImporter *importer;
	gpointer state; /* the importer's own, zeroed when it takes over */
	const char *line;
	guint number;	   /* a format that holds lines back sets it again for each */
	char heading[256]; /* the line before it, if no format took that one */
	GMatchInfo *match;
	GPtrArray *captures;
	gboolean bad;	   /* something that was captured makes no sense */
	gboolean declined; /* a rule with a loose pattern found that the line is not its own */
} DiagImport;

typedef struct {
	gboolean opens; /* it is proof of this format, wherever it stands */
	const char *pattern;
	/* FALSE if the line cannot be read after all. NULL for lines that hold nothing of use. */
	gboolean (*read)(DiagImport *import);
} DiagLineRule;

struct DiagImporter {
	const char *name;	   /* in the list of known kinds; NULL if another name covers it */
	const DiagLineRule *rules; /* the first that matches is used; the last has no pattern */
	const char *resembles;	   /* matches a line that is its own, but that no rule can read */
	gsize state_size;
	void (*leave)(DiagImport *import);    /* at the end of its lines; may be NULL */
	gboolean (*take)(DiagImport *import); /* may take a line before the rules see it; or NULL */
	/* The node that a line of its own which cannot be read is about, or NULL. May be NULL. */
	DiagNode *(*subject)(const DiagImport *import);
	gboolean unlimited; /* forwarding tables: its lines do not count towards DIAG_MAX_INPUT */
};

extern const DiagImporter diag_snapshot_importer;
extern const DiagImporter diag_ibnetdiscover_importer;
extern const DiagImporter diag_ibnetdiscover_ports_importer;
extern const DiagImporter diag_iblinkinfo_importer;
extern const DiagImporter diag_smpquery_importer;
extern const DiagImporter diag_ibstat_importer;
extern const DiagImporter diag_ibdiagnet_db_importer;
extern const DiagImporter diag_ibdiagnet_cables_importer;
extern const DiagImporter diag_mlxlink_importer;
extern const DiagImporter diag_mlxlink_json_importer;
extern const DiagImporter diag_forwarding_tables_importer;
extern const DiagImporter diag_subnet_list_importer;

/* import.c */

DiagImport *diag_import_new(void);
void diag_import_free(DiagImport *import);

/* A file of any known kind, a sysfs tree, or "-". */
gboolean diag_import_path(DiagImport *import, const char *path, GError **error);

/* Takes `bytes`. */
gboolean diag_import_text(DiagImport *import, const char *name, GString *bytes, GError **error);

/* Notes what the files left open, and hands over the model. It still needs diag_fabric_finish(). */
DiagFabric *diag_import_finish(DiagImport *import);

/* Notes what is missing, with the file and the line. */
void diag_import_missing(DiagImport *import, DiagScope scope, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Sets `fatal` if there are too many nodes. FALSE if the file has been refused. */
gboolean diag_import_check_size(DiagImport *import);

/* match.c. What was captured is valid until the next line. */

/* `pattern` must be static: it is compiled once. */
gboolean diag_import_matches(DiagImport *import, const char *pattern);

/* A named group of the pattern that matched last. NULL if it took no part. */
char *diag_import_capture(DiagImport *import, const char *group);

/* The same as a description, in which our own writers escape some bytes. */
const char *diag_import_text_of(DiagImport *import, const char *group);

/* The group "value", without a remark that somebody has put after it. */
const char *diag_import_value(DiagImport *import);

/* A group as a number. It is 0 if the group took no part; past `max` it also sets `bad`. */
guint64 diag_import_number(DiagImport *import, const char *group, guint base, guint64 max);

/* A group such as "Switch", "SW", "Rt" or "CA". */
DiagNodeType diag_import_type(DiagImport *import, const char *group);

/* Gives the port a rate, and notes if that contradicts an earlier line. */
void diag_import_state_rate(DiagImport *import, DiagPort *port, DiagRate rate);

/* Gives the port the rate that DIAG_RE_RATE captured, if it took part. */
void diag_import_rate(DiagImport *import, DiagPort *port);

/* identity.c: which node a line is about, since each format names nodes in its own way. */

/* Whatever the line says of a node and one of its ports. The rest stays 0 or NULL. */
typedef struct {
	DiagNode *node;	     /* if it is known already */
	const char *weak_id; /* joins hearsay to a record, but never two records */
	const char *id; /* a key that is unique to the node; without it, the GUIDs are the keys */
	DiagNodeType type;
	guint64 guid;
	const char *description;
	guint port;
	guint64 port_guid;
	guint lid;
	gboolean has_lid;
	gboolean hearsay; /* the line is about the other end of a link */
} DiagMention;

DiagNode *diag_import_node(DiagImport *import, const DiagMention *mention);
DiagPort *diag_import_port(DiagImport *import, const DiagMention *mention);

/* The node that the mention is about, if it has come up before. */
DiagNode *diag_import_lookup(DiagImport *import, const DiagMention *mention);

/* Records what the line of `port` says of its link. */
void diag_import_link(DiagImport *import, DiagPort *port, DiagPort *far);

/* Notes peers that have no record, and for links that only one end lists. */
void diag_import_check_links(DiagImport *import);

/* ibnetdiscover-cache.c */

gboolean diag_is_cache(const GString *bytes);

/* An ibnetdiscover --cache file as the text of a snapshot. NULL if it cannot be loaded. */
GString *diag_cache_convert(const char *name, const GString *bytes, GError **error);

/* name-map.c */

/* GUIDs to names, for diag_fabric_finish(). Remarks on its lines are added to `warnings`. */
GHashTable *diag_name_map_read(DiagLines *lines, GPtrArray *warnings, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagImport, diag_import_free)
