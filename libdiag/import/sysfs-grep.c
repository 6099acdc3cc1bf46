/* Reads "PATH:VALUE", as grep prints the files under /sys/class/infiniband. */
#include <libdiag/import/import.h>

typedef struct {
	GHashTable *by_root; /* the copies, by the folder that holds their devices */
	GPtrArray *copies;
} Grep;

/* What was not grepped for is not missing, so the reader's notes are left behind. */
static void end_grep(DiagImport *import)
{
	Grep *grep = import->state;

	for (guint i = 0; grep->copies && i < grep->copies->len; i++) {
		g_autoptr(DiagFabric) adapters = diag_fabric_new();

		diag_sysfs_read_held(adapters, grep->copies->pdata[i]);
		DIAG_FOR_EACH_NODE(node, adapters)
			diag_import_adapter(import, node, diag_sysfs_grep_importer.name);
	}
	g_clear_pointer(&grep->by_root, g_hash_table_unref);
	g_clear_pointer(&grep->copies, g_ptr_array_unref);
}

/* A file that comes again is the next host's. */
static DiagSysfsCopy *copy_for(Grep *grep, const char *root, const char *path)
{
	DiagSysfsCopy *copy;

	if (!grep->copies) {
		grep->by_root = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
		grep->copies = g_ptr_array_new_with_free_func((GDestroyNotify)diag_sysfs_copy_free);
	}
	copy = g_hash_table_lookup(grep->by_root, root);
	if (!copy || diag_sysfs_copy_value(copy, path)) {
		g_ptr_array_add(grep->copies, copy = diag_sysfs_copy_new());
		g_hash_table_insert(grep->by_root, g_strdup(root), copy);
	}
	return copy;
}

static gboolean is_readable(const char *file, const char *value)
{
	DiagRate rate;

	if (g_str_has_suffix(file, "/rate"))
		return diag_sysfs_parse_rate(value, &rate) && (rate.width || rate.gbps <= 0);
	return !g_str_has_suffix(file, "state") || (g_ascii_isdigit(*value) && strchr(value, ':'));
}

static gboolean read_file(DiagImport *import)
{
	const char *device = diag_import_capture(import, "device");
	const char *file = diag_import_capture(import, "file");
	const char *value = diag_import_value(import);
	g_autofree char *path = g_build_filename(DIAG_SYSFS_COPY, device, file, NULL);

	diag_sysfs_copy_add(copy_for(import->state, diag_import_capture(import, "root"), path),
			    device, file, value);
	return is_readable(file, value);
}

/* clang-format off */
#define OF_PORT "ports/\\d{1,3}/(?:state|phys_state|rate|link_layer|lid|lid_mask_count|sm_lid|sm_sl|cap_mask|" \
		"gids/0|counters/\\w{1,40})"
#define OF_NODE "node_(?:guid|desc|type)|sys_image_guid|fw_ver|board_id|hca_type"

static const DiagLineRule rules[] = {
	{ TRUE, "^(?<root>/\\S{0,300}/|[\\w./-]{0,300}/|)(?<device>\\w[\\w.-]{0,63})/(?<file>" OF_PORT "|" OF_NODE "):\\s*(?<value>.*)",
	  read_file },
	{ FALSE, "^(?:grep: )?\\S*/(?:infiniband|ports)/\\S+:" },
	{ 0 },
};

const DiagImporter diag_sysfs_grep_importer = {
	.name = "a grep of sysfs",
	.rules = rules,
	.resembles = "/ports/\\d+/(?:state|phys_state|rate):\\d",
	.state_size = sizeof(Grep),
	.leave = end_grep,
};
/* clang-format on */
