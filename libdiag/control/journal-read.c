#include <errno.h>
#include <unistd.h>

#include <libdiag/base/lines.h>
#include <libdiag/base/log.h>
#include <libdiag/control/journal-private.h>

static void free_entry(gpointer data)
{
	DiagJournalEntry *entry = data;

	g_free(entry->user);
	g_free(entry->host);
	g_free(entry->reason);
	g_free(entry);
}

void diag_journal_free(DiagJournal *journal)
{
	if (!journal)
		return;
	g_hash_table_unref(journal->disabled);
	g_hash_table_unref(journal->intended);
	diag_fabric_free(journal->fabric);
	g_free(journal);
}

static DiagPort *read_end(DiagFabric *fabric, json_object *entry, const char *key)
{
	json_object *end = diag_json_get(entry, key, json_type_object);
	g_autofree char *name = diag_json_text(end, "name");
	g_autofree char *description = diag_json_text(end, "description");
	gint64 number = diag_json_number(end, "port", DIAG_MAX_PORT);
	gint64 lid = diag_json_number(end, "lid", G_MAXUINT16);
	guint64 guid = diag_json_guid(end, "guid");
	DiagNode *node = diag_fabric_lookup(fabric, guid);
	DiagPort *port;

	if (!guid || number < 0)
		return NULL;
	if (!node)
		node = diag_fabric_add_node(
			fabric, guid, diag_node_type_from_name(diag_json_string(end, "type")));
	if (name)
		diag_node_set_text(node, DIAG_TEXT_ALIAS, name);
	/* The description is written only if it differs from the name. */
	diag_node_set_text(node, DIAG_TEXT_DESCRIPTION, description ?: name);
	port = diag_node_add_port(node, number);
	diag_port_end_port(port)->guid = diag_json_guid(end, "port_guid");
	if (lid >= 0)
		diag_port_set(port, DIAG_FIELD_LID, lid);
	return port;
}

static DiagJournalEntry *entry_new(const DiagPort *port, json_object *object)
{
	DiagJournalEntry *entry = g_new0(DiagJournalEntry, 1);

	entry->port = port;
	entry->time = diag_json_time(object, "time");
	entry->user = diag_json_text(object, "user");
	entry->host = diag_json_text(object, "host");
	entry->reason = diag_json_text(object, "reason");
	return entry;
}

/* An intent that no outcome followed may have been carried out, so the port counts as off. */
static gboolean take_as_done(gpointer port, gpointer entry, gpointer journal)
{
	g_hash_table_insert(((DiagJournal *)journal)->disabled, port, entry);
	return TRUE;
}

static void note_intent(DiagJournal *journal, DiagPort *port, json_object *object)
{
	gpointer earlier;

	if (g_hash_table_steal_extended(journal->intended, port, NULL, &earlier))
		take_as_done(port, earlier, journal);
	if (!g_strcmp0(diag_json_string(object, "to_switch"), "off"))
		g_hash_table_insert(journal->intended, port, entry_new(port, object));
}

static gboolean read_entry(DiagJournal *journal, const char *line)
{
	g_autoptr(json_object) object = diag_json_parse(line);
	const char *switched = diag_json_string(object, "switched");
	const char *outcome = diag_json_string(object, "outcome");
	DiagPort *port, *peer;

	if (diag_json_number(object, "version", DIAG_JOURNAL_VERSION) < 1)
		return FALSE;
	port = read_end(journal->fabric, object, "port");
	if (!port)
		return FALSE;
	peer = read_end(journal->fabric, object, "peer");
	if (peer)
		diag_port_link(port, peer);
	if (!g_strcmp0(outcome, DIAG_JOURNAL_INTENDED)) {
		note_intent(journal, port, object);
		return TRUE;
	}
	g_hash_table_remove(journal->intended, port);
	if (!g_strcmp0(outcome, DIAG_JOURNAL_NOT_APPLIED))
		return TRUE;
	if (!g_strcmp0(switched, "off"))
		g_hash_table_insert(journal->disabled, port, entry_new(port, object));
	/* A port that may still be off keeps its reason. */
	else if (!g_strcmp0(switched, "on") && g_strcmp0(outcome, DIAG_JOURNAL_UNKNOWN) != 0)
		g_hash_table_remove(journal->disabled, port);
	return TRUE;
}

static gboolean read_entries(DiagJournal *journal, const char *path, const DiagSettings *settings,
			     GError **error)
{
	GString *bytes = diag_input_read(path, error);
	guint n_unread = 0, first_unread = 0;
	g_auto(DiagLines) lines = { 0 };
	const char *line;

	/* A crash can leave zeros where a line was being written. */
	for (gsize i = 0; bytes && i < bytes->len; i++)
		bytes->str[i] = bytes->str[i] ?: ' ';
	if (!bytes || !diag_lines_init(&lines, path, bytes, error))
		return FALSE;
	while ((line = diag_lines_next(&lines)))
		if (!read_entry(journal, line) && n_unread++ == 0)
			first_unread = lines.number;
	if (n_unread)
		diag_log(
			settings, DIAG_LOG_WARNING,
			"%s:%u: skipped a line that is damaged or was written by a newer version (%u in all)",
			path, first_unread, n_unread);
	return TRUE;
}

DiagJournal *diag_journal_read(const char *path, const DiagSettings *settings, GError **error)
{
	g_autoptr(DiagJournal) journal = g_new0(DiagJournal, 1);

	journal->fabric = diag_fabric_new();
	journal->disabled = g_hash_table_new_full(NULL, NULL, NULL, free_entry);
	journal->intended = g_hash_table_new_full(NULL, NULL, NULL, free_entry);
	if ((access(path, F_OK) == 0 || errno != ENOENT) &&
	    !read_entries(journal, path, settings, error))
		return NULL;
	g_hash_table_foreach_steal(journal->intended, take_as_done, journal);
	diag_fabric_finish(journal->fabric, NULL);
	return g_steal_pointer(&journal);
}

const DiagJournalEntry *diag_journal_find(const DiagJournal *journal, const DiagPort *port)
{
	const DiagNode *node =
		journal ? diag_fabric_lookup(journal->fabric, port->node->guid) : NULL;

	return node ? g_hash_table_lookup(journal->disabled, diag_node_port(node, port->number)) :
		      NULL;
}

char *diag_journal_entry_text(const DiagJournalEntry *entry)
{
	g_autofree char *time = diag_text_time(entry->time);

	return g_strdup_printf("by %s on %s at %s: %s", entry->user ?: "an unknown user",
			       entry->host ?: "an unknown host", time ?: "an unknown time",
			       entry->reason ?: "no reason given");
}
