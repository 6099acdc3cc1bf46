#include <libdiag/base/json.h>
#include <libdiag/base/lines.h>
#include <libdiag/control/port-list.h>

enum {
	MAX_LINE = 400
};

/* A name may hold spaces, so the port is the last word; or it follows a slash, as in reports. */
static const char line_pattern[] =
	"^(?:-(?<kind>[LGD])\\s*)?"
	"(?|\"(?<target>.+?)\"\\s*|'(?<target>.+?)'\\s*|"
	"(?<target>.+?)\\s+(?!\\D\\S*/\\d+(?:$|\\s+#))|(?<target>.+)/(?=\\d+(?:$|\\s+#)))"
	"(?<port>[^\\s#]+)(?:\\s*#(?!\\d).*)?$";

static void free_listed(gpointer data)
{
	DiagListedPort *listed = data;

	g_free((char *)listed->target.text);
	g_free(listed->place);
	g_free(listed);
}

static DiagListedPort *add(GPtrArray *list, const char *text, DiagTargetKind kind, GError **error)
{
	DiagListedPort *listed = g_new0(DiagListedPort, 1);

	g_ptr_array_add(list, listed);
	return diag_target_parse(g_strdup(text), kind, &listed->target, error) ? listed : NULL;
}

static DiagTargetKind kind_of(const char *letter, DiagTargetKind usual)
{
	if (!*letter)
		return usual;
	return *letter == 'L' ? DIAG_TARGET_LID :
	       *letter == 'G' ? DIAG_TARGET_GUID :
				DIAG_TARGET_ROUTE;
}

static gboolean read_match(GPtrArray *list, const GMatchInfo *match, const DiagLines *lines,
			   DiagTargetKind kind, GError **error)
{
	g_autofree char *letter = g_match_info_fetch_named(match, "kind");
	g_autofree char *target = g_match_info_fetch_named(match, "target");
	g_autofree char *port = g_match_info_fetch_named(match, "port");
	DiagListedPort *listed = add(list, target, kind_of(letter, kind), error);
	guint64 number;

	if (!listed || !diag_number_parse(port, "port", 0, DIAG_MAX_PORT, &number, error))
		return FALSE;
	listed->port = number;
	listed->place = g_strdup_printf("%s:%u", lines->name, lines->number);
	return TRUE;
}

static gboolean read_lines(GPtrArray *list, DiagLines *lines, const char *line, DiagTargetKind kind,
			   GError **error)
{
	g_autoptr(GRegex) regex = g_regex_new(line_pattern, G_REGEX_RAW, 0, NULL);

	for (; line; line = diag_lines_next(lines)) {
		g_autoptr(GMatchInfo) match = NULL;

		if (*line == '#')
			continue;
		if (strlen(line) > MAX_LINE || !g_regex_match(regex, line, 0, &match))
			diag_fail(error, DIAG_ERROR_FORMAT,
				  "expected TARGET PORT, as in: leaf-03 7");
		else if (read_match(list, match, lines, kind, error))
			continue;
		return diag_lines_locate(lines, error);
	}
	return TRUE;
}

static gboolean read_finding(GPtrArray *list, json_object *finding, char *place, GError **error)
{
	json_object *ports = diag_json_get(finding, "ports", json_type_array);
	json_object *end = diag_json_length(ports) ? json_object_array_get_idx(ports, 0) : NULL;
	gint64 port = diag_json_number(end, "port", DIAG_MAX_PORT);
	DiagListedPort *listed = NULL;

	if (port >= 0 && diag_json_guid(end, "guid"))
		listed = add(list, diag_json_string(end, "guid"), DIAG_TARGET_GUID, NULL);
	if (!listed)
		return diag_fail(error, DIAG_ERROR_FORMAT, "%s: it names no GUID and port", place);
	listed->port = port;
	listed->switch_end = TRUE;
	listed->place = g_strdup(place);
	return TRUE;
}

static gboolean read_report(GPtrArray *list, DiagLines *lines, const char *line, gboolean *partial,
			    GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(json_object) report = NULL;
	json_object *findings;

	for (; line; line = diag_lines_next(lines))
		g_string_append(text, line);
	report = diag_json_parse(text->str);
	findings = diag_json_get(report, "findings", json_type_array);
	if (!findings)
		return diag_fail(error, DIAG_ERROR_FORMAT,
				 "%s: not a whole report from ibaudit --json", lines->name);
	*partial = diag_json_get(report, "complete", json_type_boolean) &&
		   !diag_json_flag(report, "complete");
	for (gsize i = 0; i < diag_json_length(findings); i++) {
		json_object *finding = json_object_array_get_idx(findings, i);
		g_autofree char *place = g_strdup_printf("%s: finding %zu", lines->name, i + 1);

		if (!g_strcmp0(diag_json_string(finding, "rule"), "link.trained-low") &&
		    !read_finding(list, finding, place, error))
			return FALSE;
	}
	return TRUE;
}

GPtrArray *diag_port_list_read(const char *path, DiagTargetKind kind, gboolean *partial,
			       GError **error)
{
	g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(free_listed);
	g_auto(DiagLines) lines = { 0 };
	const char *first;

	*partial = FALSE;
	if (!diag_lines_open(&lines, path, error))
		return NULL;
	first = diag_lines_next(&lines);
	if (!first) {
		diag_fail(error, DIAG_ERROR_FORMAT, "%s is empty", lines.name);
		return NULL;
	}
	if (*first == '{' ? read_report(list, &lines, first, partial, error) :
			    read_lines(list, &lines, first, kind, error))
		return g_steal_pointer(&list);
	return NULL;
}
