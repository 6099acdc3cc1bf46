/* The text of --help. Shell completion reads it, with -v, to learn a tool's words. */
#include <src/common/tool.h>

/* Puts the tool's name before each line of `text` that is not a comment. */
static void print_commands(const char *first, const char *others, const char *name,
			   const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

	for (char **line = lines; *line; line++) {
		fputs(line == lines ? first : others, stdout);
		if (**line != '#')
			printf("%s%s", name, **line ? " " : "");
		puts(*line);
	}
}

void tool_print_rates(void)
{
	g_autofree char *speeds = diag_speeds_text(G_MAXUINT);
	g_autofree char *widths = diag_widths_text(G_MAXUINT);

	printf("\nSpeeds: %s\nWidths: %s\n", speeds, widths);
}

static void summarise_shared_options(const ToolInfo *info)
{
	puts("\nAs in all the tools, --from PATH reads saved files instead of the fabric,\n"
	     "--json prints JSON, -v shows more, and -C and -P choose the local port.");
	if (info->takes_hosts)
		puts("--hosts 'gpu[01-12]' looks only at the links that those hosts use.");
	printf("'%s --help -v' lists all the shared options.\n", info->name);
}

void tool_print_help(const ToolInfo *info, const Option *shared, gboolean verbose)
{
	print_commands("Usage: ", "       ", info->name, info->usage);
	puts(info->purpose);
	print_commands("\nExamples:\n  ", "  ", info->name, info->examples);
	options_print_help("Options", info->options);
	if (info->print_more_help)
		info->print_more_help();
	if (strstr(info->usage, "TARGET"))
		puts("\nA TARGET is a node's name, a LID, a GUID or, with -D, a directed route.");
	if (verbose)
		options_print_help("Shared options", shared);
	else
		summarise_shared_options(info);
	printf("\nThe exit status is 0 for success, 1 for warnings or the answer \"no\", 2 for a\n"
	       "critical fault or a change that was refused or failed, and 3 for an error or an\n"
	       "incomplete result. The manual pages are %s(1) and ibdiagkit(7).\n",
	       info->name);
}
