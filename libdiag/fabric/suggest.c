/* The names that are nearest to one that fits nothing. */
#include <libdiag/fabric/hosts.h>
#include <libdiag/fabric/private.h>

enum {
	MAX_EDITS = 3,
	MAX_SUGGESTED = 4,
	MAX_LENGTH = 128
};

/* How many letters must be added, removed, replaced or exchanged with a neighbour. */
static guint count_edits(const char *a, gsize a_length, const char *b, gsize b_length)
{
	guint rows[3][MAX_LENGTH + 1];

	for (gsize i = 0; i <= a_length; i++) {
		guint *row = rows[i % 3];
		const guint *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];

		for (gsize j = 0; j <= b_length; j++) {
			row[j] = !i || !j ? i + j :
					    MIN(MIN(above[j], row[j - 1]) + 1,
						above[j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = MIN(row[j], two_above[j - 2] + 1);
		}
	}
	return rows[a_length % 3][b_length];
}

typedef struct {
	const char *wanted;
	guint edits; /* of the names so far */
	GPtrArray *names;
} Nearest;

static void consider(Nearest *nearest, const char *name)
{
	g_autofree char *folded = name ? diag_name_fold(name) : NULL;
	gsize length = folded ? strlen(folded) : 0, wanted = strlen(nearest->wanted);
	guint edits;

	if (!length || MAX(length, wanted) > MAX_LENGTH ||
	    MAX(length, wanted) - MIN(length, wanted) > nearest->edits)
		return;
	edits = count_edits(nearest->wanted, wanted, folded, length);
	if (edits < nearest->edits) {
		nearest->edits = edits;
		g_ptr_array_set_size(nearest->names, 0);
	}
	if (edits == nearest->edits && nearest->names->len < MAX_SUGGESTED &&
	    !g_ptr_array_find_with_equal_func(nearest->names, name, g_str_equal, NULL))
		g_ptr_array_add(nearest->names, (gpointer)name);
}

char *diag_fabric_suggestion(const DiagFabric *fabric, const char *name)
{
	g_autofree char *wanted = diag_name_fold(name);
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	Nearest nearest = { wanted, MIN(MAX_EDITS, (strlen(wanted) + 1) / 3), names };
	g_autoptr(GString) list = g_string_new(NULL);

	DIAG_FOR_EACH_NODE(node, fabric) {
		consider(&nearest, diag_node_host(node));
		if (!node->shares_name)
			consider(&nearest, diag_node_label(node));
	}
	for (guint i = 0; i < names->len; i++)
		diag_text_add(list, i + 1 == names->len ? " or " : ", ", "'%s'",
			      (const char *)names->pdata[i]);
	return list->len ? g_strdup_printf("did you mean %s?", list->str) : NULL;
}
