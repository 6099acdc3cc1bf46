/* Takes attributes out of a line before it is parsed, since parsing is most of what loading costs.
 */
#include <libdiag/snapshot/snapshot.h>

enum {
	MAX_NAME = 40
};

/* `name` is what follows a key's opening quote. */
static gboolean is_unwanted(const char *name, gsize length, guint groups)
{
	char copy[MAX_NAME];
	DiagAttr attr;

	if (!g_ascii_isupper(*name) || length >= sizeof(copy))
		return FALSE;
	memcpy(copy, name, length);
	copy[length] = '\0';
	attr = diag_attr_named(copy);
	return attr != DIAG_N_ATTRS && diag_attr_groups(attr) &&
	       !(diag_attr_groups(attr) & ~groups);
}

/* Where the data after a key ends. NULL for a failure, which stays, and for any other spelling. */
static const char *end_of_data(const char *after_key)
{
	if (!strncmp(after_key, "\":\"", strlen("\":\"")))
		return strchr(after_key + strlen("\":\""), '"');
	return !strncmp(after_key, "\":{\"data\"", strlen("\":{\"data\"")) ?
		       strchr(after_key, '}') :
		       NULL;
}

/* Inside a text every quote has a backslash before it, so a comma and a quote start a key. */
char *diag_snapshot_prune(const char *line, guint groups)
{
	GString *kept = g_string_new(NULL);

	for (const char *at = line; (at = strchr(at, ',')); at++) {
		const char *name = at[1] == '"' ? at + 2 : "";
		gsize length = strcspn(name, "\"");
		const char *end =
			is_unwanted(name, length, groups) ? end_of_data(name + length) : NULL;

		if (end) {
			g_string_append_len(kept, line, at - line);
			at = end;
			line = end + 1;
		}
	}
	return g_string_free(g_string_append(kept, line), FALSE);
}
