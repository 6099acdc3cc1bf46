/*
 * A client that does what no packaged tool does, for the stand-in's own tests.
 *
 * umad-probe TID...    sends a NodeInfo Get to the local node for each TID, all at once, and prints
 *                      each packet or error that comes back until the port falls quiet.
 * umad-probe --retrain retrains the local port, and prints its states as time passes.
 */
#include <endian.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <infiniband/umad_sm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
	TIMEOUT_MS = 1000,
	QUIET_MS = 60000,
	PERMISSIVE_LID = 0xffff
};
enum {
	STATE_BYTE = 32,
	PHYSICAL_BYTE = 33,
	POLLING = 0x20
};

static int port, agent;
static void *umad;
static struct umad_smp *smp;

/* The data is whatever the last reply left in the buffer. */
static void send_smp(unsigned method, unsigned attribute, uint64_t tid)
{
	smp->base_version = smp->class_version = 1;
	smp->mgmt_class = UMAD_CLASS_SUBN_DIRECTED_ROUTE;
	smp->method = method;
	smp->status = 0;
	smp->tid = htobe64(tid);
	smp->attr_id = htobe16(attribute);
	smp->dr_slid = smp->dr_dlid = PERMISSIVE_LID;
	umad_set_addr(umad, PERMISSIVE_LID, 0, 0, 0);
	if (umad_send(port, agent, umad, sizeof(*smp), TIMEOUT_MS, 0) < 0)
		printf("send: %s\n", strerror(errno));
}

static void print_replies(void)
{
	for (;;) {
		int size = sizeof(*smp);
		int result = umad_recv(port, umad, &size, QUIET_MS);

		if (result == -ETIMEDOUT)
			return;
		if (result < 0)
			printf("receive: %s\n", strerror(errno));
		else
			printf("tid=%llx size=%d error=%d status=%x\n",
			       (unsigned long long)be64toh(smp->tid), size, umad_status(umad),
			       be16toh(smp->status));
	}
}

static void print_states(unsigned method)
{
	int size = sizeof(*smp);

	send_smp(method, UMAD_SM_ATTR_PORT_INFO, 1);
	umad_recv(port, umad, &size, QUIET_MS);
	if (be16toh(smp->status) != UMAD_SMP_DIRECTION)
		printf("status=%x\n", be16toh(smp->status));
	printf("%d/%d\n", smp->data[STATE_BYTE] & 0x0f, smp->data[PHYSICAL_BYTE] >> 4);
}

static void retrain(void)
{
	print_states(UMAD_METHOD_GET);
	smp->data[STATE_BYTE] = 0;
	smp->data[PHYSICAL_BYTE] = POLLING;
	print_states(UMAD_METHOD_SET);
	for (int i = 0; i < 20; i++) {
		nanosleep(&(struct timespec){ .tv_nsec = 250000000 }, NULL);
		print_states(UMAD_METHOD_GET);
	}
}

int main(int argc, char **argv)
{
	port = umad_open_port(NULL, 0);
	agent = port < 0 ? -1 : umad_register(port, UMAD_CLASS_SUBN_DIRECTED_ROUTE, 1, 0, NULL);
	if (agent < 0 || argc < 2)
		return EXIT_FAILURE;
	umad = umad_alloc(1, umad_size() + sizeof(*smp));
	smp = umad_get_mad(umad);
	if (!strcmp(argv[1], "--retrain"))
		retrain();
	else
		for (int i = 1; i < argc; i++)
			send_smp(UMAD_METHOD_GET, UMAD_SM_ATTR_NODE_INFO,
				 strtoull(argv[i], NULL, 0));
	print_replies();
	umad_free(umad);
	umad_close_port(port);
	return EXIT_SUCCESS;
}
