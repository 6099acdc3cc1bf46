/* Asks the kernel, over netlink, which protocol a device speaks. No file in sysfs tells. */
#include <sys/socket.h>
#include <unistd.h>

#include <linux/netlink.h>
#include <rdma/rdma_netlink.h>

#include <libdiag/fabric/private.h>
#include <libdiag/host/drivers.h>

static char *find_text(const struct nlmsghdr *message, guint type)
{
	const char *at = NLMSG_DATA(message), *end = (const char *)message + message->nlmsg_len;

	while (end - at >= NLA_HDRLEN) {
		const struct nlattr *attribute = (const struct nlattr *)at;

		if (attribute->nla_len < NLA_HDRLEN || attribute->nla_len > end - at)
			break;
		if (attribute->nla_type == type)
			return g_strndup(at + NLA_HDRLEN, attribute->nla_len - NLA_HDRLEN);
		at += NLA_ALIGN(attribute->nla_len);
	}
	return NULL;
}

/* The kernel has each part of its answer ready before it is read, so nothing is waited for. */
static char *read_answer(int fd, const char *device)
{
	struct nlmsghdr buffer[2048];
	ssize_t left;

	while ((left = recv(fd, buffer, sizeof(buffer), MSG_DONTWAIT)) > 0) {
		for (const struct nlmsghdr *message = buffer; NLMSG_OK(message, left);
		     message = NLMSG_NEXT(message, left)) {
			g_autofree char *name = NULL;

			if (message->nlmsg_type < NLMSG_MIN_TYPE) /* the end, or an error */
				return NULL;
			name = find_text(message, RDMA_NLDEV_ATTR_DEV_NAME);
			if (!g_strcmp0(name, device))
				return find_text(message, RDMA_NLDEV_ATTR_DEV_PROTOCOL);
		}
	}
	return NULL;
}

char *diag_device_protocol(const char *device)
{
	const struct nlmsghdr request = { sizeof(request),
					  RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_GET),
					  NLM_F_REQUEST | NLM_F_DUMP };
	int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_RDMA);
	char *protocol;

	if (fd < 0)
		return NULL;
	protocol = send(fd, &request, sizeof(request), 0) < 0 ? NULL : read_answer(fd, device);
	close(fd);
	return protocol;
}

void diag_find_omni_path_ports(DiagFabric *adapters)
{
	DIAG_FOR_EACH_NODE(node, adapters) {
		g_autofree char *protocol = NULL;

		/* sysfs has a device ID for NVIDIA's, of which a host may have hundreds. */
		if (!diag_node_get(node, DIAG_FIELD_DEVICE_ID))
			protocol = diag_device_protocol(node->texts[DIAG_TEXT_DEVICE]);
		if (!g_strcmp0(protocol, "opa"))
			DIAG_FOR_EACH_PORT(port, node)
				port->link_layer = DIAG_LAYER_OTHER;
	}
}
