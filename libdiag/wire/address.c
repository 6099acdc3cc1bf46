#include <libdiag/wire/private.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

gboolean diag_lid_is_assigned(guint lid)
{
	return lid >= 1 && lid <= DIAG_MAX_LID;
}

gboolean diag_route_extend(DiagRoute *route, guint port)
{
	if (route->n_hops == DIAG_MAX_HOPS)
		return FALSE;
	route->hops[route->n_hops++] = port;
	return TRUE;
}

char *diag_route_text(const DiagRoute *route)
{
	GString *text = g_string_new("0");

	for (guint i = 0; i < route->n_hops; i++)
		g_string_append_printf(text, ",%u", route->hops[i]);
	return g_string_free(text, FALSE);
}

static gboolean parse_route(const char *text, DiagRoute *route, GError **error)
{
	g_auto(GStrv) hops = g_strsplit(text, ",", DIAG_MAX_HOPS + 2);

	if (!hops[0] || strcmp(hops[0], "0") != 0)
		return diag_fail(error, DIAG_ERROR_INVALID,
				 "'%s' is not a directed route; write one like 0,1,7", text);
	if (g_strv_length(hops) > DIAG_MAX_HOPS + 1)
		return diag_fail(error, DIAG_ERROR_INVALID, "a directed route has at most %d hops",
				 DIAG_MAX_HOPS);
	for (char **hop = hops + 1; *hop; hop++) {
		guint64 port;

		if (!diag_number_parse(*hop, "hop", 1, DIAG_MAX_PORT, &port, error)) {
			g_prefix_error(error, "directed route '%s': ", text);
			return FALSE;
		}
		diag_route_extend(route, port);
	}
	return TRUE;
}

static gboolean consists_of(const char *text, const char *characters)
{
	return *text && !text[strspn(text, characters)];
}

/* sysfs writes 0002:c903:0000:0010, and ibnetdiscover leaves out the 0x. */
static gboolean parse_bare_guid(const char *text, guint64 *guid)
{
	g_auto(GStrv) groups = g_strsplit(text, ":", -1);
	g_autofree char *digits = g_strjoinv(NULL, groups);

	return strlen(digits) == 16 && consists_of(digits, HEX_DIGITS) &&
	       g_ascii_string_to_unsigned(digits, 16, 1, G_MAXUINT64, guid, NULL);
}

static DiagTargetKind guess_kind(const char *text)
{
	guint64 guid;

	if (!g_ascii_strncasecmp(text, "0x", 2))
		return strlen(text) > strlen("0xbfff") ? DIAG_TARGET_GUID : DIAG_TARGET_LID;
	if (parse_bare_guid(text, &guid))
		return DIAG_TARGET_GUID;
	return consists_of(text, DIGITS ",.") ? DIAG_TARGET_LID : DIAG_TARGET_NAME;
}

static gboolean parse_lid(const char *text, DiagRoute *route, GError **error)
{
	guint64 lid;

	if (g_str_has_prefix(text, "0,") || !strcmp(text, "0"))
		return diag_fail(error, DIAG_ERROR_INVALID,
				 "'%s' is not a LID; for a directed route add -D", text);
	if (!diag_number_parse(text, "LID", 1, DIAG_MAX_LID, &lid, error))
		return FALSE;
	route->lid = lid;
	return TRUE;
}

gboolean diag_target_parse(const char *text, DiagTargetKind kind, DiagTarget *target,
			   GError **error)
{
	*target = (DiagTarget){ .kind = kind == DIAG_TARGET_ANY ? guess_kind(text) : kind, text };

	switch (target->kind) {
	case DIAG_TARGET_LID:
		return parse_lid(text, &target->route, error);
	case DIAG_TARGET_GUID:
		if (parse_bare_guid(text, &target->guid) ||
		    diag_number_parse(text, "GUID", 1, G_MAXUINT64, &target->guid, NULL))
			return TRUE;
		return diag_fail(error, DIAG_ERROR_INVALID,
				 "'%s' is not a GUID; write one like 0x0002c90300000010", text);
	case DIAG_TARGET_ROUTE:
		return parse_route(text, &target->route, error);
	default:
		return text[strspn(text, " \t")] ||
		       diag_fail(error, DIAG_ERROR_INVALID, "the target is empty");
	}
}

guint64 diag_guid_parse(const char *text)
{
	DiagTarget target;

	return diag_target_parse(text, DIAG_TARGET_GUID, &target, NULL) ? target.guid : 0;
}
