/* Some ports, and what could not be read of them. */
#include <libdiag/source/private.h>

void diag_selection_free(DiagSelection *selection)
{
	if (!selection)
		return;
	g_ptr_array_unref(selection->ports);
	g_strfreev(selection->missing);
	g_free(selection);
}

static void add_failure(GStrvBuilder *missing, GHashTable *seen, const DiagPort *port)
{
	g_autofree char *failure = diag_port_failure(port);
	g_autofree char *label = diag_port_label(port);
	g_autofree char *text = g_strjoin(": ", label, failure, NULL);

	if (failure && g_hash_table_add(seen, (gpointer)port))
		g_strv_builder_add(missing, text);
}

/* A gap in a file may hide anything, but a port that has just been read is known. */
static char **list_missing(const DiagSelection *selection, const DiagSource *source)
{
	gboolean with_gaps = !source->live || selection->fabric == source->adapters;
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_autoptr(GStrvBuilder) missing = g_strv_builder_new();

	for (guint i = 0; with_gaps && diag_fabric_gap(selection->fabric, i); i++)
		g_strv_builder_add(missing, diag_fabric_gap(selection->fabric, i));
	for (guint i = 0; i < selection->ports->len; i++) {
		const DiagPort *port = selection->ports->pdata[i];

		add_failure(missing, seen, diag_port_end_port(port));
		add_failure(missing, seen, port);
		if (port->peer) {
			add_failure(missing, seen, diag_port_end_port(port->peer));
			add_failure(missing, seen, port->peer);
		}
	}
	return g_strv_builder_end(missing);
}

void diag_selection_update(DiagSelection *selection, const DiagSource *source)
{
	g_strfreev(selection->missing);
	selection->missing = selection->whole ? diag_fabric_missing(selection->fabric) :
						list_missing(selection, source);
}

DiagSelection *diag_selection_new(const DiagSource *source, const DiagFabric *fabric,
				  GPtrArray *ports, gboolean whole)
{
	DiagSelection *selection = g_new(DiagSelection, 1);

	*selection = (DiagSelection){ g_ptr_array_ref(ports), NULL, fabric, whole };
	diag_selection_update(selection, source);
	return selection;
}

void diag_selection_keep_linked(DiagSelection *selection, gboolean peers)
{
	GPtrArray *ports = selection->ports;

	for (guint i = ports->len > 1 ? ports->len : 0; i-- > 0;)
		if (!diag_port_number(ports->pdata[i]) || diag_port_is_down(ports->pdata[i]))
			g_ptr_array_remove_index(ports, i);
	for (guint i = 0, count = ports->len; peers && i < count; i++) {
		DiagPort *peer = diag_port_peer(ports->pdata[i]);

		if (peer && !g_ptr_array_find(ports, peer, NULL))
			g_ptr_array_add(ports, peer);
	}
}
