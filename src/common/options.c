#include <getopt.h>
#include <stdio.h>

#include <src/common/options.h>

/* getopt_long() gives an operand as 1; long options are numbered from past the letters. */
enum {
	OPERAND = 1,
	FIRST_LONG = 256,
	SHORTEST_KEY = 5, /* characters; a shorter number is taken for a mere typo */
	MAX_SECONDS = 7 * 86400
};

typedef struct {
	GPtrArray *rows;
	GArray *longs;
	GString *letters;
} Parser;

gboolean usage_error(GError **error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_propagate_error(error, g_error_new_valist(DIAG_ERROR, DIAG_ERROR_INVALID, format, args));
	va_end(args);
	return FALSE;
}

static void add_row(Parser *parser, const Option *row)
{
	struct option option = { row->name, no_argument, NULL, FIRST_LONG + parser->rows->len };

	if (row->argument)
		option.has_arg = row->implied ? optional_argument : required_argument;
	if (row->letter)
		g_string_append_printf(parser->letters, "%c%s", row->letter,
				       row->argument ? ":" : "");
	g_array_append_val(parser->longs, option);
	g_ptr_array_add(parser->rows, (gpointer)row);
}

static const Option *find_row(const Parser *parser, int code)
{
	for (guint i = 0; i < parser->rows->len; i++) {
		const Option *row = parser->rows->pdata[i];

		if ((row->letter && code == row->letter) || code == (int)(FIRST_LONG + i))
			return row;
	}
	return NULL;
}

static gboolean parse_seconds(const char *text, const char *what, double *seconds, GError **error)
{
	char *unit;

	*seconds = g_ascii_strtod(text, &unit);
	*seconds *= *unit == 'm' ? 60 : *unit == 'h' ? 3600 : *unit == 'd' ? 86400 : 1;
	return (g_regex_match_simple("^\\d*\\.?\\d+(s|m|min|h|d)?$", text, G_REGEX_RAW, 0) &&
		*seconds <= MAX_SECONDS) ||
	       usage_error(error,
			   "%s '%s' is not a time like 30, 30s, 10m or 2h, or is longer than 7d",
			   what, text);
}

/* Catches two mistakes that would lose a word: "--reason $EMPTY --dry-run", "--plan A --plan B". */
static gboolean check_value(const Option *row, const char *argument, const char *last_word,
			    GError **error)
{
	if (row->argument && argument == last_word &&
	    g_regex_match_simple("^(-[a-zA-Z]|--[a-zA-Z][\\w-]*(=.*)?)$", argument, G_REGEX_RAW, 0))
		return usage_error(error, "--%s needs a value, but an option follows it",
				   row->name);
	if (row->text && *row->text && !row->overridable && strcmp(*row->text, argument) != 0)
		return usage_error(error, "--%s is given twice, and takes only one %s", row->name,
				   row->argument);
	return TRUE;
}

static gboolean store(const Option *row, char *argument, GError **error)
{
	g_autofree char *what = g_strconcat("--", row->name, NULL);
	guint64 number = row->implied;

	if (row->number && argument &&
	    !diag_number_parse(argument, what, row->min, row->max, &number, error))
		return diag_error_hide_key(error, argument, SHORTEST_KEY);
	if (row->seconds && !parse_seconds(argument, what, row->seconds, error))
		return diag_error_hide_key(error, argument, SHORTEST_KEY);
	if (row->number)
		*row->number = number;
	if (row->flag)
		*row->flag = TRUE;
	if (row->count)
		++*row->count;
	if (row->text)
		*row->text = argument;
	if (row->texts && !*row->texts)
		*row->texts = g_ptr_array_new();
	if (row->texts)
		g_ptr_array_add(*row->texts, argument);
	return TRUE;
}

/* A long option is unknown or ambiguous. The word is cut at "=", since a key may follow. */
static void explain_long(const Parser *parser, const char *word, GError **error)
{
	g_autofree char *given = g_strndup(word, strcspn(word, "="));
	g_autoptr(GString) candidates = g_string_new(NULL);

	for (guint i = 0; i < parser->rows->len; i++) {
		const Option *row = parser->rows->pdata[i];

		if (strlen(given) > 2 && g_str_has_prefix(row->name, given + 2))
			diag_text_add(candidates, " or ", "--%s", row->name);
	}
	if (candidates->len)
		usage_error(error, "%s is ambiguous; it could mean %s", given, candidates->str);
	else
		usage_error(error, "there is no option %s; see --help", given);
}

static void explain(const Parser *parser, int code, const char *word, GError **error)
{
	const Option *row = find_row(parser, optopt);

	if (row)
		usage_error(error, "--%s %s", row->name,
			    code == ':' ? "needs a value" : "takes no value");
	else if (optopt)
		usage_error(error, "there is no option -%c; see --help", optopt);
	else
		explain_long(parser, word, error);
}

gboolean options_parse(const Option *const *tables, int argc, char **argv, GPtrArray *operands,
		       GError **error)
{
	g_autoptr(GPtrArray) rows = g_ptr_array_new();
	g_autoptr(GArray) longs = g_array_new(TRUE, TRUE, sizeof(struct option));
	g_autoptr(GString) letters = g_string_new("-:");
	Parser parser = { rows, longs, letters };
	gboolean ok = TRUE;
	int code;

	for (; *tables; tables++)
		for (const Option *row = *tables; row->name; row++)
			add_row(&parser, row);
	while ((code = getopt_long(argc, argv, letters->str, (void *)longs->data, NULL)) != -1) {
		const Option *row = find_row(&parser, code);

		if (code == OPERAND) {
			g_ptr_array_add(operands, optarg);
		} else if (row) {
			ok &= check_value(row, optarg, argv[optind - 1], ok ? error : NULL) &&
			      store(row, optarg, ok ? error : NULL);
		} else if (ok) {
			explain(&parser, code, argv[optind - 1], error);
			ok = FALSE;
		}
	}
	while (optind < argc)
		g_ptr_array_add(operands, argv[optind++]);
	return ok;
}

void options_list_files(const Option *table, GPtrArray *paths)
{
	for (const Option *row = table; row->name; row++) {
		if (g_strcmp0(row->argument, "FILE") != 0)
			continue;
		if (row->text)
			g_ptr_array_add(paths, (char *)*row->text);
		if (row->texts && *row->texts)
			g_ptr_array_extend(paths, *row->texts, NULL, NULL);
	}
}

void options_print_help(const char *heading, const Option *table)
{
	if (table->name)
		printf("\n%s:\n", heading);
	for (const Option *row = table; row->name; row++) {
		g_autoptr(GString) left = g_string_new("    ");

		if (row->letter)
			g_string_printf(left, "-%c, ", row->letter);
		g_string_append_printf(left, "--%s", row->name);
		if (row->argument)
			g_string_append_printf(left, row->implied ? "[=%s]" : " %s", row->argument);
		printf("  %-25s %s\n", left->str, row->help);
	}
}
