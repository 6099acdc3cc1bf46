/* The model's insides, for the folders that fill it. */
#pragma once

#include <libdiag/fabric/index.h>
#include <libdiag/fabric/missing.h>
#include <libdiag/fabric/sources.h>
#include <libdiag/fabric/table.h>
#include <libdiag/wire/private.h>

/* A subnet has 49,151 LIDs, so this is far past any fabric. */
enum {
	DIAG_MAX_NODES = 500000
};

enum {
	DIAG_MAX_ADAPTER_PORT = 2
};

/* A node's first texts are its names. */
#define DIAG_N_NAMES (DIAG_TEXT_DESCRIPTION + 1)

struct DiagFabric {
	GPtrArray *nodes;
	GHashTable *by_guid; /* the first node with each GUID */
	DiagIndex *index;
	DiagPort *origin;
	char *source;
	gint64 time;
	gboolean swept;		/* the source set out to list the whole subnet */
	gboolean of_some_hosts; /* an excerpt: only their links and their leaves' are there */
	gboolean of_this_host;	/* its own adapters, read just now */
	gboolean is_fleet;	/* the adapters of several hosts, as each host listed them */
	GArray *source_notes, *remarks;		 /* of DiagSourceNote and DiagRemark */
	GArray *noted;				 /* of DiagMissing */
	guint8 lacks_anywhere, lacks_everywhere; /* a bit for each DiagScope */
	guint64 table_bytes;			 /* the size of all its ports' tables */
	GStringChunk *strings;			 /* every text that it has handed out */
};

struct DiagNode {
	DiagFabric *fabric;
	guint64 guid;
	DiagNode *twin; /* the next node with the same GUID */
	DiagRecord *records;
	DiagPort **ports; /* by number; NULL where nothing is known */
	const char *texts[DIAG_N_TEXTS];
	const char *host;
	const char *foreign; /* attributes of a later version, as the snapshot had them */
	const char *label;   /* where the name alone will not do */
	guint index;
	guint16 n_slots;
	guint8 type;
	guint8 lacks; /* a bit for each DiagScope */
	guint8 unrecorded : 1;
	guint8 shares_name : 1;
	guint8 is_virtual : 1; /* sysfs shows that it has a physical function */
};

struct DiagPort {
	DiagNode *node;
	DiagPort *peer;
	DiagRecord *records;
	DiagTable *tables;
	DiagRoute *route;	 /* how a live end port was reached */
	DiagRate *rate_in_words; /* where the source gave no fields to decode */
	DiagRate *could_be;	 /* what the source says that both ends support, if it is more */
	gint64 counted_at;	 /* when its counters were read; 0 if unknown */
	guint64 *rises;		 /* of each counter, where the source watched them itself */
	const char *panel;	 /* its label on the front panel */
	const char *foreign;	 /* as for a node */
	const char *dispute; /* how two files disagree about it, in words that follow its label */
	guint64 guid;
	guint8 number;
	guint8 link_layer;
	guint8 far_silent;
	guint8 unnumbered; /* the source did not say which port it is */
};

DiagFabric *diag_fabric_new(void);
DiagNode *diag_fabric_add_node(DiagFabric *fabric, guint64 guid, DiagNodeType type);

/* A copy of `text` that lasts as long as the fabric; or `old`, if that says the same. */
const char *diag_fabric_keep_text(DiagFabric *fabric, const char *old, const char *text);

/* The first node with the GUID, or NULL; the others follow through `twin`. */
DiagNode *diag_fabric_lookup(const DiagFabric *fabric, guint64 guid);

/* Makes diag_fabric_lookup() right again, after a node's GUID has changed. */
void diag_fabric_reindex(DiagFabric *fabric);

/* Frees the nodes that are keys of the table. */
void diag_fabric_remove_nodes(DiagFabric *fabric, GHashTable *nodes);

/* Adds a copy of the port as it is now, on a copy of its node, without its link. */
DiagPort *diag_fabric_copy_port(DiagFabric *fabric, const DiagPort *port);

/*
 * The InfiniBand ports that can have a cable. An XDR adapter's second device, which shows the same
 * port again as its planes, is left out.
 */
GPtrArray *diag_fabric_infiniband_ports(const DiagFabric *fabric);

/* Not so if the source gives no states, or leaves out the ports that are down. */
gboolean diag_fabric_shows_disabled(const DiagFabric *fabric);

/*
 * Names, labels and sorts the nodes. Call it after adding any. `aliases` maps GUIDs, as
 * pointers to guint64, to names; it may be NULL.
 */
void diag_fabric_finish(DiagFabric *fabric, GHashTable *aliases);

/* Whether the port is an end port with the target's LID or port GUID. */
gboolean diag_port_is_target(const DiagPort *port, const DiagTarget *target);

/* Whether the LID is one of the end port's. */
gboolean diag_port_owns_lid(const DiagPort *port, guint lid);

void diag_node_free(DiagNode *node);
DiagPort *diag_node_add_port(DiagNode *node, guint number);
void diag_node_set_type(DiagNode *node, DiagNodeType type);

/* The reverse of diag_node_type_name(); unknown for NULL or any other text. */
DiagNodeType diag_node_type_from_name(const char *name);

/* From a device's type as the driver gives it: "MT4129" is "MT" and the device ID. */
void diag_node_set_model(DiagNode *node, const char *type);

void diag_node_set_text(DiagNode *node, DiagNodeText which, const char *text);
void diag_node_set_description(DiagNode *node, const char *description);

/* Sets the firmware version and the board ID, as far as a record of GeneralInfo gives them. */
void diag_node_take_firmware(DiagNode *node, const DiagRecord *record);

/* These take the record, in place of any of the same attribute. */
void diag_node_store(DiagNode *node, DiagRecord *record);
void diag_port_store(DiagPort *port, DiagRecord *record);

/* A field of one of the node's own attributes; 0 if it is unknown. */
guint64 diag_node_get(const DiagNode *node, DiagField field);

/* Sets one field, where diag_port_get() will find it. */
void diag_node_set(DiagNode *node, DiagField field, guint64 value);
void diag_port_set(DiagPort *port, DiagField field, guint64 value);

void diag_port_free(DiagPort *port);
void diag_port_set_route(DiagPort *port, const DiagRoute *route);
void diag_port_set_rate_in_words(DiagPort *port, DiagRate rate);
void diag_port_set_could_be(DiagPort *port, DiagRate rate);
void diag_port_set_panel(DiagPort *port, const char *label);

/* Sets the GID prefix and the port GUID from a GID's text, if it is one. */
void diag_port_set_gid(DiagPort *port, const char *gid);

/* From the layer's name. Old kernels give none: then set the capability mask first. */
void diag_port_set_link_layer(DiagPort *port, const char *name);

/* Both first undo any link that the ports had. */
void diag_port_link(DiagPort *port, DiagPort *peer);
void diag_port_unlink(DiagPort *port);

/* diag_port_missing_text() joins these two. */
#define DIAG_FAR_END_SILENT "the link is up, but its far end gave no answer"
char *diag_port_unread_text(const DiagPort *port);

DiagLinkRecords diag_port_link_records(const DiagPort *port);
gboolean diag_port_is_external(const DiagPort *port);
gboolean diag_port_has_capability(const DiagPort *port, guint bit);
gboolean diag_node_has_vendor_port_info(const DiagNode *node);

/* Whether a state is undefined, or the two contradict each other. */
gboolean diag_port_states_are_impossible(const DiagPort *port);

/* Whether the port, or what it leads to, gave no answer that can be believed. */
gboolean diag_port_hides_far_end(const DiagPort *port);

/* Whether its name is the one that all of its kind leave the factory with. */
gboolean diag_node_has_factory_name(const DiagNode *node);

gboolean diag_link_is_plane(const DiagPort *port);

/* Whether the node may be in a host: it is no switch, router or aggregation node. */
gboolean diag_node_is_host_adapter(const DiagNode *node);

/* Whether both are chips of one XDR switch. */
gboolean diag_nodes_share_chassis(const DiagNode *a, const DiagNode *b);

/*
 * The links that share a cable with this plane's link, itself included, each by its end at a
 * switch. All give the same list. `n_planes` also counts those that are out of the source's sight.
 * Free with g_ptr_array_unref().
 */
GPtrArray *diag_link_planes(const DiagPort *port, guint *n_planes);

/* The same port of another chip of its switch, if that is down; otherwise NULL. */
DiagPort *diag_link_lost_plane(const DiagPort *port);

/* Whether a 2X link looks like half of a split port. For sources that give no masks. */
gboolean diag_link_is_split(const DiagPort *port);

/* Whether `rate` is certainly narrower or slower. What is unknown is not below. */
gboolean diag_rate_is_below(DiagRate rate, DiagRate other);
DiagModes diag_modes_common(DiagModes a, DiagModes b);

/* The causes in a verdict that has them, in words. */
char *diag_verdict_capped_text(const DiagVerdict *verdict);
char *diag_verdict_limited_text(const DiagVerdict *verdict);

/* Lists of records, one for each attribute. */
gboolean diag_attr_is_of_node(DiagAttr attr);
DiagRecord *diag_records_find(DiagRecord *list, DiagAttr attr);

/* A record that is in the list stays where it is, and takes the content. Takes `record`. */
void diag_records_put(DiagRecord **list, DiagRecord *record);
void diag_records_remove(DiagRecord **list, DiagAttr attr);
void diag_records_set(DiagRecord **list, DiagField field, guint64 value);
void diag_records_free(DiagRecord *list);

/* Sets each field that `from` knows. The port passes its node's attributes on to the node. */
void diag_records_merge(DiagRecord **list, const DiagRecord *from);
void diag_port_merge(DiagPort *port, const DiagRecord *from);

DiagRecord *diag_record_copy(const DiagRecord *record);

/* Puts copies of the records that hold data, or say that the device has none, into `list`. */
void diag_records_copy(DiagRecord **list, const DiagRecord *from);
gboolean diag_record_failed(const DiagRecord *record);
