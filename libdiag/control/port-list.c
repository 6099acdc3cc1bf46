#include <libdiag/base/json.h>
#include <libdiag/base/lines.h>
#include <libdiag/control/port-list.h>
#include <libdiag/fabric/panel.h>

enum {
	MAX_LINE = 400
};

/* A name may hold spaces, so the port is the last word; or it follows a slash, as in reports. */
static const char line_pattern[] =
	"^(?:-(?<kind>[LGD])\\s*)?"
	"(?|\"(?<target>.+?)\"\\s*|'(?<target>.+?)'\\s*|"
	"(?<target>(?:(?!/\\d[\\d,-]*\\s+#\\D).)+?)\\s+(?!\\D\\S*/\\d[\\d,-]*(?:$|\\s+#))|"
	"(?<target>.+)/(?=\\d[\\d,-]*(?:$|\\s+#)))"
	"(?<port>[^\\s#]+)(?:\\s*#(?!\\d).*)?$";

static void free_listed(gpointer data)
{
	DiagListedPort *listed = data;

	g_free((char *)listed->target.text);
	g_free(listed->label);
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

/* "7", or "1-8". */
static gboolean parse_range(const char *text, guint64 *first, guint64 *last, GError **error)
{
	const char *dash = *text ? strchr(text + 1, '-') : NULL;
	g_autofree char *start = g_strndup(text, dash ? (gsize)(dash - text) : strlen(text));

	if (!diag_number_parse(start, "port", 0, DIAG_MAX_PORT, first, error) ||
	    !diag_number_parse(dash ? dash + 1 : start, "port", 0, DIAG_MAX_PORT, last, error))
		return FALSE;
	return *first <= *last ||
	       diag_fail(error, DIAG_ERROR_INVALID, "the range of ports '%s' runs backwards", text);
}

static gboolean add_ports(GPtrArray *list, const char *target, DiagTargetKind kind,
			  const char *ports, const char *place, GError **error)
{
	g_auto(GStrv) ranges = g_strsplit(ports, ",", -1);

	for (char **range = ranges; *range; range++) {
		gboolean is_label = diag_panel_is_label(*range);
		guint64 number = 0, last = 0;

		if (!is_label && !parse_range(*range, &number, &last, error))
			return FALSE;
		for (; number <= last; number++) {
			DiagListedPort *listed = add(list, target, kind, error);

			if (!listed)
				return FALSE;
			listed->port = number;
			listed->label = is_label ? g_strdup(*range) : NULL;
			listed->place = g_strdup(place);
		}
	}
	return TRUE;
}

gboolean diag_port_list_is_several(const char *ports)
{
	return (g_ascii_isdigit(*ports) || diag_panel_is_label(ports)) && strpbrk(ports, ",-");
}

GPtrArray *diag_port_list_parse(const char *target, DiagTargetKind kind, const char *ports,
				GError **error)
{
	g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(free_listed);

	return add_ports(list, target, kind, ports, NULL, error) ? g_steal_pointer(&list) : NULL;
}

static gboolean read_match(GPtrArray *list, const GMatchInfo *match, const DiagLines *lines,
			   DiagTargetKind kind, GError **error)
{
	g_autofree char *letter = g_match_info_fetch_named(match, "kind");
	g_autofree char *target = g_match_info_fetch_named(match, "target");
	g_autofree char *ports = g_match_info_fetch_named(match, "port");
	g_autofree char *place = g_strdup_printf("%s:%u", lines->name, lines->number);

	return add_ports(list, target, kind_of(letter, kind), ports, place, error);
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
		return diag_fail(error, DIAG_ERROR_FORMAT,
				 "%s: the finding does not give a GUID and a port", place);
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
				 "%s: not a complete report from ibaudit --json", lines->name);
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
