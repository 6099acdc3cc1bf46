/* Keeps a command from writing over a file that it reads. */
#include <src/common/save.h>
#include <src/common/tool.h>

static gboolean is_same(const char *output, const char *input)
{
	return save_is_same_file(output, g_strcmp0(input, "-") ? input : "/dev/stdin");
}

/* A folder may hold reports too, which are not read and may be replaced. */
static gboolean is_read_with_folder(const char *output, const char *folder)
{
	g_autofree char *real = folder && g_file_test(output, G_FILE_TEST_IS_REGULAR) ?
					realpath(output, NULL) :
					NULL;
	g_autofree char *root = real ? realpath(folder, NULL) : NULL;
	g_autofree char *prefix = root ? g_build_filename(root, "/", NULL) : NULL;
	g_autoptr(DiagSource) source = NULL;

	if (!prefix || !g_str_has_prefix(real, prefix))
		return FALSE;
	source = diag_source_new(&(DiagSettings){ 0 }, (const char *[]){ real, NULL }, NULL);
	return source || strstr(real, "/infiniband/");
}

static gboolean is_among(const char *output, const GPtrArray *inputs)
{
	for (guint i = 0; inputs && i < inputs->len; i++)
		if (inputs->pdata[i] != output && (is_same(output, inputs->pdata[i]) ||
						   is_read_with_folder(output, inputs->pdata[i])))
			return TRUE;
	return FALSE;
}

static gboolean refuse(const char *output, GError **error)
{
	return usage_error(error, "cannot write to %s, which is an input of this command", output);
}

gboolean tool_check_output(const Tool *tool, const char *output, const char *input, GError **error)
{
	return !output ||
	       !(is_same(output, input) || is_among(output, tool->files) ||
		 is_among(output, tool->from)) ||
	       refuse(output, error);
}

static gboolean is_snapshot(const char *path)
{
	g_autofree char *start = save_peek(path);

	return g_strstr_len(start, (gssize)strcspn(start, "\n"), "\"ibdiagkit-snapshot\"") != NULL;
}

gboolean tool_check_snapshot_output(const Tool *tool, const char *output, GError **error)
{
	if (!output || !is_snapshot(output))
		return tool_check_output(tool, output, NULL, error);
	return !is_among(output, tool->files) || refuse(output, error);
}
