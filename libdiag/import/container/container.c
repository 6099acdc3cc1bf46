/* Decides which members of a folder or an archive are read, in what order, and for which host. */
#include <libdiag/import/container/members.h>
#include <libdiag/import/paste/paste.h>

#define SYSFS_ROOT "^(?<root>(?:|.*?/))"

typedef struct {
	const DiagEntry *entry; /* NULL for a sysfs tree in an archive */
	char *name;
	const char *host; /* its sosreport's, or NULL */
	DiagSysfsCopy *sysfs;
	DiagSurvey survey;
	gboolean is_cache;
} Source;

typedef struct {
	DiagImport *import;
	const char *path;
	DiagMembers *members;
	gsize shared;	   /* the length of the folders that all members are in */
	GHashTable *hosts; /* by the root of each sosreport */
	GHashTable *trees; /* the sources that are sysfs trees, by their root */
	GPtrArray *sources;
	const char *fullest;
} Container;

static void free_source(gpointer data)
{
	Source *source = data;

	diag_survey_clear(&source->survey);
	diag_sysfs_copy_free(source->sysfs);
	g_free(source->name);
	g_free(source);
}

static gsize shared_folders(const GPtrArray *entries)
{
	const char *first = NULL;
	gsize length = 0;

	for (guint i = 0; i < entries->len; i++) {
		const DiagEntry *entry = entries->pdata[i];

		if (entry->type == DIAG_MEMBER_ARCHIVE)
			continue;
		if (!first)
			length = strlen(first = entry->path);
		while (length &&
		       (first[length - 1] != '/' || strncmp(first, entry->path, length) != 0))
			length--;
	}
	return length;
}

/* The folders that all members share are left out, so a folder and its archive read alike. */
static char *name_of(const Container *container, const char *path)
{
	const char *top = diag_input_name(container->path);
	const char *inner = path + MIN(container->shared, strlen(path));

	return g_build_filename(container->import->among_others || !*inner ? top : "", inner, NULL);
}

static void pass_over(Container *container, const char *name, const char *reason)
{
	diag_fabric_note_source(container->import->fabric, name, DIAG_SOURCE_NO_DATA, "%s", reason);
}

static Source *add_source(Container *container, const DiagEntry *entry, const char *path)
{
	Source *source = g_new0(Source, 1);

	source->entry = entry;
	source->name = name_of(container, path);
	g_ptr_array_add(container->sources, source);
	return source;
}

/* The file's first line. NULL only with `error`. */
static char *first_line(Container *container, const DiagEntry *entry, GError **error)
{
	DiagInput *input = entry->held ? NULL : diag_members_open(container->members, entry, error);
	g_autoptr(GString) bytes = g_string_new(NULL);
	const char *text;

	if (!entry->held && (!input || diag_input_append(input, bytes, error) < 0))
		return NULL;
	text = (entry->held ?: bytes)->str;
	return g_strndup(text, MIN(strcspn(text, "\r\n"), DIAG_SYSFS_VALUE_SIZE));
}

/* What follows the root of the sosreport that the path is in; NULL if it is in none. */
static const char *within_sosreport(const Container *container, const char *path, const char **host)
{
	for (const char *rest = path; *rest; rest += strcspn(rest, "/"), rest += *rest == '/') {
		g_autofree char *root = g_strndup(path, rest - path);

		if ((*host = g_hash_table_lookup(container->hosts, root)))
			return rest;
	}
	*host = NULL;
	return NULL;
}

/* A sosreport is called after its folder, unless it has a file with its host's name. */
static gboolean find_hosts(Container *container, const GPtrArray *entries, GError **error)
{
	for (guint i = 0; i < entries->len; i++) {
		const char *path = ((DiagEntry *)entries->pdata[i])->path;
		gssize length = diag_sosreport_root(path);
		g_autofree char *root = g_strndup(path, MAX(length, 0));
		g_autofree char *name = NULL;

		if (length < 0 || g_hash_table_contains(container->hosts, root))
			continue;
		name = name_of(container, root);
		pass_over(container, name, "the rest of a sosreport");
		g_hash_table_insert(container->hosts, g_strdup(root),
				    g_path_get_basename(*root ? root : name));
	}
	for (guint i = 0; i < entries->len; i++) {
		const DiagEntry *entry = entries->pdata[i];
		const char *host, *rest = within_sosreport(container, entry->path, &host);
		g_autofree char *name = NULL;

		if (!rest || entry->type != DIAG_MEMBER_FILE || !diag_sosreport_names_host(rest))
			continue;
		if (!(name = first_line(container, entry, error)))
			return FALSE;
		name[strcspn(name, ". ")] = '\0';
		if (*name && strcmp(name, "localhost") != 0)
			g_hash_table_insert(container->hosts,
					    g_strndup(entry->path, rest - entry->path),
					    g_steal_pointer(&name));
	}
	return TRUE;
}

static gboolean is_file_of_sysfs(DiagImport *import, const DiagEntry *entry)
{
	import->line = entry->path;
	return entry->ordinal &&
	       (diag_import_matches(import, SYSFS_ROOT "(?:sys/)?(?:class|devices/.+)/infiniband/"
						       "(?<device>[^/]+)/?(?<file>.*)") ||
		diag_import_matches(import, SYSFS_ROOT
				    "(?<device>[^/]+)/(?<file>ports/\\d+/.+|fw_ver|"
				    "node_(?:guid|desc|type)|sys_image_guid|board_id|hca_type)$"));
}

static gboolean add_to_tree(Container *container, const DiagEntry *entry, const char *host,
			    GError **error)
{
	DiagImport *import = container->import;
	const char *root = diag_import_capture(import, "root");
	Source *tree = g_hash_table_lookup(container->trees, root);
	g_autofree char *value = first_line(container, entry, error);

	if (!tree) {
		tree = add_source(container, NULL, root);
		tree->host = host;
		tree->sysfs = diag_sysfs_copy_new();
		g_hash_table_insert(container->trees, g_strdup(root), tree);
	}
	diag_sysfs_copy_add(tree->sysfs, diag_import_capture(import, "device"),
			    diag_import_capture(import, "file"), value ?: "");
	g_ptr_array_set_size(import->captures, 0);
	return value != NULL;
}

static gboolean survey_file(Container *container, Source *source, GError **error)
{
	DiagInput *input = diag_members_open(container->members, source->entry, error);
	g_auto(DiagLines) lines = { 0 };

	if (!input)
		return FALSE;
	diag_lines_stream(&lines, source->name, input);
	source->is_cache = diag_is_cache(lines.text);
	if (source->is_cache)
		source->survey =
			(DiagSurvey){ &diag_snapshot_importer, .kind = "an ibnetdiscover cache" };
	return source->is_cache ||
	       diag_survey_lines(container->import, &lines, &source->survey, error);
}

static gboolean sort_out(Container *container, const DiagEntry *entry, GError **error)
{
	const char *host, *rest = within_sosreport(container, entry->path, &host);
	Source *source;

	if (entry->type == DIAG_MEMBER_ARCHIVE ||
	    (rest && (!diag_sosreport_wants(rest) || diag_sosreport_names_host(rest))))
		return TRUE;
	if (is_file_of_sysfs(container->import, entry))
		return entry->type != DIAG_MEMBER_FILE ||
		       add_to_tree(container, entry, host, error);
	source = add_source(container, entry, entry->path);
	source->host = host;
	return entry->type != DIAG_MEMBER_FILE || survey_file(container, source, error);
}

static gboolean is_sysfs(const Source *source)
{
	return source->sysfs || source->entry->type == DIAG_MEMBER_SYSFS;
}

static int rank_of(const Source *source)
{
	const DiagImporter *importer = source->survey.importer;

	if (source->is_cache)
		return DIAG_TELLS_ATTRIBUTES;
	if (!importer)
		return is_sysfs(source) ? DIAG_TELLS_ADAPTERS_IN_FULL : -2;
	return importer->unlimited ? -1 : (int)importer->rank;
}

static int fullest_first(gconstpointer a_slot, gconstpointer b_slot)
{
	const Source *a = *(Source *const *)a_slot, *b = *(Source *const *)b_slot;

	if (rank_of(a) != rank_of(b))
		return rank_of(b) - rank_of(a);
	if (rank_of(a) >= DIAG_TELLS_LINKS && a->entry->size != b->entry->size)
		return a->entry->size > b->entry->size ? -1 : 1;
	return strverscmp(a->name, b->name);
}

static gboolean read_sysfs(DiagImport *import, const Source *source, GError **error)
{
	g_autoptr(DiagFabric) adapters = diag_fabric_new();

	if (source->sysfs)
		diag_sysfs_read_held(adapters, source->sysfs);
	else if (!diag_sysfs_read_copy(adapters, source->entry->on_disk, error))
		return FALSE;
	diag_import_adapters(import, adapters, "sysfs");
	diag_fabric_note_source(import->fabric, source->name, DIAG_SOURCE_READ, "a sysfs tree");
	import->found = TRUE;
	return TRUE;
}

static gboolean read_file(Container *container, DiagImport *import, const Source *source,
			  GError **error)
{
	DiagInput *input = diag_members_open(container->members, source->entry, error);
	g_auto(DiagLines) lines = { 0 };
	GString *snapshot;

	if (!input)
		return FALSE;
	diag_lines_stream(&lines, source->name, input);
	if (!source->is_cache)
		return diag_import_paste(import, &lines, &source->survey, error);
	if (lines.input && !diag_input_append_rest(input, lines.text, error))
		return FALSE;
	snapshot = diag_cache_convert(source->name, lines.text, error);
	diag_lines_clear(&lines);
	return snapshot && diag_lines_init(&lines, source->name, snapshot, error) &&
	       diag_import_paste(import, &lines, &source->survey, error);
}

static void set_host(DiagImport *import, const Source *source)
{
	if (source->host)
		diag_import_set_host(import, source->host);
	else
		diag_import_set_unnamed_host(import, source->name);
}

/* After the fullest listing of the fabric, the others only add what it lacks. */
static gboolean read_source(Container *container, const Source *source, GError **error)
{
	gboolean lists_links = rank_of(source) >= DIAG_TELLS_LINKS;
	g_autoptr(DiagImport) lesser = NULL;
	DiagImport *import = container->import;

	if (lists_links && container->fullest)
		import = lesser = diag_import_new_beside(import);
	set_host(import, source);
	if (is_sysfs(source))
		return read_sysfs(import, source, error);
	if (!read_file(container, import, source, error))
		return FALSE;
	if (lesser && lesser->found)
		diag_import_fill(container->import, lesser, source->name, container->fullest);
	else if (lists_links && import->found)
		container->fullest = source->name;
	container->import->found = import->found;
	return TRUE;
}

static void pass_over_source(Container *container, const Source *source)
{
	if (source->entry->type == DIAG_MEMBER_SPECIAL)
		pass_over(container, source->name, "a link or a special file");
	else if (source->survey.not_text)
		pass_over(container, source->name, "not text");
	else if (!source->survey.unread_tool)
		pass_over(container, source->name, "no fabric data");
	else
		diag_fabric_note_source(container->import->fabric, source->name, DIAG_SOURCE_UNREAD,
					DIAG_UNREAD_TOOL, source->survey.unread_tool);
}

static gboolean read_sources(Container *container, GError **error)
{
	DiagImport *import = container->import;
	guint n_noted = import->fabric->noted->len;
	gboolean found = FALSE;

	g_ptr_array_sort(container->sources, fullest_first);
	for (guint i = 0; i < container->sources->len; i++) {
		const Source *source = container->sources->pdata[i];

		import->found = FALSE;
		if ((source->survey.importer || is_sysfs(source)) &&
		    !read_source(container, source, error))
			return FALSE;
		if (!import->found)
			pass_over_source(container, source);
		found |= import->found;
	}
	return found || diag_import_fail_file(import, diag_input_name(container->path), n_noted,
					      NULL, error);
}

/* A file that was given by itself is read whatever it looks like, so as to say what is wrong. */
static gboolean read_lone_file(Container *container, GError **error)
{
	const Source *source = container->sources->pdata[0];
	guint n_noted = container->import->fabric->noted->len;
	g_autoptr(GError) cause = NULL;

	if (read_source(container, source, &cause) && container->import->found)
		return TRUE;
	if (!cause || source->survey.not_text)
		return diag_import_fail_file(container->import, source->name, n_noted, cause,
					     error);
	g_propagate_error(error, g_steal_pointer(&cause));
	return FALSE;
}

gboolean diag_import_path(DiagImport *import, const char *path, GError **error)
{
	g_autoptr(DiagMembers) members = diag_members_list(import, path, error);
	const GPtrArray *entries = members ? diag_members_entries(members) : NULL;
	g_autoptr(GHashTable) hosts =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GHashTable) trees = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(free_source);
	Container container = { import, path, members, 0, hosts, trees, sources };
	const DiagEntry *first = entries && entries->len ? entries->pdata[0] : NULL;

	if (!entries)
		return FALSE;
	container.shared = shared_folders(entries);
	if (!find_hosts(&container, entries, error))
		return FALSE;
	for (guint i = 0; i < entries->len; i++)
		if (!sort_out(&container, entries->pdata[i], error))
			return FALSE;
	if (first && first->type == DIAG_MEMBER_FILE && !*first->path)
		return read_lone_file(&container, error);
	return read_sources(&container, error);
}
