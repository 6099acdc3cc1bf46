/*
 * Reads /sys/class/infiniband, live or copied. It keeps to open() and scandir(), which are what
 * ibsim's client library redirects.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include <libdiag/host/private.h>
#include <libdiag/wire/counter.h>

enum {
	VALUE_SIZE = DIAG_SYSFS_VALUE_SIZE
};

/* clang-format off */
static const struct {
	const char *file;
	DiagField field;
} port_files[] = {
	{ "state",          DIAG_FIELD_STATE },
	{ "phys_state",     DIAG_FIELD_PHYS_STATE },
	{ "lid",            DIAG_FIELD_LID },
	{ "lid_mask_count", DIAG_FIELD_LMC },
	{ "sm_lid",         DIAG_FIELD_SM_LID },
	{ "sm_sl",          DIAG_FIELD_SM_SL },
	{ "cap_mask",       DIAG_FIELD_CAP_MASK },
};

static const struct {
	const char *file;
	DiagNodeText text;
} node_files[] = {
	{ "fw_ver",   DIAG_TEXT_FIRMWARE },
	{ "board_id", DIAG_TEXT_BOARD },
};
/* clang-format on */

/* The file's first line, from `copy` or else the disk, in `value`; NULL if there is none. */
static const char *read_value(const DiagSysfsCopy *copy, const char *folder, const char *file,
			      char *value)
{
	g_autofree char *path = g_build_filename(folder, file, NULL);
	int fd = copy ? -1 : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	ssize_t length = fd < 0 ? -1 : read(fd, value, VALUE_SIZE - 1);

	if (fd >= 0)
		close(fd);
	value[MAX(length, 0)] = '\0';
	if (copy)
		g_strlcpy(value, diag_sysfs_copy_value(copy, path) ?: "", VALUE_SIZE);
	value[strcspn(value, "\r\n")] = '\0';
	return *value ? value : NULL;
}

/* "0x1a", "26" or "4: ACTIVE". */
static gboolean read_number(const DiagSysfsCopy *copy, const char *folder, const char *file,
			    guint64 max, guint64 *number)
{
	char value[VALUE_SIZE];

	if (!read_value(copy, folder, file, value))
		return FALSE;
	value[strcspn(value, ": ")] = '\0';
	return diag_number_parse(value, file, 0, max, number, NULL);
}

static guint64 read_guid(const DiagSysfsCopy *copy, const char *folder, const char *file)
{
	char value[VALUE_SIZE];

	return read_value(copy, folder, file, value) ? diag_guid_parse(value) : 0;
}

gboolean diag_sysfs_parse_rate(const char *text, DiagRate *rate)
{
	char *unit, width[8] = "", speed[8] = "SDR"; /* old kernels do not name SDR */
	double gbps = g_ascii_strtod(text, &unit);

	if (!g_ascii_isdigit(*text) || g_ascii_strncasecmp(unit, " Gb/sec", strlen(" Gb/sec")))
		return FALSE;
	if (sscanf(unit, "%*s (%7[0-9X] %7[^)]", width, speed) < 1 || !g_str_has_suffix(unit, ")"))
		*speed = '\0';
	*rate = diag_rate_make(diag_width_from_name(width), diag_speed_from_name(speed));
	if (rate->gbps <= 0 && gbps < G_MAXINT)
		rate->gbps = gbps;
	return TRUE;
}

static void read_port(const DiagSysfsCopy *copy, DiagPort *port, const char *folder)
{
	g_autofree char *label = diag_port_label(port);
	gboolean has_rate = FALSE;
	char value[VALUE_SIZE];
	guint64 number;
	DiagRate rate;

	for (guint i = 0; i < G_N_ELEMENTS(port_files); i++)
		if (read_number(copy, folder, port_files[i].file,
				diag_field_max(port_files[i].field), &number))
			diag_port_set(port, port_files[i].field, number);
	if (read_value(copy, folder, "gids/0", value))
		diag_port_set_gid(port, value);
	diag_port_set_link_layer(port, read_value(copy, folder, "link_layer", value));
	if (read_value(copy, folder, "rate", value) && diag_sysfs_parse_rate(value, &rate)) {
		diag_port_set_rate_in_words(port, rate);
		has_rate = rate.gbps > 0;
	}
	if (port->link_layer == DIAG_LAYER_ETHERNET)
		return;
	if (!diag_port_has(port, DIAG_FIELD_STATE))
		diag_fabric_note_missing(port->node->fabric, DIAG_SCOPE_ATTRIBUTE, port->node,
					 "%s: its state cannot be read", label);
	else if (diag_port_get(port, DIAG_FIELD_STATE) != DIAG_STATE_DOWN && !has_rate)
		diag_fabric_note_missing(port->node->fabric, DIAG_SCOPE_ATTRIBUTE, port->node,
					 "%s: its rate cannot be read", label);
}

/*
 * The kernel gives errors from PortCounters, and traffic from the wide twins where there are any.
 * It does not say which, but a narrow traffic counter shows itself by stopping at its maximum.
 */
static DiagField field_for(const DiagCounter *counter, guint64 value)
{
	if (counter->narrow == DIAG_N_FIELDS || value > diag_field_max(counter->narrow))
		return counter->wide;
	if (counter->kind >= DIAG_COUNTS_BYTES && value < diag_field_max(counter->narrow))
		return counter->wide;
	return counter->narrow;
}

/* A file that holds no number, such as "N/A (no PMA)", leaves its counter unknown. */
static void read_counters(const DiagSysfsCopy *copy, DiagPort *port, const char *folder)
{
	g_autofree char *counters = g_build_filename(folder, "counters", NULL);
	const DiagCounter *counter;
	guint64 value;

	diag_records_remove(&port->records, DIAG_ATTR_COUNTERS);
	diag_records_remove(&port->records, DIAG_ATTR_WIDE_COUNTERS);
	for (guint i = 0; (counter = diag_counter_nth(i)); i++)
		if (read_number(copy, counters, counter->file, G_MAXUINT64, &value))
			diag_port_set(port, field_for(counter, value), value);
}

void diag_sysfs_read_counters(DiagPort *port, const char *folder)
{
	read_counters(NULL, port, folder);
}

/* The names in a folder, or NULL. */
static GPtrArray *list(const DiagSysfsCopy *copy, const char *folder)
{
	struct dirent **entries;
	int count = copy ? -1 : scandir(folder, &entries, NULL, versionsort);
	GPtrArray *names;

	if (count < 0)
		return copy ? diag_sysfs_copy_list(copy, folder) : NULL;
	names = g_ptr_array_new_with_free_func(g_free);
	for (int i = 0; i < count; i++) {
		if (entries[i]->d_name[0] != '.')
			g_ptr_array_add(names, g_strdup(entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
	return names;
}

static guint read_ports(const DiagSysfsCopy *copy, DiagNode *node, const char *device)
{
	g_autofree char *ports = g_build_filename(device, "ports", NULL);
	g_autoptr(GPtrArray) names = list(copy, ports);
	guint count = 0;

	for (guint i = 0; names && i < names->len; i++) {
		g_autofree char *folder = g_build_filename(ports, names->pdata[i], NULL);
		guint64 number;

		if (g_ascii_string_to_unsigned(names->pdata[i], 10, 0, DIAG_MAX_PORT, &number,
					       NULL)) {
			read_port(copy, diag_node_add_port(node, number), folder);
			/* On a live host, each read of a counter costs a request to the adapter. */
			if (!g_str_has_prefix(folder, DIAG_SYSFS_CLASS))
				read_counters(copy, node->ports[number], folder);
			count++;
		}
	}
	return count;
}

/* "16" or "32.0 GT/s PCIe"; 0 for "Unknown", and if there is no such file. */
static double read_pcie_value(const DiagSysfsCopy *copy, const char *folder, const char *place,
			      const char *measure)
{
	g_autofree char *file = g_strconcat("device/", place, "_link_", measure, NULL);
	char value[VALUE_SIZE];
	double number = read_value(copy, folder, file, value) ? g_ascii_strtod(value, NULL) : 0;

	return number > 0 && number < G_MAXUINT8 ? number : 0;
}

/* The best is the lower of what the adapter can do, and what the slot can, if that is known. */
static gboolean read_pcie_pair(const DiagSysfsCopy *copy, const char *folder, const char *measure,
			       double *now, double *best)
{
	double slot = read_pcie_value(copy, folder, "../max", measure);

	*now = read_pcie_value(copy, folder, "current", measure);
	*best = read_pcie_value(copy, folder, "max", measure);
	*best = slot > 0 ? MIN(*best, slot) : *best;
	return *now > 0 && *best > 0;
}

/* A virtual function has these files too, but no link of its own. */
static void read_pcie(const DiagSysfsCopy *copy, DiagNode *node, const char *folder)
{
	double width, best_width, speed, best_speed;

	if (node->is_virtual || !read_pcie_pair(copy, folder, "width", &width, &best_width) ||
	    !read_pcie_pair(copy, folder, "speed", &speed, &best_speed))
		return;
	diag_node_set(node, DIAG_FIELD_PCIE_WIDTH, (guint)width);
	diag_node_set(node, DIAG_FIELD_PCIE_BEST_WIDTH, (guint)best_width);
	diag_node_set(node, DIAG_FIELD_PCIE_SPEED, (guint)(speed * 1000));
	diag_node_set(node, DIAG_FIELD_PCIE_BEST_SPEED, (guint)(best_speed * 1000));
}

static gboolean is_virtual(const DiagSysfsCopy *copy, const char *folder)
{
	g_autofree char *device = g_build_filename(folder, "device", NULL);
	g_autoptr(GPtrArray) names = list(copy, device);

	return names && g_ptr_array_find_with_equal_func(names, "physfn", g_str_equal, NULL);
}

static void read_device(const DiagSysfsCopy *copy, DiagFabric *fabric, const char *folder,
			const char *name)
{
	guint64 type = DIAG_NODE_CA, system_guid = read_guid(copy, folder, "sys_image_guid");
	char value[VALUE_SIZE];
	DiagNode *node;

	/* Types past the router are iWARP and other adapters, which need not have ports. */
	read_number(copy, folder, "node_type", G_MAXUINT8, &type);
	node = diag_fabric_add_node(fabric, read_guid(copy, folder, "node_guid"),
				    type && type <= DIAG_NODE_ROUTER ? type : DIAG_NODE_CA);
	diag_node_set_text(node, DIAG_TEXT_DEVICE, name);
	if (system_guid)
		diag_node_set(node, DIAG_FIELD_SYSTEM_GUID, system_guid);
	if (read_value(copy, folder, "node_desc", value))
		diag_node_set_description(node, value);
	if (read_value(copy, folder, "hca_type", value))
		diag_node_set_model(node, value);
	for (guint i = 0; i < G_N_ELEMENTS(node_files); i++)
		diag_node_set_text(node, node_files[i].text,
				   read_value(copy, folder, node_files[i].file, value));
	node->is_virtual = is_virtual(copy, folder);
	read_pcie(copy, node, folder);
	if (!read_ports(copy, node, folder) && type <= DIAG_NODE_ROUTER)
		diag_fabric_note_missing(fabric, DIAG_SCOPE_TOPOLOGY, node,
					 "%s: its ports cannot be listed", name);
}

static gboolean read_devices(const DiagSysfsCopy *copy, DiagFabric *fabric, const char *folder)
{
	g_autoptr(GPtrArray) names = list(copy, folder);

	for (guint i = 0; names && i < names->len; i++) {
		g_autofree char *device = g_build_filename(folder, names->pdata[i], NULL);

		read_device(copy, fabric, device, names->pdata[i]);
	}
	return names != NULL;
}

gboolean diag_sysfs_read(DiagFabric *fabric, const char *folder)
{
	guint first = fabric->nodes->len;

	if (!read_devices(NULL, fabric, folder))
		return FALSE;
	diag_sysfs_find_nvswitch_ports(fabric, first, folder);
	return TRUE;
}

void diag_sysfs_read_held(DiagFabric *fabric, const DiagSysfsCopy *copy)
{
	read_devices(copy, fabric, DIAG_SYSFS_COPY);
}

/* A copy of class/infiniband may have been given any name. */
static gboolean holds_devices(const char *folder)
{
	g_autoptr(GPtrArray) names = list(NULL, folder);

	for (guint i = 0; names && i < names->len; i++) {
		g_autofree char *ports = g_build_filename(folder, names->pdata[i], "ports", NULL);

		if (g_file_test(ports, G_FILE_TEST_IS_DIR))
			return TRUE;
	}
	return names && g_regex_match_simple("(^|/)infiniband/*$", folder, G_REGEX_RAW, 0);
}

gboolean diag_sysfs_read_copy(DiagFabric *fabric, const char *path, GError **error)
{
	for (const char *tail = DIAG_SYSFS_CLASS;; tail = strchrnul(tail + 1, '/')) {
		g_autofree char *folder = g_build_filename(path, tail, NULL);

		if (holds_devices(folder) && diag_sysfs_read(fabric, folder))
			return TRUE;
		if (!*tail)
			return diag_fail(error, DIAG_ERROR_FORMAT,
					 "%s: a folder with no readable sys/class/infiniband",
					 path);
	}
}
