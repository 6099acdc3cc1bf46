/* The source that is the fabric which this host is attached to. */
#include <errno.h>

#include <libdiag/collect/registers.h>
#include <libdiag/collect/tables.h>
#include <libdiag/host/drivers.h>
#include <libdiag/source/private.h>

DiagSource *diag_source_new_on(const DiagSource *source, const DiagPort *local)
{
	DiagSettings settings = source->settings;
	DiagSource *other;

	settings.name_map = NULL;
	settings.device = local->node->texts[DIAG_TEXT_DEVICE];
	settings.port = local->number;
	other = diag_source_new(&settings, NULL, NULL);
	other->for_change = source->for_change;
	other->aliases = source->aliases ? g_hash_table_ref(source->aliases) : NULL;
	return other;
}

static DiagFabric *read_adapters(DiagSource *source, GError **error)
{
	g_autoptr(DiagFabric) adapters = NULL;

	if (source->adapters)
		return source->adapters;
	adapters = diag_fabric_new();
	if (!diag_sysfs_read(adapters, DIAG_SYSFS_CLASS) && errno != ENOENT) {
		diag_fail(error, DIAG_ERROR_IO, "%s: %s", DIAG_SYSFS_CLASS, g_strerror(errno));
		return NULL;
	}
	diag_find_omni_path_ports(adapters);
	adapters->source = g_strdup(g_get_host_name());
	adapters->of_this_host = TRUE;
	adapters->time = g_get_real_time();
	/* Without the name map: a local adapter goes by its device's name. */
	diag_fabric_finish(adapters, NULL);
	source->adapters = g_steal_pointer(&adapters);
	return source->adapters;
}

DiagEngine *diag_source_engine(DiagSource *source, GError **error)
{
	DiagTransport *transport;
	DiagFabric *adapters;

	if (source->engine)
		return source->engine;
	adapters = diag_source_adapters(source, error);
	if (!adapters ||
	    !diag_local_port_choose(adapters, &source->settings, &source->local, error))
		return NULL;
	transport = diag_local_port_open(&source->local, &source->settings, error);
	if (!transport)
		return NULL;
	source->engine = diag_engine_new(transport, &source->settings);
	diag_engine_header(source->engine)->local_lid = diag_source_local_lid(source);
	return source->engine;
}

char *diag_live_name(const DiagSource *source)
{
	g_autofree char *local = diag_port_label(source->local.ports[DIAG_SMI]);

	return g_strjoin(" ", g_get_host_name(), local, NULL);
}

static DiagFabric *sweep(DiagSource *source, GError **error)
{
	GError *failure = NULL;

	if (source->whole || !diag_source_engine(source, error))
		return source->whole;
	source->whole = diag_sweep(source->engine, &source->settings, NULL, &failure);
	if (!source->whole) {
		diag_source_blame_local_port(source, &failure);
		g_propagate_error(error, failure);
		return NULL;
	}
	source->whole->source = diag_live_name(source);
	diag_fabric_finish(source->whole, source->aliases);
	return source->whole;
}

/* sysfs has no CapabilityMask2, supported or enabled, and old kernels call new speeds SDR. */
void diag_live_complete_local(const DiagSource *source, DiagPort *port, guint groups)
{
	g_autoptr(DiagSource) own = diag_source_new_on(source, port);
	DiagTarget here = { DIAG_TARGET_ROUTE, "0" };
	g_autoptr(GPtrArray) ports = g_ptr_array_new();
	DiagPort *read;

	if (source->engine || source->takes_no_smps || port->link_layer != DIAG_LAYER_INFINIBAND ||
	    !diag_source_engine(own, NULL))
		return;
	/* What a split adapter's SMI half answers is about one plane, not about the whole port. */
	if (g_strcmp0(own->local.ports[DIAG_SMI]->node->texts[DIAG_TEXT_DEVICE],
		      own->settings.device) != 0)
		return;
	read = diag_source_find(own, &here, NULL);
	if (!read || read->number != port->number || read->guid != port->guid)
		return;
	g_ptr_array_add(ports, read);
	if (!diag_read_ports(own->engine, ports, NULL) ||
	    !diag_read_groups(own->engine, ports, groups, FALSE, NULL) ||
	    !diag_read_tables(own->engine, ports, groups, FALSE, NULL) ||
	    !diag_port_has(read, DIAG_FIELD_STATE))
		return;
	diag_records_copy(&port->records, read->records);
	if (diag_table_is_whole(diag_port_table(read, DIAG_TABLE_PKEYS)))
		diag_port_copy_tables(port, read);
	diag_records_copy(&port->node->records, read->node->records);
	/* The driver may know of FDR10 where the port does not tell us. */
	if (!diag_port_rate(read).could_also_be)
		g_clear_pointer(&port->rate_in_words, g_free);
}

static gboolean read_registers(DiagSource *source, const GPtrArray *ports, guint groups,
			       GError **error)
{
	g_autoptr(GHashTable) obstacles = NULL;

	if (!(groups & DIAG_GROUPS_REGISTERS) || !diag_source_can_send_by_lid(source))
		return TRUE;
	obstacles = diag_source_lid_obstacles(source, ports);
	return diag_registers_read(source->engine, &source->settings, ports, groups, obstacles,
				   error);
}

static void read_adapter(const DiagSource *source, DiagPort *port, guint groups)
{
	diag_live_complete_local(source, port, groups);
	if (groups & DIAG_GROUP_PARTITIONS && port->link_layer == DIAG_LAYER_INFINIBAND &&
	    !diag_port_table(port, DIAG_TABLE_PKEYS))
		diag_sysfs_read_pkeys(port);
}

static gboolean read_groups(DiagSource *source, DiagSelection *selection, guint groups,
			    GError **error)
{
	guint counters = groups & (DIAG_GROUP_COUNTERS | DIAG_GROUP_ERRORS);
	guint by_rows = groups & ~(counters | DIAG_GROUP_ROUTES);

	if (selection->fabric == source->adapters) {
		for (guint i = 0; by_rows && i < selection->ports->len; i++)
			read_adapter(source, selection->ports->pdata[i], by_rows);
	} else if (!diag_read_groups(source->engine, selection->ports, by_rows,
				     diag_source_can_send_by_lid(source), error) ||
		   !diag_read_tables(source->engine, selection->ports, by_rows, selection->whole,
				     error) ||
		   (groups & DIAG_GROUP_ROUTES &&
		    !diag_live_read_routes(source, selection, error)) ||
		   !read_registers(source, selection->ports, groups, error)) {
		return FALSE;
	}
	return !counters ||
	       diag_live_read_counters(source, selection, counters & DIAG_GROUP_COUNTERS, error);
}

const DiagSourceMethods diag_live_methods = { sweep, read_adapters, diag_live_find, read_groups };
