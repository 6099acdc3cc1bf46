/*
 * Reads the file of ibnetdiscover --cache through libibnetdisc. That library trusts the file and
 * prints, so it runs in a child process, which hands back a snapshot.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <infiniband/ibnetdisc.h>

#include <libdiag/import/import.h>
#include <libdiag/snapshot/snapshot.h>

/* The file starts with 32-bit words, low byte first: this, a version, and the node count. */
#define MAGIC "\x2b\x83\xe7\x8f"

enum {
	NODE_COUNT_OFFSET = 8,
	CPU_SECONDS = 5 /* and as many again for each MiB: a damaged list may be a loop */
};

gboolean diag_is_cache(const GString *bytes)
{
	return g_str_has_prefix(bytes->str, MAGIC);
}

static gboolean is_zero(const guint8 *bytes)
{
	static const guint8 zeros[DIAG_SMP_SIZE];

	return !memcmp(bytes, zeros, DIAG_SMP_SIZE);
}

/* What gave no answer is left out of the file, or left as zeros. */
static DiagRecord *record_of(DiagAttr attr, const guint8 *bytes)
{
	return bytes && !is_zero(bytes) ? diag_record_new(attr, bytes, DIAG_SMP_SIZE) :
					  diag_record_new_empty(attr, DIAG_RECORD_SILENT);
}

static void add_port(DiagNode *node, guint number, const ibnd_port_t *cached)
{
	DiagPort *port = diag_node_add_port(node, number);

	diag_port_store(port, record_of(DIAG_ATTR_PORT_INFO, cached ? cached->info : NULL));
	if (!cached || diag_port_is_external(port))
		return;
	port->guid = cached->guid;
	if (diag_port_has(port, DIAG_FIELD_LID) &&
	    diag_port_get(port, DIAG_FIELD_LID) != cached->base_lid)
		diag_fabric_note_missing(node->fabric, DIAG_SCOPE_TOPOLOGY, NULL,
					 "the cache is damaged: %s has two LIDs",
					 diag_node_label(node));
}

static DiagNode *add_node(DiagFabric *fabric, const ibnd_node_t *cached)
{
	gboolean is_switch = cached->type == DIAG_NODE_SWITCH;
	DiagNode *node = diag_fabric_add_node(
		fabric, cached->guid, (guint)cached->type <= DIAG_NODE_ROUTER ? cached->type : 0);
	DiagRecord *info = record_of(DIAG_ATTR_NODE_INFO, cached->info);

	diag_node_store(node, info);
	diag_node_store(node, diag_record_new(DIAG_ATTR_NODE_DESC, (const guint8 *)cached->nodedesc,
					      DIAG_SMP_SIZE));
	if (is_switch)
		diag_node_store(node, record_of(DIAG_ATTR_SWITCH_INFO, cached->switchinfo));
	/* The file has no checksum, but holds these twice. */
	if (diag_record_get(info, DIAG_FIELD_NODE_GUID) != cached->guid ||
	    (int)diag_record_get(info, DIAG_FIELD_NODE_TYPE) != cached->type ||
	    (int)diag_record_get(info, DIAG_FIELD_NUM_PORTS) != cached->numports)
		diag_fabric_note_missing(
			fabric, DIAG_SCOPE_TOPOLOGY, NULL,
			"the cache is damaged: the record of %s contradicts itself",
			diag_node_label(node));
	for (int number = !is_switch; number <= MIN(cached->numports, DIAG_MAX_PORT); number++)
		if (is_switch || cached->ports[number])
			add_port(node, number, cached->ports[number]);
	return node;
}

static void add_links(GHashTable *nodes, const ibnd_node_t *cached)
{
	DIAG_FOR_EACH_PORT(port, (DiagNode *)g_hash_table_lookup(nodes, cached)) {
		const ibnd_port_t *own = cached->ports[port->number],
				  *far = own ? own->remoteport : NULL;
		DiagNode *far_node = far ? g_hash_table_lookup(nodes, far->node) : NULL;
		DiagPort *peer = far_node && far->remoteport == own ?
					 diag_node_port(far_node, far->portnum) :
					 NULL;

		if (peer && peer->number && port->number)
			diag_port_link(port, peer);
		else
			port->far_silent = port->number && (far || diag_port_is_up(port));
	}
}

static void convert(const char *path, FILE *snapshot)
{
	g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
	g_autoptr(DiagFabric) fabric = diag_fabric_new();
	const ibnd_fabric_t *cached = ibnd_load_fabric(path, 0);
	const DiagNode *first;

	if (!cached)
		return;
	for (ibnd_node_t *node = cached->nodes; node; node = node->next)
		g_hash_table_insert(nodes, node, add_node(fabric, node));
	for (const ibnd_node_t *node = cached->nodes; node; node = node->next)
		add_links(nodes, node);
	first = g_hash_table_lookup(nodes, cached->from_node);
	if (first)
		fabric->origin = diag_node_port(first, diag_node_get(first, DIAG_FIELD_ENTRY_PORT));
	fabric->swept = TRUE;
	diag_fabric_finish(fabric, NULL);
	diag_write_snapshot(fabric, snapshot);
}

static void G_GNUC_NORETURN run_child(const GString *bytes, int out)
{
	const rlim_t seconds = CPU_SECONDS * (1 + (bytes->len >> 20));
	const struct rlimit no_core = { 0 }, cpu = { seconds, seconds };
	int in = memfd_create("cache", 0), null = open("/dev/null", O_WRONLY);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", in);
	FILE *snapshot = fdopen(out, "w");

	setrlimit(RLIMIT_CORE, &no_core);
	setrlimit(RLIMIT_CPU, &cpu);
	dup2(null, STDOUT_FILENO);
	dup2(null, STDERR_FILENO);
	if (write(in, bytes->str, bytes->len) == (ssize_t)bytes->len)
		convert(path, snapshot);
	fflush(snapshot);
	_exit(0);
}

GString *diag_cache_convert(const char *name, const GString *bytes, GError **error)
{
	g_autoptr(GString) snapshot = NULL;
	g_autofree char *path = NULL;
	guint32 n_nodes = 0;
	int out, status = 0;
	pid_t child;

	if (bytes->len >= NODE_COUNT_OFFSET + sizeof(n_nodes))
		memcpy(&n_nodes, bytes->str + NODE_COUNT_OFFSET, sizeof(n_nodes));
	if (GUINT32_FROM_LE(n_nodes) > DIAG_MAX_NODES) {
		diag_fail(error, DIAG_ERROR_FORMAT, "%s: more nodes than the limit of %d", name,
			  DIAG_MAX_NODES);
		return NULL;
	}
	out = memfd_create("snapshot", MFD_CLOEXEC);
	child = out < 0 ? -1 : fork();
	if (child == 0)
		run_child(bytes, out);
	while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
		continue;
	path = g_strdup_printf("/proc/self/fd/%d", out);
	if (child < 0)
		diag_fail(error, DIAG_ERROR_IO, "%s: cannot start its reader: %s", name,
			  g_strerror(errno));
	else if (status != 0 || !(snapshot = diag_input_read(path, NULL)) || !snapshot->len)
		diag_fail(error, DIAG_ERROR_FORMAT,
			  "%s: an ibnetdiscover cache that is cut off or damaged", name);
	if (out >= 0)
		close(out);
	return snapshot && snapshot->len ? g_steal_pointer(&snapshot) : NULL;
}
