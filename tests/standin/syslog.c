/* syslog(3) writes to the file STANDIN_SYSLOG or nowhere, and never to the machine's log. */
#include "standin.h"

#include <stdarg.h>

#pragma GCC visibility push(default)
void syslog(int priority, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* NOLINTNEXTLINE(bugprone-reserved-identifier): what _FORTIFY_SOURCE calls instead */
void __syslog_chk(int priority, int flag, const char *format, ...) G_GNUC_PRINTF(3, 4);
#pragma GCC visibility pop

G_GNUC_PRINTF(2, 0) static void write_line(int priority, const char *format, va_list args)
{
	const char *path = getenv("STANDIN_SYSLOG");
	FILE *file = path ? fopen(path, "ae") : NULL;

	if (!file)
		return;
	fprintf(file, "<%d>", priority);
	vfprintf(file, format, args);
	fputc('\n', file);
	fclose(file);
}

void syslog(int priority, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	write_line(priority, format, args);
	va_end(args);
}

void __syslog_chk(int priority, G_GNUC_UNUSED int flag, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	write_line(priority, format, args);
	va_end(args);
}
