#include <libdiag/base/hostlist.h>

#define SEPARATORS ", \t\r\n"

enum {
	MAX_DIGITS = 18, /* so that a number and its successor fit 64 bits */
	MAX_NAME = 255	 /* as in DNS */
};

static gboolean refuse(GError **error, const char *entry, const char *reason)
{
	return diag_fail(error, DIAG_ERROR_INVALID, "'%.60s%s' is not a list of hosts: %s", entry,
			 strlen(entry) > 60 ? "..." : "", reason);
}

static gboolean check_count(guint64 count, GError **error)
{
	return count <= DIAG_MAX_HOSTS ||
	       diag_fail(error, DIAG_ERROR_INVALID, "a list of hosts may have at most %d names",
			 DIAG_MAX_HOSTS);
}

static gboolean read_number(const char *digits, guint64 *number)
{
	return strlen(digits) <= MAX_DIGITS &&
	       g_ascii_string_to_unsigned(digits, 10, 0, G_MAXUINT64, number, NULL);
}

/* The numbers that the inside of a pair of brackets stands for. A low bound sets the padding. */
static GPtrArray *expand_ranges(const char *entry, const char *inside, GError **error)
{
	g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
	g_auto(GStrv) ranges = g_strsplit(*inside ? inside : ",", ",", -1);

	for (char **range = ranges; *range; range++) {
		g_auto(GStrv) bounds = g_strsplit(g_strstrip(*range), "-", 2);
		guint64 low, high;

		if (!bounds[0] || !read_number(bounds[0], &low) ||
		    !read_number(bounds[1] ?: bounds[0], &high)) {
			refuse(error, entry,
			       "brackets hold numbers and ranges, as in gpu[01-12,17]");
			return NULL;
		}
		if (low > high) {
			refuse(error, entry, "a range must rise");
			return NULL;
		}
		if (!check_count(numbers->len + high - low + 1, error))
			return NULL;
		for (guint64 number = low; number <= high; number++)
			g_ptr_array_add(numbers, g_strdup_printf("%0*" G_GUINT64_FORMAT,
								 (int)strlen(bounds[0]), number));
	}
	return g_steal_pointer(&numbers);
}

/* Appends the text and each number in turn to each name, which multiplies the names. */
static void multiply(GPtrArray *names, const char *text, const GPtrArray *numbers)
{
	guint count = names->len;

	for (guint i = 0; i < count; i++)
		for (guint j = 0; j < numbers->len; j++)
			g_ptr_array_add(
				names, g_strconcat(names->pdata[i], text, numbers->pdata[j], NULL));
	g_ptr_array_remove_range(names, 0, count);
}

/* `names` starts as the empty name, and grows by each "text[ranges]" of the entry. */
static gboolean expand_entry(const char *entry, gboolean with_suffix, GPtrArray *names,
			     GError **error)
{
	const char *at = entry;

	while (*at) {
		g_autofree char *text = g_strndup(at, strcspn(at, "[]"));
		const char *open = at + strlen(text), *close = strchr(open, ']');
		g_autoptr(GPtrArray) numbers = NULL;
		g_autofree char *inside = NULL;

		if (strlen(names->pdata[0]) + strlen(text) > MAX_NAME)
			return refuse(error, entry, "a name is too long");
		if (!*open && (at == entry || with_suffix)) {
			numbers = g_ptr_array_new();
			g_ptr_array_add(numbers, (gpointer) "");
			multiply(names, text, numbers);
			break;
		}
		if (!*open)
			return refuse(error, entry, "nothing may follow the last bracket");
		if (*open != '[' || !close)
			return refuse(error, entry, "its brackets do not match");
		inside = g_strndup(open + 1, close - open - 1);
		numbers = expand_ranges(entry, inside, error);
		if (!numbers || !check_count((guint64)names->len * numbers->len, error))
			return FALSE;
		multiply(names, text, numbers);
		at = close + 1;
	}
	return TRUE;
}

/* The length of the list's first entry: up to the first separator outside brackets. */
static gsize entry_length(const char *list)
{
	gboolean inside = FALSE;
	gsize length = 0;

	for (; list[length] && (inside || !strchr(SEPARATORS, list[length])); length++)
		inside = list[length] == '[' || (inside && list[length] != ']');
	return length;
}

static char **expand(const char *list, gboolean with_suffix, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GStrvBuilder) all = g_strv_builder_new();
	guint count = 0;

	while (*(list += strspn(list, SEPARATORS))) {
		g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
		g_autofree char *entry = g_strndup(list, entry_length(list));

		g_ptr_array_add(names, g_strdup(""));
		if (!expand_entry(entry, with_suffix, names, error) ||
		    !check_count(count += names->len, error))
			return NULL;
		for (guint i = 0; i < names->len; i++)
			if (g_hash_table_add(seen, g_strdup(names->pdata[i])))
				g_strv_builder_add(all, names->pdata[i]);
		list += strlen(entry);
	}
	if (count)
		return g_strv_builder_end(all);
	diag_fail(error, DIAG_ERROR_INVALID, "the list of hosts is empty");
	return NULL;
}

char **diag_hostlist_expand(const char *list, GError **error)
{
	return expand(list, FALSE, error);
}

char **diag_hostlist_expand_clush(const char *list)
{
	return expand(list, TRUE, NULL);
}

/* A name, split before the number that ends it. */
typedef struct {
	const char *name;
	int n_letters, n_digits;
	guint64 number;
} Numbered;

static Numbered split_name(const char *name)
{
	Numbered split = { name, (int)strlen(name) };

	while (split.n_letters && split.n_digits < MAX_DIGITS &&
	       g_ascii_isdigit(name[split.n_letters - 1])) {
		split.n_letters--;
		split.n_digits++;
	}
	split.number = g_ascii_strtoull(name + split.n_letters, NULL, 10);
	return split;
}

static gboolean share_brackets(const Numbered *a, const Numbered *b)
{
	return a->n_digits && b->n_digits && a->n_letters == b->n_letters &&
	       strncmp(a->name, b->name, a->n_letters) == 0;
}

static int compare_numbered(gconstpointer a_slot, gconstpointer b_slot)
{
	const Numbered *a = a_slot, *b = b_slot;
	g_autofree char *a_letters = g_strndup(a->name, a->n_letters);
	g_autofree char *b_letters = g_strndup(b->name, b->n_letters);

	return strverscmp(a_letters, b_letters)	 ?:
		       a->n_digits - b->n_digits ?:
						   strcmp(a->name, b->name);
}

static GArray *sorted_set(const GPtrArray *names)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GArray *set = g_array_new(FALSE, FALSE, sizeof(Numbered));

	for (guint i = 0; i < names->len; i++) {
		Numbered split = split_name(names->pdata[i]);

		if (g_hash_table_add(seen, names->pdata[i]))
			g_array_append_val(set, split);
	}
	g_array_sort(set, compare_numbered);
	return set;
}

/* Whether a range from `low` to `high` would next give `next`, padded as it is. */
static gboolean continues(const Numbered *low, const Numbered *high, const Numbered *next)
{
	return next->number == high->number + 1 &&
	       (next->n_digits == low->n_digits || next->name[next->n_letters] != '0');
}

static void add_ranges(GString *list, const Numbered *first, const Numbered *last)
{
	g_autoptr(GString) ranges = g_string_new(NULL);

	for (const Numbered *low = first, *high = first; low <= last; low = ++high) {
		while (high < last && continues(low, high, high + 1))
			high++;
		diag_text_add(ranges, ",", "%s", low->name + low->n_letters);
		if (high != low)
			g_string_append_printf(ranges, "-%s", high->name + high->n_letters);
	}
	diag_text_add(list, ",", "%.*s[%s]", first->n_letters, first->name, ranges->str);
}

char *diag_hostlist_fold(const GPtrArray *names)
{
	g_autoptr(GArray) set = sorted_set(names);
	const Numbered *all = (const Numbered *)set->data;
	GString *list = g_string_new(NULL);

	for (guint first = 0, last = 0; first < set->len; first = ++last) {
		while (last + 1 < set->len && share_brackets(&all[first], &all[last + 1]))
			last++;
		if (first == last)
			diag_text_add(list, ",", "%s", all[first].name);
		else
			add_ranges(list, &all[first], &all[last]);
	}
	return g_string_free(list, FALSE);
}
