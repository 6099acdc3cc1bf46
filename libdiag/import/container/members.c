/*
 * An archive is walked once to count and measure its members, so that one past a limit is refused
 * before any is read. Small members are kept on the way; for the others it is walked again.
 */
#include <errno.h>

#include <libdiag/import/container/members.h>
#include <libdiag/import/paste/paste.h>

enum {
	HELD_IN_ALL = 32 << 20,
	MAX_PATH = 1024,
	HEADER_SIZE = 512, /* what a member counts for, besides its content */
};

/* A place in a file on disk. */
typedef struct {
	const char *on_disk;
	DiagInput *inputs[DIAG_MAX_NESTING + 1]; /* the archives that are open, and then a file */
	gsize path_lengths[DIAG_MAX_NESTING + 1];
	guint depth;
	GString *path;
	guint ordinal;
	gboolean is_special;
	guint64 size; /* of all that has been passed, as far as it counts */
} Cursor;

struct DiagMembers {
	DiagImport *import;
	const char *top;
	GPtrArray *entries;
	guint n_folders;
	guint64 n_held;
	Cursor cursor;
	DiagInput *of_held;
};

static void close_cursor(Cursor *cursor, guint depth)
{
	for (guint i = G_N_ELEMENTS(cursor->inputs); i-- > depth;)
		g_clear_pointer(&cursor->inputs[i], diag_input_free);
}

/* A pipe cannot be opened again, so the same file is rewound. */
static gboolean start_cursor(Cursor *cursor, const char *on_disk, GError **error)
{
	gboolean same = !g_strcmp0(cursor->on_disk, on_disk);
	DiagInput *top;

	close_cursor(cursor, same);
	top = same ? cursor->inputs[0] : diag_input_open(on_disk, error);
	*cursor = (Cursor){ top ? on_disk : NULL,
			    { top },
			    .path = g_string_truncate(cursor->path, 0) };
	return top && (!same || diag_input_rewind(top, error));
}

static gboolean fail_count(const char *path, GError **error)
{
	return diag_fail(error, DIAG_ERROR_FORMAT,
			 "give only the fabric data: %s holds more files than the limit of %d",
			 diag_input_name(path), DIAG_MAX_MEMBERS);
}

static gboolean add_size(Cursor *cursor, guint64 size, GError **error)
{
	cursor->size += MIN(size, DIAG_MAX_INPUT + 1);
	return cursor->size <= DIAG_MAX_INPUT ||
	       diag_input_fail_size(diag_input_name(cursor->on_disk), error);
}

static gboolean open_member(Cursor *cursor, GError **error)
{
	g_autofree char *name =
		g_strjoin("/", diag_input_name(cursor->on_disk), cursor->path->str, NULL);
	DiagInput *input = diag_input_open_member(cursor->inputs[cursor->depth], name, error);

	cursor->inputs[cursor->depth + 1] = input;
	if (!input || !diag_input_is_archive(input))
		return input != NULL;
	if (++cursor->depth == DIAG_MAX_NESTING)
		return diag_fail(error, DIAG_ERROR_FORMAT,
				 "unpack %s first: archives are read up to %d deep", name,
				 DIAG_MAX_NESTING);
	cursor->path_lengths[cursor->depth] = g_string_append_c(cursor->path, '/')->len;
	return TRUE;
}

/* Moves to the next member that is no archive and no folder. FALSE at the end, or with `error`. */
static gboolean advance(Cursor *cursor, GError **error)
{
	for (;;) {
		guint depth = cursor->depth;
		DiagMember member;

		close_cursor(cursor, depth + 1);
		if (!diag_input_next_member(cursor->inputs[depth], &member, error)) {
			if (*error || !cursor->depth--)
				return FALSE;
			continue;
		}
		g_string_truncate(cursor->path, cursor->path_lengths[depth]);
		g_string_append_printf(cursor->path, "%.*s", MAX_PATH,
				       member.path + (g_str_has_prefix(member.path, "./") ? 2 : 0));
		cursor->is_special = !member.is_file;
		if (member.is_folder || diag_member_is_useless(cursor->path->str)) {
			if (!add_size(cursor, HEADER_SIZE + member.size, error))
				return FALSE;
			continue;
		}
		if (++cursor->ordinal > DIAG_MAX_MEMBERS)
			return fail_count(cursor->on_disk, error);
		if (member.is_file && !open_member(cursor, error))
			return FALSE;
		if (cursor->depth == depth)
			return TRUE;
	}
}

static void free_entry(gpointer data)
{
	DiagEntry *entry = data;

	if (entry->held)
		g_string_free(entry->held, TRUE);
	g_free(entry->on_disk);
	g_free(entry->path);
	g_free(entry);
}

static DiagEntry *add_entry(DiagMembers *members, DiagMemberType type, const char *path,
			    const char *on_disk)
{
	DiagEntry *entry = g_new(DiagEntry, 1);

	*entry = (DiagEntry){ type, g_strdup(path), g_strdup(on_disk) };
	g_ptr_array_add(members->entries, entry);
	return entry;
}

static gboolean check_count(const DiagMembers *members, GError **error)
{
	return members->entries->len + members->n_folders <= DIAG_MAX_MEMBERS ||
	       fail_count(members->top, error);
}

/* Finds a member's size, and keeps its bytes if there is room. A compressed one is read through. */
static gboolean measure(DiagMembers *members, DiagEntry *entry, DiagInput *input, GError **error)
{
	g_autoptr(GString) bytes = g_string_new(NULL);
	guint64 known = diag_input_size(input), room = HELD_IN_ALL - members->n_held;
	gssize count = diag_input_append(input, bytes, error);
	gboolean keep = entry->ordinal && known < room;

	if (count < 0 || diag_survey_is_unlimited(members->import, bytes))
		return count >= 0;
	entry->size = known;
	if (known && !keep)
		return add_size(&members->cursor, known, error);
	for (entry->size = 0; count > 0; count = diag_input_append(input, bytes, error)) {
		if (!add_size(&members->cursor, count, error))
			return FALSE;
		entry->size += count;
		keep &= entry->size < room;
		if (!keep)
			g_string_truncate(bytes, 0);
	}
	if (keep) {
		members->n_held += entry->size;
		entry->held = g_string_new_len(bytes->str, bytes->len);
	}
	return count == 0;
}

static gboolean list_file(DiagMembers *members, const char *path, const char *on_disk,
			  GError **error)
{
	DiagEntry *file = add_entry(members, DIAG_MEMBER_FILE, path, on_disk);
	Cursor *cursor = &members->cursor;

	if (!start_cursor(cursor, file->on_disk, error))
		return FALSE;
	if (!diag_input_is_archive(cursor->inputs[0]))
		return measure(members, file, cursor->inputs[0], error);
	file->type = DIAG_MEMBER_ARCHIVE;
	while (check_count(members, error) && advance(cursor, error)) {
		g_autofree char *inner = g_build_filename(path, cursor->path->str, NULL);
		DiagEntry *entry = add_entry(
			members, cursor->is_special ? DIAG_MEMBER_SPECIAL : DIAG_MEMBER_FILE, inner,
			on_disk);

		entry->ordinal = cursor->ordinal;
		if (!cursor->is_special &&
		    !measure(members, entry, cursor->inputs[cursor->depth + 1], error))
			return FALSE;
	}
	cursor->ordinal = G_MAXUINT;
	return !*error;
}

static gboolean has_folder(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Of a sosreport, or of a machine's root, only a few places are looked at. */
static GPtrArray *names_in(DiagMembers *members, const char *folder, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GDir) dir = NULL;
	const char *name;

	if (has_folder(folder, "sos_commands") ||
	    (has_folder(folder, "proc") && has_folder(folder, "sys"))) {
		for (const char *const *place = diag_sosreport_places; *place; place++) {
			g_autofree char *path = g_build_filename(folder, *place, NULL);

			if (g_file_test(path, G_FILE_TEST_EXISTS))
				g_ptr_array_add(names, g_strdup(*place));
		}
		return g_steal_pointer(&names);
	}
	if (!(dir = g_dir_open(folder, 0, NULL))) {
		diag_fail(error, DIAG_ERROR_IO, "%s: %s", folder, g_strerror(errno));
		return NULL;
	}
	while ((name = g_dir_read_name(dir)) && names->len <= DIAG_MAX_MEMBERS)
		g_ptr_array_add(names, g_strdup(name));
	if (names->len > DIAG_MAX_MEMBERS) {
		fail_count(members->top, error);
		return NULL;
	}
	g_ptr_array_sort(names, compare_names);
	return g_steal_pointer(&names);
}

/* A copy of class/infiniband may have been given any name, and is empty on a host without any. */
static gboolean is_sysfs(const char *folder, const GPtrArray *names)
{
	for (guint i = 0; i < names->len; i++) {
		g_autofree char *ports = g_build_filename(names->pdata[i], "ports", NULL);

		if (has_folder(folder, ports))
			return TRUE;
	}
	return has_folder(folder, "class/infiniband") ||
	       g_regex_match_simple(names->len ? "(^|/)class/infiniband/*$" :
						 "(^|/)(?<!sos_commands/)infiniband/*$",
				    folder, G_REGEX_RAW, 0);
}

/* Lists a folder's files, and adds its folders to the queue. Links to folders may be loops. */
static gboolean list_folder(DiagMembers *members, const char *path, GQueue *queue, GError **error)
{
	g_autofree char *folder = g_build_filename(members->top, path, NULL);
	g_autoptr(GPtrArray) names = names_in(members, folder, error);

	if (names && is_sysfs(folder, names))
		return add_entry(members, DIAG_MEMBER_SYSFS, path, folder) != NULL;
	for (guint i = 0; names && i < names->len; i++) {
		g_autofree char *inner = g_build_filename(path, names->pdata[i], NULL);
		g_autofree char *on_disk = g_build_filename(members->top, inner, NULL);

		if (g_file_test(on_disk, G_FILE_TEST_IS_REGULAR)) {
			if (!list_file(members, inner, on_disk, error))
				return FALSE;
		} else if (g_file_test(on_disk, G_FILE_TEST_IS_DIR) &&
			   !g_file_test(on_disk, G_FILE_TEST_IS_SYMLINK)) {
			members->n_folders++;
			g_queue_push_tail(queue, g_steal_pointer(&inner));
		} else {
			add_entry(members, DIAG_MEMBER_SPECIAL, inner, on_disk);
		}
		if (!check_count(members, error))
			return FALSE;
	}
	return names != NULL;
}

static gboolean list_folders(DiagMembers *members, GError **error)
{
	GQueue queue = G_QUEUE_INIT;
	gboolean ok = list_folder(members, "", &queue, error);

	while (queue.length) {
		g_autofree char *path = g_queue_pop_head(&queue);

		ok = ok && list_folder(members, path, &queue, error);
	}
	return ok;
}

DiagMembers *diag_members_list(DiagImport *import, const char *path, GError **error)
{
	g_autoptr(DiagMembers) members = g_new(DiagMembers, 1);
	GError *cause = NULL;

	*members = (DiagMembers){ import, path, g_ptr_array_new_with_free_func(free_entry),
				  .cursor.path = g_string_new(NULL) };
	if (strcmp(path, "-") != 0 && g_file_test(path, G_FILE_TEST_IS_DIR) ?
		    list_folders(members, &cause) :
		    list_file(members, "", path, &cause))
		return g_steal_pointer(&members);
	g_propagate_error(error, cause);
	return NULL;
}

void diag_members_free(DiagMembers *members)
{
	diag_input_free(members->of_held);
	close_cursor(&members->cursor, 0);
	g_string_free(members->cursor.path, TRUE);
	g_ptr_array_unref(members->entries);
	g_free(members);
}

const GPtrArray *diag_members_entries(const DiagMembers *members)
{
	return members->entries;
}

DiagInput *diag_members_open(DiagMembers *members, const DiagEntry *entry, GError **error)
{
	Cursor *cursor = &members->cursor;
	GError *cause = NULL;

	g_clear_pointer(&members->of_held, diag_input_free);
	if (entry->held)
		return members->of_held = diag_input_open_bytes(entry->path, entry->held, error);
	if ((g_strcmp0(cursor->on_disk, entry->on_disk) != 0 ||
	     cursor->ordinal >= entry->ordinal) &&
	    !start_cursor(cursor, entry->on_disk, error))
		return NULL;
	if (!entry->ordinal)
		return cursor->inputs[0];
	while (cursor->ordinal < entry->ordinal && advance(cursor, &cause))
		continue;
	if (!cause && (cursor->ordinal != entry->ordinal || cursor->is_special))
		diag_fail(&cause, DIAG_ERROR_IO, "try again: %s changed while it was read",
			  entry->on_disk);
	if (!cause)
		return cursor->inputs[cursor->depth + 1];
	g_propagate_error(error, cause);
	return NULL;
}
