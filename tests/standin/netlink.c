/* The kernel's RDMA netlink, which would show real devices. STANDIN_PROTOCOL=NAME=opa fakes one. */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include <linux/netlink.h>
#include <rdma/rdma_netlink.h>

typedef struct {
	struct nlattr header;
	char text[32];
} Attribute;

/* The far end stays open, so that the request can be sent; the answer is waiting already. */
static int answer(const char *setting)
{
	struct {
		struct nlmsghdr header;
		Attribute name, protocol;
	} message = {
		{ sizeof(message), RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_GET) },
		{ { sizeof(Attribute), RDMA_NLDEV_ATTR_DEV_NAME } },
		{ { sizeof(Attribute), RDMA_NLDEV_ATTR_DEV_PROTOCOL } },
	};
	int ends[2];

	if (sscanf(setting, "%31[^=]=%31s", message.name.text, message.protocol.text) != 2 ||
	    socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) != 0)
		return -1;
	return write(ends[1], &message, sizeof(message)) < 0 ? -1 : ends[0];
}

__attribute__((visibility("default"))) int socket(int domain, int type, int protocol)
{
	int (*next)(int, int, int) = dlsym(RTLD_NEXT, "socket");
	const char *setting = getenv("STANDIN_PROTOCOL");

	if (domain != AF_NETLINK || protocol != NETLINK_RDMA)
		return next(domain, type, protocol);
	errno = EPROTONOSUPPORT;
	return setting ? answer(setting) : -1;
}
