/*
 * The stand-in plays the kernel's umad device and the hardware's ports, on top of ibsim.
 * A request passes down through libc.c, umad.c, faults.c, route.c, agent.c and sim.c; wire.c
 * decides when the answer arrives. docs/testing.md lists the settings.
 *
 * It shares no code with libdiag, so that a mistake there is not repeated here.
 */
#pragma once

#include <glib.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

enum {
	UMAD_HEADER = 64,
	MAD_HEADER = 24,
	MAD_SIZE = 256,
	SMP_SIZE = 64,
	MAX_HOPS = 63
};
enum {
	CLASS_LID_SMP = 0x01,
	CLASS_SA = 0x03,
	CLASS_VENDOR = 0x0a,
	CLASS_DR_SMP = 0x81
};
enum {
	METHOD_GET = 0x01,
	METHOD_SET = 0x02,
	METHOD_GET_RESPONSE = 0x81,
	RESPONSE_BIT = 0x80
};
enum {
	STATUS_BUSY = 0x01,
	STATUS_REDIRECT = 0x02,
	STATUS_UNSUPPORTED = 0x0c,
	STATUS_BAD = 0x1c
};
enum {
	PERMISSIVE_LID = 0xffff
};

enum {
	ATTR_NODE_INFO = 0x11,
	ATTR_NODE_RECORD = 0x11,
	ATTR_SWITCH_INFO = 0x12,
	ATTR_PORT_INFO = 0x15,
	ATTR_VENDOR_INFO = 0x17,
	ATTR_FORWARDING_TABLE = 0x19,
	ATTR_PORT_INFO_EXTENDED = 0x33,
	ATTR_REGISTER = 0x51,
	ATTR_PRIVATE_TABLES = 0xff10,
	ATTR_GENERAL_INFO = 0xff17,
	ATTR_ADAPTIVE = 0xff20,
	ATTR_VENDOR_PORT_INFO = 0xff90,
};

/* What libibumad reads and writes. Byte arrays are big-endian; the MAD is laid out as an SMP. */
typedef struct {
	uint32_t agent, error, timeout_ms, retries, length;
	uint8_t qpn[4], qkey[4], lid[2], address_rest[26];
	uint16_t pkey_index, reserved[3];
	struct {
		uint8_t base_version, class, class_version, method;
		uint8_t status[2], hop_pointer, hops;
		uint8_t tid_high[4], tid[4];
		uint8_t attribute[2], reserved[2], modifier[4];
		uint8_t mkey[8], dr_slid[2], dr_dlid[2], reserved2[28];
		uint8_t data[SMP_SIZE], path[64], return_path[64];
	} mad;
} Packet;

G_STATIC_ASSERT(sizeof(Packet) == UMAD_HEADER + MAD_SIZE);

typedef struct Port Port;

typedef struct {
	const char *name;
	bool smps, gmps; /* which agents it accepts */
	bool ethernet, other_subnet, denied, portless;
	bool is_virtual; /* it accepts an agent for SMPs, and then no SMP */
	uint32_t capabilities_on, capabilities_off;
	uint16_t pkeys[4]; /* ends with 0; if empty, it has just the full default key */
	const char *board;
} DeviceKind;

/* One /dev/infiniband/umadN. */
typedef struct {
	const char *name;
	const DeviceKind *kind;
	Port *port;
} Device;

/* What the fault rules ask for one request. */
typedef struct {
	bool drop, drop_reply, vanish, ignore, repeat, eintr_poll, eintr_read, sigint;
	unsigned status, short_size, late_ms;
	const char *patch;
} Faults;

/* util.c */
#define GET(field) get_be(field, sizeof(field))
#define PUT(field, value) put_be(field, sizeof(field), value)
uint64_t get_be(const uint8_t *bytes, size_t size);
void put_be(uint8_t *bytes, size_t size, uint64_t value);
G_NORETURN void die(const char *format, ...) G_GNUC_PRINTF(1, 2);
double setting(const char *name, double fallback);
uint64_t parse_number(const char *text);
const char *split_word(char *word);
void patch_bytes(uint8_t *bytes, size_t size, const char *patches);
char *fabric_file(const char *name);
bool is_smp(const Packet *packet);
bool is_lid_routed(const Packet *packet);
char *route_text(const Packet *packet);
void make_reply(Packet *packet, unsigned status);

/* sim.c: libumad2sim. A size of 0 means that no answer came. */
void sim_attach(const char *host);
int sim_claim_sm(void);
void sim_release_sm(int handle);
void sim_listen(unsigned class);
void sim_send(const Packet *packet, size_t size);
size_t sim_exchange(Packet *packet, size_t size);
size_t sim_next_request(Packet *packet);

/* wire.c: the virtual clock, in microseconds, and the timing model. */
extern double wire_now;
void wire_start(void);
void wire_count(const Packet *request, unsigned in_flight);
double *wire_leave_backlog(void);
bool wire_schedule(const Packet *request, const Packet *reply, double *due);
double wire_time_out(const Packet *request);
void wire_patch_port_info(uint8_t *data);

/* faults.c */
Faults faults_for(const Device *device, const Packet *request, uint64_t guid);

/* devices.c */
void devices_start(void);
const Device *device_at(unsigned index);

/* sysfs.c */
char *sysfs_path(const char *path);

/* umad.c: the system calls on a umad file. */
bool umad_file_owns(int fd);
bool umad_file_serving(void);
int umad_file_open(const char *name);
void umad_file_close(int fd);
int umad_file_ioctl(int fd, unsigned long request, void *argument);
ssize_t umad_file_write(int fd, const void *bytes, size_t size);
ssize_t umad_file_read(int fd, void *bytes, size_t size);
int umad_file_poll(struct pollfd *fds, nfds_t count, int timeout_ms);

/* queue.c: what waits to be read. */
void queue_add(int fd, const Packet *packet, size_t size, double due);
void queue_set_rest(const uint8_t *bytes, size_t size); /* of the next that is longer than a MAD */
void queue_forget(int fd);
unsigned queue_length(void);
bool queue_in_flight(int fd, const Packet *request);
ssize_t queue_read(int fd, void *bytes, size_t size);
int queue_poll(struct pollfd *fds, nfds_t count, int timeout_ms);
