#include <csv.h>
#include <math.h>

#include <libdiag/tools.h>
#include <src/common/csv.h>

/* An apostrophe keeps text from being a formula, also where a row is split at semicolons. */
void csv_text(FILE *file, const char *text, char end)
{
	g_autofree char *printable = diag_text_printable(text ?: "");
	g_autoptr(GString) cell = g_string_new(NULL);
	gboolean at_start = TRUE;

	for (const char *at = printable; *at; at++) {
		if (at_start && strchr("=+-@", *at))
			g_string_append_c(cell, '\'');
		g_string_append_c(cell, *at);
		at_start = *at == ';' || (at_start && strchr(" \"", *at));
	}
	if (strpbrk(cell->str, ",;\""))
		csv_fwrite(file, cell->str, cell->len);
	else
		fputs(cell->str, file);
	fputc(end, file);
}

void csv_number(FILE *file, double number, char end)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	fprintf(file, "%s%c",
		isnan(number) ? "" : g_ascii_formatd(text, sizeof(text), "%.12g", number), end);
}
