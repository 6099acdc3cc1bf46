/*
 * Link training, and the modelled subnet manager. A link moves on when something looks at it.
 * Each process has a clock of its own, so to any other than the one that began it, a training
 * is over.
 */
#include "model.h"

#include <unistd.h>

enum {
	STEP_IDLE,
	STEP_LINGER,
	STEP_POLLING,
	STEP_TRAINING,
	STEP_INIT
};

/* When each step ends, as a part of STANDIN_TRAIN_MS. */
static const double step_end[] = {
	[STEP_LINGER] = 1. / 30,
	[STEP_POLLING] = 1. / 3,
	[STEP_TRAINING] = 2. / 3,
	[STEP_INIT] = 1,
};

typedef enum {
	SM_NONE,
	SM_PRESENT,
	SM_RESTORES
} Manager;

static Manager manager(void)
{
	static const char *const names[] = { "none", "present", "restores" };
	const char *name = getenv("STANDIN_SM") ?: "none";

	for (Manager i = 0; i < G_N_ELEMENTS(names); i++)
		if (!strcmp(name, names[i]))
			return i;
	die("STANDIN_SM must be none, present or restores");
}

bool link_sm_present(void)
{
	return manager() != SM_NONE;
}

static double step_end_us(unsigned step)
{
	return step_end[step] * setting("STANDIN_TRAIN_MS", 3000) * 1e3;
}

/* Steps a loop from a port to its peer, if it has one, and then to NULL. */
static Port *next_end(const Port *port, const Port *end)
{
	return end == port ? port_peer(port) : NULL;
}

static bool is_off(const Port *port)
{
	return port->phys == PHYS_DISABLED || port->phys == PHYS_SLEEP;
}

/* The rate that a training would reach; zero if it would fail. */
static Rates negotiate(const Port *port)
{
	const Port *peer = port_peer(port);
	Rates best;

	if (!peer || is_off(port) || is_off(peer))
		return (Rates){ 0 };
	best = rates_best(rates_common(rates_common(port->enabled, peer->enabled),
				       rates_common(port->cable, peer->cable)));
	return best.speeds && best.widths ? best : (Rates){ 0 };
}

static void enter(Port *port, unsigned step, unsigned phys, unsigned state)
{
	fabric.header->disturbed |= port->peer != 0;
	for (Port *end = port; end; end = next_end(port, end)) {
		port_node(end)->state_changed |= end->state != state;
		end->step = step;
		end->phys = is_off(end) ? end->phys : phys;
		end->state = state;
		end->state_planted = false;
	}
}

/* Starts the link's timer as if the steps before this one had just passed. */
static void begin(Port *port, unsigned step)
{
	for (Port *end = port; end; end = next_end(port, end)) {
		end->step = step;
		end->trainer = getpid();
		end->began = wire_now - step_end_us(step - 1);
	}
}

static void finish_step(Port *port)
{
	Rates rate = negotiate(port);

	if (port->step == STEP_LINGER) {
		enter(port, STEP_POLLING, PHYS_POLLING, STATE_DOWN);
	} else if (port->step == STEP_INIT) {
		for (Port *end = port; end; end = next_end(port, end))
			end->step = STEP_IDLE;
	} else if (!rate.speeds) {
		enter(port, STEP_IDLE, PHYS_POLLING, STATE_DOWN);
	} else if (port->step == STEP_POLLING) {
		enter(port, STEP_TRAINING, PHYS_TRAINING, STATE_DOWN);
	} else {
		enter(port, STEP_INIT, PHYS_LINK_UP, STATE_INIT);
		for (Port *end = port; end; end = next_end(port, end))
			end->active = rate;
	}
}

/* Like OpenSM, it does not retrain the link after it has put the masks back. */
static void activate(Port *port)
{
	for (Port *end = port; end; end = next_end(port, end)) {
		end->state = STATE_ACTIVE;
		if (manager() == SM_RESTORES) {
			end->enabled = end->configured;
			end->extended_off = false;
		}
	}
}

void link_advance(Port *port)
{
	while (port->step &&
	       (port->trainer != getpid() || wire_now - port->began >= step_end_us(port->step)))
		finish_step(port);
	if (!port->step && !port->state_planted &&
	    (port->state == STATE_INIT || port->state == STATE_ARMED) && link_sm_present())
		activate(port);
}

/* The state in which the fabric is first found. A planted active rate stays. */
void link_power_on(Port *port)
{
	Rates rate = port->number ? negotiate(port) : rates_best(port->enabled);

	port->active.speeds = port->active.speeds ?: rate.speeds;
	port->active.widths = port->active.widths ?: rate.widths;
	fabric.header->disturbed |= port->state_planted;
	if (rate.speeds)
		port->phys = PHYS_LINK_UP;
	else
		enter(port, STEP_IDLE, PHYS_POLLING, STATE_DOWN);
	port_node(port)->state_changed = false;
}

void link_set_physical(Port *port, unsigned phys)
{
	if (phys != PHYS_POLLING) {
		port->phys = phys;
		enter(port, STEP_IDLE, PHYS_POLLING, STATE_DOWN);
	} else if (port->phys == PHYS_LINK_UP) {
		fabric.header->disturbed = true;
		begin(port, STEP_LINGER);
	} else {
		port->phys = PHYS_POLLING;
		enter(port, STEP_POLLING, PHYS_POLLING, STATE_DOWN);
		begin(port, STEP_POLLING);
	}
}

/* PortState Down: the physical link stays, so both ends go straight to Initialize. */
void link_set_down(Port *port)
{
	if (port->phys != PHYS_LINK_UP || port->step == STEP_LINGER)
		return;
	enter(port, STEP_INIT, PHYS_LINK_UP, STATE_INIT);
	begin(port, STEP_INIT);
}

/* A port that polls keeps trying, and so picks up new settings by itself. */
void link_settings_changed(Port *port)
{
	if (port->phys == PHYS_POLLING && !port->step)
		begin(port, STEP_POLLING);
}

bool link_carries(Port *port, bool smp)
{
	link_advance(port);
	return port->phys == PHYS_LINK_UP &&
	       (smp || port->state == STATE_FROM_SIM || port->state == STATE_ACTIVE);
}
