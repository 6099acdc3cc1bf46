/* The state file: the nodes, the ports, then their counts. The first process builds it. */
#include "model.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

Fabric fabric;

static int state_fd;

void fabric_lock(void)
{
	if (TEMP_FAILURE_RETRY(flock(state_fd, LOCK_EX)))
		die("cannot lock the state file");
}

void fabric_unlock(void)
{
	flock(state_fd, LOCK_UN);
}

static void append(void *bytes, size_t size)
{
	if (write(state_fd, bytes, size) != (ssize_t)size)
		die("cannot write the state file");
}

static void build(void)
{
	FabricHeader header = { 0 };

	fabric.header = &header;
	topology_read();
	setup_apply();
	append(fabric.nodes, header.n_nodes * sizeof(Node));
	append(fabric.ports, header.n_ports * sizeof(Port));
	append(&header, sizeof(header));
	g_free(fabric.nodes);
	g_free(fabric.ports);
	fabric = (Fabric){ 0 };
}

void fabric_load(void)
{
	g_autofree char *path = fabric_file("state");
	char *file;
	off_t size;

	state_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (state_fd < 0)
		die("cannot open %s", path);
	fabric_lock();
	if (!lseek(state_fd, 0, SEEK_END))
		build();
	size = lseek(state_fd, 0, SEEK_END);
	file = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, state_fd, 0);
	if (file == MAP_FAILED)
		die("cannot map %s", path);
	fabric.header = (FabricHeader *)(file + size) - 1;
	fabric.nodes = (Node *)file;
	fabric.ports = (Port *)(fabric.nodes + fabric.header->n_nodes);
	fabric_unlock();
}

Port *node_port(const Node *node, unsigned number)
{
	return number <= node->n_ports ? &fabric.ports[node->first_port + number] : NULL;
}

Node *port_node(const Port *port)
{
	return &fabric.nodes[port->node];
}

Port *port_peer(const Port *port)
{
	return port->peer ? &fabric.ports[port->peer] : NULL;
}

/* The port that holds the LID, the M_Key and the capability masks for this one. */
Port *end_port(Port *port)
{
	return port_node(port)->is_switch ? port - port->number : port;
}

bool node_matches(const Node *node, const char *pattern)
{
	if (g_str_has_prefix(pattern, "0x"))
		return node->guid == parse_number(pattern);
	return !fnmatch(pattern, node->description, 0) || !strcmp(pattern, node->id);
}

/* Cuts NODE/PORT down to NODE, and returns PORT or -1. */
int split_port_name(char *name)
{
	char *slash = strrchr(name, '/');
	guint64 number;

	if (!slash || !g_ascii_string_to_unsigned(slash + 1, 10, 0, 255, &number, NULL))
		return -1;
	*slash = '\0';
	return number;
}

Port *fabric_find_port(const char *name)
{
	g_autofree char *pattern = g_strdup(name);
	int number = split_port_name(pattern);

	for (const Node *node = fabric.nodes; node < fabric.nodes + fabric.header->n_nodes; node++)
		if (node_matches(node, pattern) && number <= node->n_ports)
			return node_port(node, number < 0 ? !node->is_switch : number);
	die("the topology has no '%s'", name);
}

/* Where ibsim attaches this process. */
Port *fabric_host(void)
{
	static Port *host;

	if (!host)
		host = fabric_find_port(getenv("SIM_HOST") ?: "*");
	return host;
}
