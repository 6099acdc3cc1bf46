/*
 * The port model. ibsim keeps node attributes, LIDs, forwarding tables and counters. The model
 * keeps rates, link state and keys, in a file that every process on the fabric maps.
 */
#pragma once

#include "standin.h"

/* The state STATE_FROM_SIM belongs to a link that the model has not touched. */
enum {
	STATE_FROM_SIM,
	STATE_DOWN,
	STATE_INIT,
	STATE_ARMED,
	STATE_ACTIVE
};
enum {
	PHYS_SLEEP = 1,
	PHYS_POLLING,
	PHYS_DISABLED,
	PHYS_TRAINING,
	PHYS_LINK_UP
};
enum {
	WIDTH_1X = 1,
	WIDTH_4X = 2,
	WIDTH_2X = 16
};
enum {
	CAP2_PORT_INFO_EXTENDED = 1 << 1,
	CAP2_WIDTH_2X = 1 << 4
};

/* The field that carries a speed. */
typedef enum {
	GROUP_BASE,
	GROUP_VENDOR,
	GROUP_EXTENDED,
	GROUP_EXTENDED2
} SpeedGroup;

typedef struct {
	const char *name;
	SpeedGroup group;
	unsigned bit, capabilities2, fec;
	double lane_gbps;
} Speed;

typedef struct {
	const char *name;
	unsigned bit, lanes;
} Width;

typedef struct {
	uint16_t speeds; /* bit n is row n of the table in rates.c, slowest first */
	uint8_t widths;	 /* as on the wire */
} Rates;

typedef struct {
	uint64_t guid;
	uint32_t first_port; /* every node has a port 0, unused on an adapter */
	uint8_t n_ports;
	bool is_switch, state_changed;
	char id[65], description[65];
} Node;

enum {
	SIGNAL_GOOD,
	SIGNAL_MARGINAL,
	SIGNAL_STRAINED,
	SIGNAL_SICK
};
enum {
	MODULE_OPTICAL,
	MODULE_COPPER,
	MODULE_NONE
};
enum {
	REGISTERS_ALL,
	REGISTERS_OLD,
	REGISTERS_NONE
};

typedef struct {
	bool set;
	double dbm[4];
} Light;

/* What the set-up plants for NVIDIA's registers. Zeros give a healthy port. */
typedef struct {
	uint8_t signal, module, registers, celsius, chip_celsius;
	uint32_t downs, last_down, firmware[3];
	Light rx, tx;
	char serial[17];
} Phy;

struct Port {
	uint32_t node, peer; /* indexes; peer 0 is none */
	uint8_t number, state, phys, fec;
	Rates supported, enabled, configured, cable, active;
	bool extended_off;  /* LinkSpeedExtEnabled reads 30 */
	bool state_planted; /* the modelled subnet manager leaves it alone */
	bool written;	    /* a Set has filled info */
	uint8_t step;	    /* of a training, timed by the clock of the process that began it */
	pid_t trainer;
	double began;
	uint8_t info[SMP_SIZE]; /* the PortInfo fields that ibsim does not keep */
	char patch[48];
	Phy phy;
};

typedef struct {
	uint32_t n_nodes, n_ports;
	bool disturbed; /* some link has been other than ibsim thinks */
} FabricHeader;

typedef struct {
	FabricHeader *header;
	Node *nodes;
	Port *ports;
} Fabric;

typedef struct {
	Port *to; /* where the packet enters its node; NULL if the model cannot tell */
	bool blocked;
	bool tunnelled; /* ibsim cannot follow the packet's own address */
	unsigned n_links;
	Port *links[2 * MAX_HOPS]; /* those crossed, as far as it matters */
} Route;

/* fabric.c */
extern Fabric fabric;
void fabric_load(void);
void fabric_lock(void);
void fabric_unlock(void);
Port *fabric_host(void);
Port *fabric_find_port(const char *name);
bool node_matches(const Node *node, const char *pattern);
int split_port_name(char *name);
Port *node_port(const Node *node, unsigned number);
Node *port_node(const Port *port);
Port *port_peer(const Port *port);
Port *end_port(Port *port);

/* topology.c, setup.c */
char **read_lines(const char *name);
void topology_read(void);
void setup_apply(void);

/* phy-setup.c: false if the key is none of its own. */
bool phy_setup(Port *port, const char *key, const char *value);

/* rates.c */
bool rates_parse(Rates *rates, const char *list);
Rates rates_default(unsigned top_speed);
Rates rates_common(Rates a, Rates b);
Rates rates_best(Rates rates);
const Speed *rates_speed(Rates rates);
const Width *rates_width(Rates rates);
unsigned rates_capabilities2(Rates rates);
unsigned speeds_encode(unsigned speeds, SpeedGroup group);
unsigned speeds_replace(unsigned speeds, SpeedGroup group, unsigned mask);

/* link.c */
bool link_sm_present(void);
void link_power_on(Port *port);
void link_advance(Port *port);
void link_set_physical(Port *port, unsigned phys);
void link_set_down(Port *port);
void link_settings_changed(Port *port);
bool link_carries(Port *port, bool smp);

/* route.c */
Route route_find(Port *from, const Packet *request);
bool route_is_up(const Route *route, bool smp);
void route_tunnel(Packet *packet, const Port *to);
bool route_probe(const Port *to, unsigned attribute, unsigned modifier, uint8_t *data);
void route_forget_lids(void);

/* portinfo.c */
enum {
	INFO_MKEY = 0,
	INFO_GID_PREFIX = 8,
	INFO_LID = 16,
	INFO_SM_LID = 18
};
enum {
	INFO_CAPABILITIES = 20,
	INFO_LOCAL_PORT = 28,
	INFO_MKEY_VIOLATIONS = 44
};
enum {
	INFO_CAPABILITIES2 = 60
};

/* A PortInfo field within one byte: its offset, then its mask. */
typedef enum {
	WIDTH_ENABLED = 29 << 8 | 0xff,
	WIDTH_SUPPORTED = 30 << 8 | 0xff,
	WIDTH_ACTIVE = 31 << 8 | 0xff,
	SPEED_SUPPORTED = 32 << 8 | 0xf0,
	PORT_STATE = 32 << 8 | 0x0f,
	PHYS_STATE = 33 << 8 | 0xf0,
	DOWN_DEFAULT = 33 << 8 | 0x0f,
	PROTECT_BITS = 34 << 8 | 0xc0,
	LMC = 34 << 8 | 0x07,
	SPEED_ACTIVE = 35 << 8 | 0xf0,
	SPEED_ENABLED = 35 << 8 | 0x0f,
	NEIGHBOR_MTU = 36 << 8 | 0xf0,
	SM_SL = 36 << 8 | 0x0f,
	VL_CAP = 37 << 8 | 0xf0,
	MTU_CAP = 41 << 8 | 0x0f,
	OPERATIONAL_VLS = 43 << 8 | 0xf0,
	EXT2_ACTIVE = 56 << 8 | 0x60,
	EXT2_SUPPORTED = 56 << 8 | 0x18,
	EXT2_ENABLED = 56 << 8 | 0x07,
	EXT_ACTIVE = 62 << 8 | 0xf0,
	EXT_SUPPORTED = 62 << 8 | 0x0f,
	EXT_ENABLED = 63 << 8 | 0x1f,
} Field;

unsigned field_get(const uint8_t *info, Field field);
void field_put(uint8_t *info, Field field, unsigned value);
void portinfo_show(Port *port, uint8_t *info);
Rates portinfo_active(const Port *port, const uint8_t *info);
bool portinfo_acceptable(Port *port, const uint8_t *shown, const uint8_t *wanted);
bool portinfo_for_sim(Port *port, uint8_t *sim, const uint8_t *wanted);
void portinfo_apply(Port *port, const uint8_t *shown, const uint8_t *wanted);

/* administrator.c */
size_t administrator_nodes(const Route *route, Packet *packet, size_t size);

/* agent.c */
bool agent_enabled(void);
size_t agent_answer(const Route *route, Packet *packet, size_t size, bool ignore_set);

/* vendor.c, registers.c: handlers for NVIDIA's own attributes. */
size_t vendor_smp_info(const Route *route, Packet *packet, size_t size);
size_t vendor_mode_off(const Route *route, Packet *packet, size_t size);
size_t vendor_info(const Route *route, Packet *packet, size_t size);
size_t vendor_register(const Route *route, Packet *packet, size_t size);
const uint32_t *vendor_firmware(Port *port); /* three numbers */
void vendor_log(const Packet *request);
