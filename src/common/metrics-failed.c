/* After a failure, yesterday's metrics must not go on saying that all is well. */
#include <unistd.h>

#include <src/common/metrics.h>
#include <src/common/save.h>

typedef struct {
	const char *prefix, *shared;
	void (*add_more)(Metrics *metrics);
} Failure;

/* The file's first series has only the labels that all of them share, and those must stay. */
static gboolean holds_metrics(const char *path, const char *prefix, char **shared)
{
	g_autofree char *start = save_peek(path);
	g_autofree char *pattern =
		g_strdup_printf("^# HELP %s_(?:.*\n.*\n\\w+\\{(.*)\\} )?", prefix);
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(regex, start, 0, &match))
		return FALSE;
	*shared = g_match_info_get_match_count(match) > 1 ? g_match_info_fetch(match, 1) : NULL;
	return TRUE;
}

static void write_failure(FILE *file, gconstpointer data)
{
	const Failure *failure = data;
	Metrics metrics = metrics_begin(file, failure->prefix);

	metrics.shared = failure->shared;
	if (failure->add_more)
		failure->add_more(&metrics);
	metrics_common(&metrics, FALSE, NULL);
	metrics_end(&metrics);
}

/* On a full disk, or in a folder that cannot be written, no metrics are better than old ones. */
void metrics_mark_failed(const char *path, const char *prefix, void (*add_more)(Metrics *metrics))
{
	g_autofree char *shared = NULL;

	if (!save_is_stdout(path) && holds_metrics(path, prefix, &shared) &&
	    !save_file(path, write_failure, &(Failure){ prefix, shared, add_more }, NULL) &&
	    truncate(path, 0) != 0)
		unlink(path);
}
