/*
 * Sweeps the fabric, or reads the files named, and lists the links that could be faster.
 *
 *     cc slow-links.c $(pkg-config --cflags --libs libdiag) -o slow-links
 *     ./slow-links fabric.snap
 */
#include <stdio.h>

#include <libdiag/diag.h>

static void print_link(const DiagPort *port)
{
	g_autofree char *label = diag_link_label(port);
	g_autofree char *rate = diag_rate_name(diag_link_rate(port));
	g_autofree char *cause = diag_link_verdict_text(port);
	g_autofree char *line = g_strdup_printf("%s: %s, %s", label, rate, cause);
	/* A node's description may hold any bytes. */
	g_autofree char *printable = diag_text_printable(line);

	puts(printable);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
	const DiagSettings defaults = { 0 };
	g_autoptr(GError) error = NULL;
	g_autoptr(DiagSource) source = diag_source_new(&defaults, (const char **)argv + 1, &error);
	const DiagFabric *fabric = source ? diag_source_fabric(source, &error) : NULL;
	g_autoptr(GPtrArray) links = fabric ? diag_fabric_links(fabric) : NULL;
	gboolean all_judged = TRUE;

	if (!links) {
		fprintf(stderr, "%s\n", error->message);
		return 3;
	}
	for (guint i = 0; i < links->len; i++) {
		DiagVerdict verdict = diag_link_verdict(links->pdata[i]);

		if (verdict.trained_low || verdict.capped_by[0])
			print_link(links->pdata[i]);
		all_judged &= verdict.judged;
	}
	if (all_judged && diag_fabric_is_complete(fabric))
		return 0;
	fputs("some links could not be seen or judged\n", stderr);
	return 3;
}
