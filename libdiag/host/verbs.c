/* A local adapter's masks, through libibverbs and libmlx5 where they were built in. */
#include <libdiag/fabric/private.h>
#include <libdiag/host/drivers.h>

#ifdef HAVE_VERBS
#include <errno.h>

#include <infiniband/verbs.h>
#ifdef HAVE_MLX5
#include <infiniband/mlx5dv.h>
#endif

static void add(GArray *masks, const DiagPort *port, const char *set, guint64 value)
{
	DiagMask mask = { diag_cap_set_find(set, NULL), port, TRUE, value };

	g_array_append_val(masks, mask);
}

#ifdef HAVE_MLX5
/* clang-format off */
#define MEMBER(member) G_STRUCT_OFFSET(struct mlx5dv_context, member), sizeof(((struct mlx5dv_context *)0)->member)

static const struct {
	const char *set;
	guint64 group;
	gsize offset, size;
} mlx5_masks[] = {
	{ "mlx5-cqe-comp",       MLX5DV_CONTEXT_MASK_CQE_COMPRESION,    MEMBER(cqe_comp_caps.supported_format) },
	{ "mlx5-sw-parsing",     MLX5DV_CONTEXT_MASK_SWP,               MEMBER(sw_parsing_caps.sw_parsing_offloads) },
	{ "mlx5-qp-types",       MLX5DV_CONTEXT_MASK_SWP,               MEMBER(sw_parsing_caps.supported_qpts) },
	{ "mlx5-tunnel",         MLX5DV_CONTEXT_MASK_TUNNEL_OFFLOADS,   MEMBER(tunnel_offloads_caps) },
	{ "mlx5-flow-action",    MLX5DV_CONTEXT_MASK_FLOW_ACTION_FLAGS, MEMBER(flow_action_flags) },
	{ "mlx5-dc-odp",         MLX5DV_CONTEXT_MASK_DC_ODP_CAPS,       MEMBER(dc_odp_caps) },
	{ "mlx5-sig-block-size", MLX5DV_CONTEXT_MASK_SIGNATURE_OFFLOAD, MEMBER(sig_caps.block_size) },
	{ "mlx5-sig-block-prot", MLX5DV_CONTEXT_MASK_SIGNATURE_OFFLOAD, MEMBER(sig_caps.block_prot) },
	{ "mlx5-sig-t10dif",     MLX5DV_CONTEXT_MASK_SIGNATURE_OFFLOAD, MEMBER(sig_caps.t10dif_bg) },
	{ "mlx5-sig-crc",        MLX5DV_CONTEXT_MASK_SIGNATURE_OFFLOAD, MEMBER(sig_caps.crc_type) },
	{ "mlx5-crypto",         MLX5DV_CONTEXT_MASK_CRYPTO_OFFLOAD,    MEMBER(crypto_caps.flags) },
	{ "mlx5-crypto-engines", MLX5DV_CONTEXT_MASK_CRYPTO_OFFLOAD,    MEMBER(crypto_caps.crypto_engines) },
	{ "mlx5-crypto-import",  MLX5DV_CONTEXT_MASK_CRYPTO_OFFLOAD,    MEMBER(crypto_caps.wrapped_import_method) },
};
/* clang-format on */

static guint64 read_member(gconstpointer member, gsize size)
{
	switch (size) {
	case sizeof(guint8):
		return *(const guint8 *)member;
	case sizeof(guint16):
		return *(const guint16 *)member;
	case sizeof(guint32):
		return *(const guint32 *)member;
	default:
		return *(const guint64 *)member;
	}
}

/*
 * The groups up to the last that holds a mask. Never all ones: a newer library would write a group
 * that these headers lack past the end of the struct.
 */
#define GROUPS_ASKED (2 * (guint64)MLX5DV_CONTEXT_MASK_CRYPTO_OFFLOAD - 1)

static char *add_mlx5(struct ibv_context *context, const DiagPort *port, GArray *masks)
{
	struct mlx5dv_context caps = { .comp_mask = GROUPS_ASKED };
	int cause = mlx5dv_is_supported(context->device) ? mlx5dv_query_device(context, &caps) :
							   EOPNOTSUPP;

	if (cause == EOPNOTSUPP)
		return g_strdup("not an mlx5 device, so it has no mlx5 masks");
	if (cause)
		return g_strdup_printf("mlx5dv_query_device failed: %s", g_strerror(cause));
	add(masks, port, "mlx5-flags", caps.flags);
	add(masks, port, "mlx5-comp-mask", caps.comp_mask);
	g_array_index(masks, DiagMask, masks->len - 1).unasked = ~GROUPS_ASKED;
	for (guint i = 0; i < G_N_ELEMENTS(mlx5_masks); i++)
		if (caps.comp_mask & mlx5_masks[i].group)
			add(masks, port, mlx5_masks[i].set,
			    read_member(G_STRUCT_MEMBER_P(&caps, mlx5_masks[i].offset),
					mlx5_masks[i].size));
	return NULL;
}
#else
static char *add_mlx5(G_GNUC_UNUSED struct ibv_context *context, G_GNUC_UNUSED const DiagPort *port,
		      G_GNUC_UNUSED GArray *masks)
{
	return g_strdup("built without libmlx5, so there are no mlx5 masks");
}
#endif

/* Verbs has CapabilityMask2 even for a user who may send no SMP. */
static void add_port(struct ibv_context *context, const DiagPort *port, GArray *masks)
{
	struct ibv_port_attr attributes = { 0 };

	if (ibv_query_port(context, diag_port_number(port), &attributes) != 0)
		return;
	for (guint i = masks->len; i-- > 0;) {
		DiagMask *mask = &g_array_index(masks, DiagMask, i);

		if (mask->port != port)
			continue;
		/* A kernel that does not pass the second mask on leaves it 0. */
		if (!mask->known && mask->set->field == DIAG_FIELD_CAP_MASK2 &&
		    attributes.port_cap_flags2)
			*mask = (DiagMask){ mask->set, port, TRUE, attributes.port_cap_flags2 };
		else if (mask->set->field == DIAG_FIELD_VERBS_PORT_FLAGS)
			g_array_remove_index(masks, i);
	}
	add(masks, port, "verbs-port", attributes.port_cap_flags);
}

static char *add_device(struct ibv_context *context, const DiagNode *node, GArray *masks)
{
	const DiagPort *first = diag_node_port_from(node, 0);
	struct ibv_device_attr_ex attributes = { 0 };
	int cause = ibv_query_device_ex(context, NULL, &attributes);

	if (cause)
		return g_strdup_printf("ibv_query_device_ex failed: %s", g_strerror(cause));
	DIAG_FOR_EACH_PORT(port, node)
		add_port(context, port, masks);
	add(masks, first, "device",
	    attributes.device_cap_flags_ex | attributes.orig_attr.device_cap_flags);
	return add_mlx5(context, first, masks);
}

static char *open_and_add(struct ibv_device *device, const DiagNode *node, GArray *masks)
{
	struct ibv_context *context = ibv_open_device(device);
	char *note;

	if (!context)
		return g_strdup_printf("verbs cannot open it: %s", g_strerror(errno));
	note = add_device(context, node, masks);
	ibv_close_device(context);
	return note;
}

static struct ibv_device *find_device(struct ibv_device **devices, const char *name)
{
	for (; devices && *devices; devices++)
		if (!g_strcmp0(ibv_get_device_name(*devices), name))
			return *devices;
	return NULL;
}

char *diag_verbs_add_masks(const DiagNode *node, GArray *masks)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);
	struct ibv_device *device = find_device(devices, diag_node_text(node, DIAG_TEXT_DEVICE));
	char *note;

	if (device)
		note = open_and_add(device, node, masks);
	else
		note = g_strdup("verbs does not list it; are ib_uverbs and its provider there?");
	if (devices)
		ibv_free_device_list(devices);
	return note;
}
#else
char *diag_verbs_add_masks(G_GNUC_UNUSED const DiagNode *node, G_GNUC_UNUSED GArray *masks)
{
	return g_strdup("built without libibverbs, so there are no verbs or mlx5 masks");
}
#endif
