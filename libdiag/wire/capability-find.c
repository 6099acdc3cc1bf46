/* Finds a capability bit by any name that people copy from a header or from a tool's output. */
#include <libdiag/wire/private.h>

#define PORT_SETS "capmask capmask2 verbs-port"

/* clang-format off */
/* What headers put before a name, and the sets that such a name can be in. */
static const struct {
	const char *text, *sets;
} prefixes[] = {
	/* rdma-core */
	{ "IBV_PORT_",                                PORT_SETS },
	{ "IBV_DEVICE_",                              "device" },
	{ "IBV_RATE_",                                "rate" },
	{ "IBV_QPT_",                                 "mlx5-qp-types" },
	{ "IBV_ODP_SUPPORT_",                         "mlx5-dc-odp" },
	{ "UMAD_SA_CAP_MASK_",                        "sa" },
	{ "UMAD_SA_CAP_MASK2_",                       "sa2" },
	{ "MLX5DV_CONTEXT_FLAGS_",                    "mlx5-flags" },
	{ "MLX5DV_CONTEXT_MASK_",                     "mlx5-comp-mask" },
	{ "MLX5DV_CQE_RES_FORMAT_",                   "mlx5-cqe-comp" },
	{ "MLX5DV_",                                  "mlx5-sw-parsing" },
	{ "MLX5DV_RAW_PACKET_CAP_TUNNELED_OFFLOAD_",  "mlx5-tunnel" },
	{ "MLX5DV_FLOW_ACTION_FLAGS_",                "mlx5-flow-action" },
	{ "MLX5DV_FLOW_ACTION_FLAGS_ESP_AES_GCM_",    "mlx5-flow-action" },
	{ "MLX5DV_BLOCK_SIZE_CAP_",                   "mlx5-sig-block-size" },
	{ "MLX5DV_SIG_PROT_CAP_",                     "mlx5-sig-block-prot" },
	{ "MLX5DV_SIG_T10DIF_BG_CAP_",                "mlx5-sig-t10dif" },
	{ "MLX5DV_SIG_CRC_TYPE_CAP_",                 "mlx5-sig-crc" },
	{ "MLX5DV_CRYPTO_CAPS_",                      "mlx5-crypto" },
	{ "MLX5DV_CRYPTO_ENGINES_CAP_",               "mlx5-crypto-engines" },
	{ "MLX5DV_CRYPTO_WRAPPED_IMPORT_METHOD_CAP_", "mlx5-crypto-import" },
	/* The kernel */
	{ "IB_PORT_",                                 PORT_SETS },
	{ "IB_UVERBS_PCF_",                           PORT_SETS },
	{ "IB_DEVICE_",                               "device" },
	{ "IB_UVERBS_DEVICE_",                        "device" },
	{ "IB_RATE_",                                 "rate" },
	{ "IB_WIDTH_",                                "width" },
	{ "IB_ODP_SUPPORT_",                          "mlx5-dc-odp" },
	{ "IB_PMA_CLASS_CAP_",                        "pm" },
	{ "IB_SA_CAP_MASK2_",                         "sa2" },
	{ "QEDR_DPM_",                                "qedr-dpm" },
	{ "QEDR_DPM_TYPE_",                           "qedr-dpm" },
	/* OpenSM */
	{ "IB_PORT_CAP_",                             "capmask verbs-port" },
	{ "IB_PORT_CAP2_",                            "capmask2" },
	{ "IB_PORT_EXT_CAP_",                         "port-ext" },
	{ "IB_LINK_WIDTH_ACTIVE_",                    "width" },
	{ "IB_PATH_RECORD_RATE_",                     "rate" },
	{ "IB_CLASS_CAP_",                            "pm sa" },
	{ "IB_PM_",                                   "pm pm2" },
	{ "IS_PM_",                                   "pm" },
	{ "OSM_CAP_",                                 "sa" },
	{ "OSM_CAP2_",                                "sa2" },
};
/* clang-format on */

static gboolean starts_with(const char *text, const char *start)
{
	return !g_ascii_strncasecmp(text, start, strlen(start));
}

/* "IsLinkSpeedNDRSupported" and "LINK_SPEED_NDR_SUP" both become "linkspeedndr". */
static char *essence(const char *name)
{
	GString *letters = g_string_new(NULL);

	if (starts_with(name, "has_"))
		name += strlen("has_");
	else if (starts_with(name, "is"))
		name += strlen("is");
	for (const char *at = name; *at; at++) {
		if (g_ascii_isalnum(*at))
			g_string_append_c(letters, g_ascii_tolower(*at));
		else if (at > name && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]))
			g_string_append_c(letters, '.'); /* 2_5_GBPS is not 25_GBPS */
	}
	if (diag_text_remove_suffix(letters, "gbs"))
		g_string_append(letters, "gbps");
	else if (!diag_text_remove_suffix(letters, "supported") &&
		 !diag_text_remove_suffix(letters, "support"))
		diag_text_remove_suffix(letters, "sup");
	return g_string_free(letters, FALSE);
}

static gboolean goes_by(const DiagCapBit *row, const char *wanted)
{
	g_autofree char *all = g_strjoin(" ", row->name, row->aliases, NULL);
	g_auto(GStrv) names = g_strsplit(all, " ", -1);

	for (char **name = names; *name; name++) {
		g_autofree char *known = essence(*name);

		if (!strcmp(known, wanted))
			return TRUE;
	}
	return FALSE;
}

static void add_named(GArray *matches, const DiagCapSet *set, const char *name)
{
	g_autofree char *wanted = essence(name);

	for (guint bit = 0; bit < diag_cap_set_size(set); bit++) {
		DiagCapMatch match = { set, diag_cap_set_bit(set, bit) };

		if (match.bit && goes_by(match.bit, wanted))
			g_array_append_val(matches, match);
	}
}

static gboolean lists(const char *names, const DiagCapSet *set)
{
	g_auto(GStrv) each = g_strsplit(names, " ", -1);

	return g_strv_contains((const char *const *)each, set->name);
}

static void search(GArray *matches, const DiagCapSet *set, const char *name)
{
	guint before = matches->len;

	add_named(matches, set, name);
	for (guint i = 0; matches->len == before && i < G_N_ELEMENTS(prefixes); i++)
		if (starts_with(name, prefixes[i].text) && lists(prefixes[i].sets, set))
			add_named(matches, set, name + strlen(prefixes[i].text));
}

/* "SET:NUMBER" or "SET:NAME". A name may be a number too, as a block size is. */
static gboolean search_one_set(GArray *matches, const char *text, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, ":", 2);
	DiagCapMatch match = { diag_cap_set_find(parts[0], error) };
	guint64 bit;

	if (!match.set)
		return FALSE;
	if (diag_number_parse(parts[1], "bit", 0, G_MAXUINT8, &bit, NULL))
		match.bit = diag_cap_set_bit(match.set, bit);
	if (match.bit)
		g_array_append_val(matches, match);
	else
		search(matches, match.set, parts[1]);
	return TRUE;
}

GArray *diag_cap_find(const char *name, GError **error)
{
	g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(DiagCapMatch));

	if (!strchr(name, ':')) {
		for (guint i = 0; diag_cap_set_nth(i); i++)
			search(matches, diag_cap_set_nth(i), name);
	} else if (!search_one_set(matches, name, error)) {
		return NULL;
	}
	if (matches->len)
		return g_steal_pointer(&matches);
	diag_fail(error, DIAG_ERROR_INVALID,
		  "no capability bit is called '%s'; ibcapdump --list -v lists them", name);
	return NULL;
}
