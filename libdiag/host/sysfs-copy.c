/* Files of sysfs that are held in memory, since they came from an archive or a grep. */
#include <libdiag/host/private.h>

struct DiagSysfsCopy {
	GHashTable *values;  /* by path */
	GHashTable *folders; /* the set of names in each, by path */
};

DiagSysfsCopy *diag_sysfs_copy_new(void)
{
	DiagSysfsCopy *copy = g_new0(DiagSysfsCopy, 1);

	copy->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	copy->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					      (GDestroyNotify)g_hash_table_unref);
	return copy;
}

void diag_sysfs_copy_free(DiagSysfsCopy *copy)
{
	if (!copy)
		return;
	g_hash_table_unref(copy->values);
	g_hash_table_unref(copy->folders);
	g_free(copy);
}

/* Enters the path in its folder, and that in the folders above it. */
static void enter(DiagSysfsCopy *copy, char *path)
{
	char *slash;

	while ((slash = strrchr(path, '/'))) {
		GHashTable *names;

		*slash = '\0';
		names = g_hash_table_lookup(copy->folders, path);
		if (!names) {
			names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
			g_hash_table_insert(copy->folders, g_strdup(path), names);
		}
		if (!g_hash_table_add(names, g_strdup(slash + 1)))
			return;
	}
}

void diag_sysfs_copy_add(DiagSysfsCopy *copy, const char *device, const char *file,
			 const char *value)
{
	g_autofree char *path = g_build_filename(DIAG_SYSFS_COPY, device, file, NULL);

	g_hash_table_insert(copy->values, g_strdup(path),
			    g_strndup(value, strnlen(value, DIAG_SYSFS_VALUE_SIZE - 1)));
	enter(copy, path);
}

const char *diag_sysfs_copy_value(const DiagSysfsCopy *copy, const char *path)
{
	return g_hash_table_lookup(copy->values, path);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *diag_sysfs_copy_list(const DiagSysfsCopy *copy, const char *folder)
{
	GHashTable *set = g_hash_table_lookup(copy->folders, folder);
	GHashTableIter each;
	GPtrArray *names;
	gpointer name;

	if (!set)
		return NULL;
	names = g_ptr_array_new();
	for (g_hash_table_iter_init(&each, set); g_hash_table_iter_next(&each, &name, NULL);)
		g_ptr_array_add(names, name);
	g_ptr_array_sort(names, compare_names);
	return names;
}
