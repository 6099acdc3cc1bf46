#include <libdiag/wire/private.h>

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
