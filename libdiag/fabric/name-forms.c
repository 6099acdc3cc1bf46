/* The ways in which people write a node's name. */
#include <libdiag/fabric/private.h>

char *diag_name_fold(const char *name)
{
	GString *folded = g_string_new(NULL);

	for (; *name; name++)
		if (!g_ascii_isspace(*name))
			g_string_append_c(folded, g_ascii_tolower(*name));
		else if (folded->len && name[1] && !g_ascii_isspace(name[1]))
			g_string_append_c(folded, ' ');
	return g_string_free(folded, FALSE);
}

/*
 * A managed switch calls itself "MF0;HOST:MODEL/U1", a chip of a director "MF0;HOST:MODEL/L16/U2",
 * and an adapter "HOST DEVICE".
 */
static void add_short_forms(GPtrArray *forms, const char *name)
{
	gboolean is_managed = g_str_has_prefix(name, "MF0;");
	g_autofree char *host = diag_name_fold(is_managed ? name + strlen("MF0;") : name);
	gsize length = strcspn(host, is_managed ? ":" : " ");
	gsize without_domain = MIN(length, strcspn(host, "."));
	const char *slot = is_managed ? strchr(host + length, '/') : NULL;

	if (slot && strchr(slot + 1, '/'))
		g_ptr_array_add(forms, g_strdup_printf("%.*s%s", (int)length, host, slot));
	g_ptr_array_add(forms, g_strndup(host, length));
	g_ptr_array_add(forms, g_strndup(host, without_domain));
	g_ptr_array_add(forms, g_strdup_printf("%.*s%s", (int)without_domain, host, host + length));
	if (!is_managed && host[length]) {
		g_ptr_array_add(forms,
				g_strdup_printf("%.*s/%s", (int)length, host, host + length + 1));
		g_ptr_array_add(forms, g_strdup_printf("%.*s/%s", (int)without_domain, host,
						       host + length + 1));
	}
}

GPtrArray *diag_node_name_forms(const DiagNode *node, DiagNameForm loosest)
{
	GPtrArray *forms = g_ptr_array_new_with_free_func(g_free);

	for (DiagNodeText which = 0; which < DIAG_N_NAMES; which++) {
		const char *name = node->texts[which];

		if (!name)
			continue;
		g_ptr_array_add(forms,
				loosest == DIAG_NAME_EXACT ? g_strdup(name) : diag_name_fold(name));
		if (loosest == DIAG_NAME_SHORT)
			add_short_forms(forms, name);
	}
	return forms;
}

char *diag_name_key(const char *name, DiagNameForm kind)
{
	return kind == DIAG_NAME_EXACT ? g_strstrip(g_strdup(name)) : diag_name_fold(name);
}

gboolean diag_node_is_called(const DiagNode *node, const char *name, DiagNameForm loosest)
{
	g_autoptr(GPtrArray) forms = diag_node_name_forms(node, loosest);
	g_autofree char *wanted = diag_name_key(name, loosest);

	return g_ptr_array_find_with_equal_func(forms, wanted, g_str_equal, NULL);
}
