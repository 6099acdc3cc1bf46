/* Finds the switches that load one uplink while others idle. */
#include <libdiag/routing/private.h>

/* How many cables lie between each switch and the nearest that has hosts. */
static guint *find_levels(const DiagNetwork *network)
{
	g_autofree guint *queue = g_new(guint, network->n_switches);
	guint *levels = g_new(guint, network->n_switches), length = 0;

	for (guint i = 0; i < network->n_switches; i++) {
		levels[i] = network->switches[i].hosts->len ? 0 : DIAG_NOWHERE;
		if (!levels[i])
			queue[length++] = i;
	}
	for (guint i = 0; i < length; i++) {
		const DiagSwitch *at = &network->switches[queue[i]];

		for (guint number = 0; number < at->n_channels; number++) {
			guint far = network->channels[at->first_channel + number].far;

			if (far != DIAG_NOWHERE && levels[far] == DIAG_NOWHERE) {
				levels[far] = levels[queue[i]] + 1;
				queue[length++] = far;
			}
		}
	}
	return levels;
}

static int worst_first(gconstpointer a, gconstpointer b)
{
	const DiagImbalance *x = a, *y = b;

	return (x->busiest.paths < y->busiest.paths) - (x->busiest.paths > y->busiest.paths);
}

GArray *diag_find_imbalances(const DiagNetwork *network, const DiagUse *uses)
{
	GArray *found = g_array_new(FALSE, FALSE, sizeof(DiagImbalance));
	g_autofree guint *levels = find_levels(network);

	for (guint i = 0; i < network->n_switches; i++) {
		const DiagSwitch *at = &network->switches[i];
		DiagImbalance uplinks = { 0 };
		guint64 total = 0;
		guint busiest_lids = 0;

		for (guint n = at->first_channel; n < at->first_channel + at->n_channels; n++) {
			const DiagChannelInfo *channel = &network->channels[n];

			if (channel->far == DIAG_NOWHERE || levels[channel->far] <= levels[i])
				continue;
			uplinks.n_uplinks++;
			uplinks.n_idle += !uses[n].paths;
			total += uses[n].paths;
			if (uses[n].paths > uplinks.busiest.paths) {
				uplinks.busiest = (DiagTrunkLoad){ channel->port, uses[n].paths };
				busiest_lids = uses[n].lids;
			}
		}
		/* The paths to one LID cannot be spread. */
		if (uplinks.n_idle && busiest_lids > 1 &&
		    uplinks.busiest.paths * uplinks.n_uplinks >= 2 * total) {
			uplinks.share = total / uplinks.n_uplinks;
			g_array_append_val(found, uplinks);
		}
	}
	g_array_sort(found, worst_first);
	return found;
}
