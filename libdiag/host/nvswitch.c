/*
 * On HGX B200 and B300 hosts, the functions of one ConnectX-7 manage the NVSwitches, over a subnet
 * inside the host. Their product data says so, but only root can read it. Anyone can read the
 * board IDs that diag_port_set_link_layer() knows.
 */
#include <fcntl.h>
#include <unistd.h>

#include <libdiag/host/private.h>

#define VPD_MARK "SMDL=SW_MNG"
#define SLOT_KEY "PCI_SLOT_NAME="

enum {
	FILE_SIZE = 4096,
	CONNECTX_7 = 0x1021,
	MANAGEMENT_GBPS = 100
};

/* Returns how much was read into `bytes`, which then ends with a NUL. */
static gsize read_pci_file(const char *folder, const DiagNode *node, const char *name, char *bytes)
{
	g_autofree char *path =
		g_build_filename(folder, node->texts[DIAG_TEXT_DEVICE], "device", name, NULL);
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	ssize_t length = fd < 0 ? 0 : read(fd, bytes, FILE_SIZE - 1);

	if (fd >= 0)
		close(fd);
	bytes[MAX(length, 0)] = '\0';
	return MAX(length, 0);
}

/* The PCI address without its function, as "0000:05:00"; or NULL. */
static char *read_slot(const char *folder, const DiagNode *node)
{
	char text[FILE_SIZE];
	const char *line =
		read_pci_file(folder, node, "uevent", text) ? strstr(text, SLOT_KEY) : NULL;

	if (!line)
		return NULL;
	line += strlen(SLOT_KEY);
	return g_strndup(line, strcspn(line, ".\n"));
}

/* The adapter's firmware gives product data four bytes at a time, so others are not asked. */
static gboolean may_manage(const DiagNode *node)
{
	guint id = diag_node_get(node, DIAG_FIELD_DEVICE_ID);
	const DiagPort *port = diag_node_port(node, 1);

	return port && port->link_layer == DIAG_LAYER_INFINIBAND && (!id || id >= CONNECTX_7) &&
	       diag_port_rate(port).gbps <= MANAGEMENT_GBPS;
}

static gboolean has_mark(const char *folder, const DiagNode *node)
{
	char bytes[FILE_SIZE];
	gsize length = read_pci_file(folder, node, "vpd", bytes);

	return memmem(bytes, length, VPD_MARK, strlen(VPD_MARK)) != NULL;
}

static void mark(DiagNode *node)
{
	DIAG_FOR_EACH_PORT(port, node)
		port->link_layer = DIAG_LAYER_NVSWITCH;
}

/* Only some functions of the slot carry the mark. */
void diag_sysfs_find_nvswitch_ports(DiagFabric *fabric, guint first, const char *folder)
{
	for (guint i = first; i < fabric->nodes->len; i++) {
		DiagNode *node = fabric->nodes->pdata[i];
		g_autofree char *slot = NULL;

		if (!may_manage(node) || !has_mark(folder, node))
			continue;
		mark(node);
		slot = read_slot(folder, node);
		for (guint k = first; slot && k < fabric->nodes->len; k++) {
			g_autofree char *other = read_slot(folder, fabric->nodes->pdata[k]);

			if (!g_strcmp0(other, slot))
				mark(fabric->nodes->pdata[k]);
		}
	}
}
