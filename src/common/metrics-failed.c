/* After a failure, yesterday's metrics must not go on saying that all is well. */
#include <unistd.h>

#include <src/common/metrics.h>
#include <src/common/save.h>

typedef struct {
	const char *prefix;
	void (*add_more)(Metrics *metrics);
} Failure;

static gboolean holds_metrics(const char *path, const char *prefix)
{
	FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
	g_autofree char *start = g_strdup_printf("# HELP %s_", prefix);
	char line[64];
	gboolean holds = file && fgets(line, sizeof(line), file) && g_str_has_prefix(line, start);

	if (file)
		fclose(file);
	return holds;
}

static void write_failure(FILE *file, gconstpointer data)
{
	const Failure *failure = data;
	Metrics metrics = metrics_begin(file, failure->prefix);

	if (failure->add_more)
		failure->add_more(&metrics);
	metrics_common(&metrics, FALSE, NULL);
	metrics_end(&metrics);
}

/* On a full disk, or in a folder that cannot be written, no metrics are better than old ones. */
void metrics_mark_failed(const char *path, const char *prefix, void (*add_more)(Metrics *metrics))
{
	if (!save_is_stdout(path) && holds_metrics(path, prefix) &&
	    !save_file(path, write_failure, &(Failure){ prefix, add_more }, NULL) &&
	    truncate(path, 0) != 0)
		unlink(path);
}
