/*
 * Stands in for libibverbs and libmlx5. It is a library of its own, because it needs their headers.
 * STANDIN_VERBS is "NAME[:KEY=NUMBER...],..."; docs/testing.md gives the keys.
 */
#ifdef HAVE_VERBS
#include <errno.h>

#include <glib.h>
#include <infiniband/verbs.h>
#ifdef HAVE_MLX5
#include <infiniband/mlx5dv.h>
#endif

typedef struct {
	struct ibv_device device;
	char settings[256];
} Device;

/* An open context outlives the list that it came from. */
typedef struct {
	Device device;
	struct verbs_context verbs;
} Context;

static const char *find_setting(struct ibv_device *device, const char *key)
{
	g_autofree char *start = g_strdup_printf(":%s=", key);
	const char *found = strstr(((Device *)device)->settings, start);

	return found ? found + strlen(start) : NULL;
}

static guint64 setting(struct ibv_device *device, const char *key)
{
	return g_ascii_strtoull(find_setting(device, key) ?: "0", NULL, 0);
}

struct ibv_device **ibv_get_device_list(int *count)
{
	g_auto(GStrv) texts = g_strsplit(g_getenv("STANDIN_VERBS") ?: "", ",", -1);
	struct ibv_device **list = g_new0(struct ibv_device *, g_strv_length(texts) + 1);

	for (guint i = 0; texts[i]; i++) {
		Device *device = g_new0(Device, 1);

		g_strlcpy(device->settings, texts[i], sizeof(device->settings));
		texts[i][strcspn(texts[i], ":")] = '\0';
		g_strlcpy(device->device.name, texts[i], sizeof(device->device.name));
		list[i] = &device->device;
	}
	if (count)
		*count = g_strv_length(texts);
	return list;
}

void ibv_free_device_list(struct ibv_device **list)
{
	for (guint i = 0; list[i]; i++)
		g_free(list[i]);
	g_free(list);
}

const char *ibv_get_device_name(struct ibv_device *device)
{
	return device->name;
}

static int query_device(struct ibv_context *context,
			G_GNUC_UNUSED const struct ibv_query_device_ex_input *input,
			struct ibv_device_attr_ex *attributes, size_t size)
{
	memset(attributes, 0, size);
	attributes->device_cap_flags_ex = setting(context->device, "device");
	attributes->orig_attr.device_cap_flags = attributes->device_cap_flags_ex;
	return setting(context->device, "query-error");
}

static int query_port(struct ibv_context *context, G_GNUC_UNUSED uint8_t number,
		      struct ibv_port_attr *attributes, size_t size)
{
	memset(attributes, 0, size);
	attributes->port_cap_flags = setting(context->device, "port");
	attributes->port_cap_flags2 = setting(context->device, "port2");
	return 0;
}

struct ibv_context *ibv_open_device(struct ibv_device *device)
{
	int cause = setting(device, "open-error");
	Context *context;

	if (cause) {
		errno = cause;
		return NULL;
	}
	context = g_new0(Context, 1);
	context->device = *(Device *)device;
	context->verbs.sz = sizeof(context->verbs);
	context->verbs.query_device_ex = query_device;
	context->verbs.query_port = query_port;
	context->verbs.context.device = &context->device.device;
	context->verbs.context.abi_compat = __VERBS_ABI_IS_EXTENDED;
	return &context->verbs.context;
}

int ibv_close_device(struct ibv_context *context)
{
	g_free(context->device); /* the start of its Context */
	return 0;
}

#ifdef HAVE_MLX5
bool mlx5dv_is_supported(struct ibv_device *device)
{
	return find_setting(device, "mlx5") != NULL;
}

/* No two are alike, and all are written, so that reading the wrong one shows. */
static void fill_groups(struct mlx5dv_context *caps)
{
	caps->cqe_comp_caps =
		(struct mlx5dv_cqe_comp_caps){ .max_num = 64, .supported_format = 0x5 };
	caps->sw_parsing_caps.sw_parsing_offloads = 0x7;
	caps->sw_parsing_caps.supported_qpts = 1 << IBV_QPT_RAW_PACKET;
	caps->tunnel_offloads_caps = 0x13;
	caps->flow_action_flags = 0x11;
	caps->dc_odp_caps = 0x2d;
	caps->sig_caps = (struct mlx5dv_sig_caps){
		.block_size = 0x1f, .block_prot = 0x3, .t10dif_bg = 0x2, .crc_type = 0x6
	};
	caps->crypto_caps.flags = 0x1;
	caps->crypto_caps.crypto_engines = 0x4;
	caps->crypto_caps.wrapped_import_method = 0x0;
}

int mlx5dv_query_device(struct ibv_context *context, struct mlx5dv_context *caps)
{
	if (!mlx5dv_is_supported(context->device))
		return EOPNOTSUPP;
	caps->flags = setting(context->device, "mlx5");
	caps->comp_mask &= setting(context->device, "groups");
	fill_groups(caps);
	return setting(context->device, "mlx5-error");
}
#endif
#endif
