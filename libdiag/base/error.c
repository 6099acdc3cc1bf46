#include <libdiag/base/error.h>

GQuark diag_error_quark(void)
{
	return g_quark_from_static_string("diag-error");
}

gboolean diag_fail(GError **error, DiagError code, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_propagate_error(error, g_error_new_valist(DIAG_ERROR, code, format, args));
	va_end(args);
	return FALSE;
}

void diag_advise(GError **error, const char *format, ...)
{
	g_autofree char *message = (*error)->message;
	g_autofree char *advice = NULL;
	va_list args;

	va_start(args, format);
	advice = g_strdup_vprintf(format, args);
	va_end(args);
	(*error)->message = g_strconcat(message, "; ", advice, NULL);
}
