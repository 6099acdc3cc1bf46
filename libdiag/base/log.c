#include <libdiag/base/log.h>

gboolean diag_is_stopped(const DiagSettings *settings)
{
	return settings->stop && *settings->stop;
}

void diag_log(const DiagSettings *settings, DiagLogLevel level, const char *format, ...)
{
	g_autofree char *message = NULL;
	va_list args;

	if (!settings->log || level > settings->log_level)
		return;
	va_start(args, format);
	message = g_strdup_vprintf(format, args);
	va_end(args);
	settings->log(level, message, settings->user_data);
}
