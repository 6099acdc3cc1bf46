/* Judges each link end, pairs the ends, and puts the worst link first. */
#include <math.h>

#include <src/ibcables/survey.h>

/* Whether a register that the node has went unread. The other registers then prove no health. */
static gboolean lacks(const DiagPort *port, DiagAttr attr)
{
	DiagRecordState state = diag_record_state(diag_port_record(port, attr));

	return diag_port_get(port, DIAG_FIELD_HAS_REGISTERS) && state != DIAG_RECORD_READ &&
	       state != DIAG_RECORD_UNSUPPORTED;
}

Health health_of(const DiagCableEnd *end)
{
	DiagRecordState state = diag_port_registers_state(end->port);

	if (end->faults)
		return end->faults >> DIAG_FAULT_SYMBOL_ERRORS & 1 ? HEALTH_SICK : HEALTH_SUSPECT;
	if (state == DIAG_RECORD_UNSUPPORTED)
		return HEALTH_UNSUPPORTED;
	if (state != DIAG_RECORD_READ || lacks(end->port, DIAG_ATTR_BIT_ERRORS) ||
	    lacks(end->port, DIAG_ATTR_MODULE))
		return HEALTH_UNKNOWN;
	if (diag_port_is_down(end->port))
		return HEALTH_DOWN;
	return end->signal.is_rise && !(end->signal.bits > 0) ? HEALTH_UNKNOWN : HEALTH_GOOD;
}

const char *health_name(Health health)
{
	static const char *const names[] = { "sick",	"suspect", "down",
					     "unknown", "good",	   "not supported" };

	return names[health];
}

double lowest_value(const DiagCableEnd *end, DiagGaugeKind kind)
{
	int lane = diag_module_weakest_lane(&end->module, kind);

	return lane < 0 ? NAN : end->module.gauges[kind].values[lane];
}

char *ber_or_bound(const DiagSignal *signal, DiagBerKind kind)
{
	g_autofree char *bound = NULL;

	if (!signal->is_rise || signal->ber[kind] != 0 || isnan(diag_signal_bound(signal)))
		return diag_ber_text(signal->ber[kind]);
	bound = diag_ber_text(diag_signal_bound(signal));
	return g_strconcat("<", bound, NULL);
}

/* An unknown value counts as 0. */
static int larger_first(double a, double b)
{
	return (fmax(b, 0) > fmax(a, 0)) - (fmax(b, 0) < fmax(a, 0));
}

static int worse_first(const DiagCableEnd *a, const DiagCableEnd *b)
{
	return (int)health_of(a) - (int)health_of(b) ?:
		       larger_first(a->signal.ber[DIAG_BER_SYMBOL], b->signal.ber[DIAG_BER_SYMBOL]) ?:
		       g_bit_nth_lsf(a->faults, -1) - g_bit_nth_lsf(b->faults, -1)	      ?:
		       larger_first(a->signal.ber[DIAG_BER_RAW], b->signal.ber[DIAG_BER_RAW]) ?:
		       larger_first(a->signal.link_downs, b->signal.link_downs)		      ?:
		       larger_first(-lowest_value(a, DIAG_GAUGE_RX_DBM),
				    -lowest_value(b, DIAG_GAUGE_RX_DBM));
}

static int worse_link_first(gconstpointer a, gconstpointer b)
{
	return worse_first(((const Link *)a)->ends[0], ((const Link *)b)->ends[0]);
}

static void pair_ends(Survey *survey)
{
	g_autoptr(GHashTable) unpaired = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < survey->ports->len; i++)
		g_hash_table_insert(unpaired, survey->ports->pdata[i], &survey->ends[i]);
	for (guint i = 0; i < survey->ports->len; i++) {
		const DiagCableEnd *near = &survey->ends[i], *far;
		Link link;

		if (!g_hash_table_remove(unpaired, near->port))
			continue;
		far = g_hash_table_lookup(unpaired, diag_port_peer(near->port));
		g_hash_table_remove(unpaired, diag_port_peer(near->port));
		link = far && worse_first(far, near) < 0 ? (Link){ 2, { far, near } } :
							   (Link){ far ? 2 : 1, { near, far } };
		g_array_append_val(survey->links, link);
	}
}

static DiagSignal signal_of(const DiagPort *port, const Earlier *earlier)
{
	DiagSignal now = diag_port_signal(port);

	return earlier ? diag_signal_since(&now, g_hash_table_lookup(earlier->signals, port),
					   earlier->seconds) :
			 now;
}

Survey *survey_new(GPtrArray *ports, const Earlier *earlier, DiagBerLimits limits)
{
	Survey *survey = g_new(Survey, 1);

	*survey = (Survey){ g_ptr_array_ref(ports), g_new(DiagCableEnd, ports->len),
			    g_array_new(FALSE, FALSE, sizeof(Link)) };
	for (guint i = 0; i < ports->len; i++)
		survey->ends[i] = diag_cable_end(ports->pdata[i],
						 signal_of(ports->pdata[i], earlier), limits);
	pair_ends(survey);
	g_array_sort(survey->links, worse_link_first);
	return survey;
}

void survey_free(Survey *survey)
{
	g_ptr_array_unref(survey->ports);
	g_array_unref(survey->links);
	g_free(survey->ends);
	g_free(survey);
}
