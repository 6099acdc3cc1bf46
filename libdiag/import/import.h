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
#include <libdiag/import/later.h>

typedef struct DiagImporter DiagImporter;
typedef struct DiagHostBook DiagHostBook;

/* The lines of a file that no format has taken. */
typedef struct {
	guint count, first_line;
	GPtrArray *tools;    /* those that have been noted */
	const char *command; /* after the last prompt, while none of its output has been read */
	guint command_line;
	gboolean has_output;
} DiagUnread;

typedef struct {
	DiagFabric *fabric;
	GHashTable *nodes;  /* by each key that the input has named them by */
	GHashTable *listed; /* "FILE:LINE", by each linked port that had a line of its own */
	GHashTable *regexes;
	char *restated;	       /* tells of the first port whose rate a later line has changed */
	GError *fatal;	       /* set by a format to refuse the whole file */
	guint skip_groups;     /* as in DiagSettings */
	gboolean among_others; /* several paths were given, so members are named with theirs */
	DiagHostBook *hosts;
	DiagLater *later; /* the caller's; may be NULL */

	/* The file being read. */
	gboolean found;	  /* it has named a node */
	const char *kind; /* of the lines being read */
	gboolean wordy;	  /* as its importer is, unless that says otherwise */
	GPtrArray *kinds; /* those that have named a node */
	guint64 size,
		unlimited_size; /* of the lines that count towards the limit, and the others */
	DiagUnread unread;

	/* The line being read. It is valid only until the next one. */
	const DiagLines *lines;
	const DiagImporter *importer;
	gpointer state; /* the importer's own, zeroed when it takes over */
	const char *line;
	guint number;	   /* a format that holds lines back sets it again for each */
	char heading[256]; /* the line before it, if no format took that one */
	guint64 line_size;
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

/* Of the files in a folder or an archive, those that tell more are read first. */
typedef enum {
	DIAG_TELLS_DETAILS, /* of nodes that other files may list */
	DIAG_TELLS_ADAPTERS,
	DIAG_TELLS_ADAPTERS_IN_FULL,
	DIAG_TELLS_LINKS, /* from here on it lists the fabric, and only the first is read in full */
	DIAG_TELLS_LINKS_AND_STATES,
	DIAG_TELLS_NODES_AND_LINKS,
	DIAG_TELLS_ATTRIBUTES,
	DIAG_TELLS_ALL,
} DiagFullness;

struct DiagImporter {
	const char *name;	   /* in the report, and in the list of known kinds */
	const DiagLineRule *rules; /* the first that matches is used; the last has no pattern */
	const char *resembles;	   /* matches a line that is its own, but that no rule can read */
	gsize state_size;
	void (*leave)(DiagImport *import);    /* at the end of its lines; may be NULL */
	gboolean (*take)(DiagImport *import); /* may take a line before the rules see it; or NULL */
	/* The node that a line of its own which cannot be read is about, or NULL. May be NULL. */
	DiagNode *(*subject)(const DiagImport *import);
	gboolean unlimited; /* forwarding tables: its lines do not count towards DIAG_MAX_INPUT */
	gboolean wordy;	    /* it prints many lines of no use, which are not told as passed over */
	DiagFullness rank;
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
extern const DiagImporter diag_ibdiagnet_net_dump_importer;
extern const DiagImporter diag_ibqueryerrors_importer;
extern const DiagImporter diag_rdma_link_importer;
extern const DiagImporter diag_sysfs_grep_importer;

/* container/container.c */

/* A file of any known kind, an archive, a folder, or "-". */
gboolean diag_import_path(DiagImport *import, const char *path, GError **error);

/* paste/paste.c */

/* Takes `bytes`. */
gboolean diag_import_text(DiagImport *import, const char *name, GString *bytes, GError **error);

/* import.c */

DiagImport *diag_import_new(void);
void diag_import_free(DiagImport *import);

/* For a model of its own, with the other's settings and compiled patterns. */
DiagImport *diag_import_new_beside(const DiagImport *other);

/* Each format in turn; NULL past the last. */
const DiagImporter *diag_importer_nth(guint index);

/* Offers the line to the formats, and returns whether one took it. */
gboolean diag_import_try_line(DiagImport *import);

/* Notes it if a line that none took tells of trouble, or looks like data. FALSE if neither. */
gboolean diag_import_note_trouble(DiagImport *import);

/* Lets the current format finish what it holds. */
void diag_import_end_format(DiagImport *import);

/* The start of a line, without anything that may be a key. Free with g_free(). */
char *diag_import_quote(const char *line);

/* Notes what the files left open, and hands over the model. It still needs diag_fabric_finish(). */
DiagFabric *diag_import_finish(DiagImport *import);

/* Notes what is missing, with the file and the line. */
void diag_import_missing(DiagImport *import, DiagScope scope, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Sets `fatal` if there are too many nodes. FALSE if the file has been refused. */
gboolean diag_import_check_size(DiagImport *import);

/* sieve.c: quick tests of the line against all formats at once. A "may" can err towards TRUE. */

gboolean diag_import_may_open(DiagImport *import);
gboolean diag_import_may_be_trouble(DiagImport *import);

/* The format that the line would open, or NULL. */
const DiagImporter *diag_import_opened(DiagImport *import);

/* How much of the line's start must go for it to open a format; 0 if nothing will do. */
gsize diag_import_opening_at(DiagImport *import);

/* match.c. What was captured is valid until the next line. */

/* `pattern` must be static: it is compiled once. */
gboolean diag_import_matches(DiagImport *import, const char *pattern);

/* The same for a pattern that a function makes, when it is first needed. */
gboolean diag_import_matches_made(DiagImport *import, char *(*make)(void));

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

/* The same for a width, such as "4x", and the speed of a lane. */
void diag_import_lane_rate(DiagImport *import, DiagPort *port, const char *width, const char *lane);

/* The speed that a lane's rate stands for, such as "50", "53.125 Gbps" or "FDR10". */
DiagSpeed diag_speed_of_lane(const char *text);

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

/* adapters.c: a host's own adapters, and which host's lines are being read. */

DiagHostBook *diag_host_book_new(void);
void diag_host_book_free(DiagHostBook *book);

void diag_import_set_host(DiagImport *import, const char *host);
void diag_import_set_unnamed_host(DiagImport *import, const char *file);

/* NULL unless the input has named the host. */
const char *diag_import_host(const DiagImport *import);

/* For a host that has listed nothing. */
void diag_import_count_host(DiagImport *import, const char *host);

/* Records that the node is the current host's. */
void diag_import_own_node(DiagImport *import, DiagNode *node);

/* Adds an adapter that was read into a fabric of its own. `tool` is static. */
DiagNode *diag_import_adapter(DiagImport *import, const DiagNode *read, const char *tool);

/* The same for all of that fabric's nodes, with what is missing of them. */
void diag_import_adapters(DiagImport *import, const DiagFabric *read, const char *tool);

/* Once all is read, gives adapters their hosts. Among several, "mlx5_0" becomes "gpu01 mlx5_0". */
void diag_import_name_adapters(DiagImport *import);

/* container/fill.c */

/* Adds what only the file `name`, which `lesser` has read, tells of the fabric. */
void diag_import_fill(DiagImport *import, const DiagImport *lesser, const char *name,
		      const char *fullest);

/* forwarding-tables.c: notes a table whose switch is not in the topology. */
void diag_import_check_tables(DiagImport *import);

/* ibnetdiscover-cache.c */

gboolean diag_is_cache(const GString *bytes);

/* An ibnetdiscover --cache file as the text of a snapshot. NULL if it cannot be loaded. */
GString *diag_cache_convert(const char *name, const GString *bytes, GError **error);

/* name-map.c */

/* GUIDs to names, for diag_fabric_finish(). Remarks on its lines are added to `warnings`. */
GHashTable *diag_name_map_read(DiagLines *lines, GPtrArray *warnings, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagImport, diag_import_free)
