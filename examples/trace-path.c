/*
 * Follows the switches' forwarding tables from one port to another, on the fabric or in the files
 * named, and lists the cables on the way.
 *
 *     cc trace-path.c $(pkg-config --cflags --libs libdiag) -o trace-path
 *     ./trace-path 'gpu02 mlx5_0' 'gpu09 mlx5_0' fabric.snap
 */
#include <stdio.h>

#include <libdiag/diag.h>

/* The first port of what a LID, a GUID or a name stands for. It belongs to the source. */
static DiagPort *find_port(DiagSource *source, const char *text, GError **error)
{
	g_autoptr(DiagSelection) selection = NULL;
	DiagTarget target;

	if (diag_target_parse(text, DIAG_TARGET_ANY, &target, error))
		selection = diag_source_select(source, &target, 0, error);
	return selection ? selection->ports->pdata[0] : NULL;
}

/* A node's description may hold any bytes. */
static void print_line(const char *text)
{
	g_autofree char *printable = diag_text_printable(text);

	puts(printable);
}

int main(int argc, char **argv)
{
	const DiagSettings defaults = { 0 };
	g_autoptr(GError) error = NULL;
	g_autoptr(DiagSource) source = NULL;
	g_autoptr(DiagPath) path = NULL;
	DiagPort *from, *to;

	if (argc < 3) {
		fputs("usage: trace-path FROM TO [FILE...]\n", stderr);
		return 3;
	}
	source = diag_source_new(&defaults, (const char **)argv + 3, &error);
	from = source ? find_port(source, argv[1], &error) : NULL;
	to = from ? find_port(source, argv[2], &error) : NULL;
	path = to ? diag_source_trace_path(source, from, to, 0, &error) : NULL;
	if (!path) {
		fprintf(stderr, "%s\n", error->message);
		return 3;
	}
	for (guint i = 0; i < path->hops->len; i++) {
		g_autofree char *label = diag_link_label(path->hops->pdata[i]);

		print_line(label);
	}
	if (path->outcome == DIAG_PATH_ARRIVES)
		return 0;
	print_line(path->cause);
	return path->outcome == DIAG_PATH_UNKNOWN ? 3 : 2;
}
