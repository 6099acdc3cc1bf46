#include <libdiag/export/private.h>
#include <libdiag/snapshot/snapshot.h>

static const DiagWriter writers[] = {
	{ "snapshot", diag_write_snapshot }, { "ibnetdiscover", diag_write_topology },
	{ "ports", diag_write_ports },	     { "dot", diag_write_dot },
	{ "plan", diag_write_plan },	     { "slurm", diag_write_slurm, diag_slurm_unplaced },
};

const DiagWriter *diag_writer_nth(guint index)
{
	return index < G_N_ELEMENTS(writers) ? &writers[index] : NULL;
}

const DiagWriter *diag_writer_find(const char *name)
{
	for (guint i = 0; i < G_N_ELEMENTS(writers); i++)
		if (!strcmp(name, writers[i].name))
			return &writers[i];
	return NULL;
}

void diag_write_gaps(const DiagFabric *fabric, FILE *file)
{
	g_auto(GStrv) missing = diag_fabric_missing(fabric);

	for (char **what = missing; *what; what++) {
		g_autofree char *text = diag_text_printable(*what);

		fprintf(file, "# Incomplete: %s\n", text);
	}
}
