/* The speed and width tables, and rates as text. */
#include <libdiag/wire/private.h>

#define SPEED_ROW(id, gbps, data, label, family, code, bit)                                        \
	{ #id, gbps, data, label, DIAG_SPEEDS_##family, code, bit },
static const DiagSpeedRow speed_rows[] = { { 0 }, DIAG_SPEEDS(SPEED_ROW) };

#define WIDTH_ROW(lanes, code) { #lanes "X", lanes, code },
static const struct {
	const char *name;
	guint lanes, code;
} width_rows[] = { { 0 }, DIAG_WIDTHS(WIDTH_ROW) };

/* clang-format off */
static const DiagSpeedFamilyRow families[] = {
	[DIAG_SPEEDS_BASE]   = { DIAG_FIELD_SPEED_ACTIVE,      DIAG_FIELD_SPEED_SUPPORTED,      DIAG_FIELD_SPEED_ENABLED,      15, -1 },
	[DIAG_SPEEDS_VENDOR] = { DIAG_FIELD_VENDOR_ACTIVE,     DIAG_FIELD_VENDOR_SUPPORTED,     DIAG_FIELD_VENDOR_ENABLED,     0,  0 },
	[DIAG_SPEEDS_EXT]    = { DIAG_FIELD_SPEED_EXT_ACTIVE,  DIAG_FIELD_SPEED_EXT_SUPPORTED,  DIAG_FIELD_SPEED_EXT_ENABLED,  31, 30 },
	[DIAG_SPEEDS_EXT2]   = { DIAG_FIELD_SPEED_EXT2_ACTIVE, DIAG_FIELD_SPEED_EXT2_SUPPORTED, DIAG_FIELD_SPEED_EXT2_ENABLED, 7,  -1 },
};
/* clang-format on */

const DiagSpeedFamilyRow *diag_speed_family_row(DiagSpeedFamily family)
{
	return &families[family];
}

const DiagSpeedRow *diag_speed_row(DiagSpeed speed)
{
	return &speed_rows[speed];
}

const char *diag_speed_name(DiagSpeed speed)
{
	return speed_rows[speed].name;
}

const char *diag_width_name(DiagWidth width)
{
	return width_rows[width].name;
}

DiagSpeed diag_speed_from_name(const char *name)
{
	for (DiagSpeed speed = 1; speed < DIAG_N_SPEEDS; speed++)
		if (!g_ascii_strcasecmp(name, speed_rows[speed].name))
			return speed;
	return DIAG_SPEED_UNKNOWN;
}

DiagWidth diag_width_from_name(const char *name)
{
	for (DiagWidth width = 1; width < DIAG_N_WIDTHS; width++)
		if (!g_ascii_strcasecmp(name, width_rows[width].name))
			return width;
	return DIAG_WIDTH_UNKNOWN;
}

guint diag_speeds_from_codes(DiagSpeedFamily family, guint codes)
{
	guint speeds = 0;

	for (DiagSpeed speed = 1; speed < DIAG_N_SPEEDS; speed++)
		if (speed_rows[speed].family == family && (codes & speed_rows[speed].code))
			speeds |= 1U << speed;
	return speeds;
}

guint diag_speeds_to_codes(DiagSpeedFamily family, guint speeds)
{
	guint codes = 0;

	for (DiagSpeed speed = 1; speed < DIAG_N_SPEEDS; speed++)
		if (speed_rows[speed].family == family && (speeds & 1U << speed))
			codes |= speed_rows[speed].code;
	return codes;
}

guint diag_widths_from_codes(guint codes)
{
	guint widths = 0;

	for (DiagWidth width = 1; width < DIAG_N_WIDTHS; width++)
		if (codes & width_rows[width].code)
			widths |= 1U << width;
	return widths;
}

guint diag_widths_to_codes(guint widths)
{
	guint codes = 0;

	for (DiagWidth width = 1; width < DIAG_N_WIDTHS; width++)
		if (widths & 1U << width)
			codes |= width_rows[width].code;
	return codes;
}

static guint highest(guint set)
{
	return set ? g_bit_nth_msf(set, -1) : 0;
}

DiagSpeed diag_speed_from_code(DiagSpeedFamily family, guint code)
{
	DiagSpeed speed = highest(diag_speeds_from_codes(family, code));

	return speed_rows[speed].code == code ? speed : DIAG_SPEED_UNKNOWN;
}

DiagWidth diag_width_from_code(guint code)
{
	DiagWidth width = highest(diag_widths_from_codes(code));

	return width_rows[width].code == code ? width : DIAG_WIDTH_UNKNOWN;
}

char *diag_speeds_text(guint speeds)
{
	GString *text = g_string_new(NULL);

	for (DiagSpeed speed = 1; speed < DIAG_N_SPEEDS; speed++)
		if (speeds & 1U << speed)
			diag_text_add(text, ", ", "%s", speed_rows[speed].name);
	return g_string_free(text, FALSE);
}

char *diag_widths_text(guint widths)
{
	GString *text = g_string_new(NULL);

	for (DiagWidth width = 1; width < DIAG_N_WIDTHS; width++)
		if (widths & 1U << width)
			diag_text_add(text, ", ", "%s", width_rows[width].name);
	return g_string_free(text, FALSE);
}

DiagRate diag_rate_make(DiagWidth width, DiagSpeed speed)
{
	return (DiagRate){ width, speed, width_rows[width].lanes * speed_rows[speed].lane_gbps };
}

gboolean diag_rate_could_be_faster(DiagRate rate)
{
	return rate.could_also_be >> DIAG_SPEED_FDR != 0;
}

double diag_rate_data_gbps(DiagRate rate)
{
	return width_rows[rate.width].lanes * speed_rows[rate.speed].lane_data_gbps;
}

DiagRate diag_modes_best(DiagModes modes)
{
	return diag_rate_make(highest(modes.widths), highest(modes.speeds));
}

char *diag_rate_name(DiagRate rate)
{
	GString *text = g_string_new(diag_width_name(rate.width));
	guint others = rate.could_also_be;

	if (rate.speed)
		diag_text_add(text, " ", "%s", diag_speed_name(rate.speed));
	if (others & (others - 1))
		g_string_append(text, " or any faster speed");
	else if (others)
		g_string_append_printf(text, " or %s", diag_speed_name(highest(others)));
	if (rate.undefined_value)
		diag_text_add(text, " ", "unknown (%s %u)",
			      diag_field_info(rate.undefined_field)->name, rate.undefined_value);
	if (!text->len && rate.gbps > 0)
		g_string_printf(text, "%g Gb/s", rate.gbps);
	if (!text->len)
		g_string_append(text, "unknown");
	return g_string_free(text, FALSE);
}

char *diag_rate_text(DiagRate rate)
{
	g_autofree char *name = diag_rate_name(rate);
	gboolean could_be_faster = diag_rate_could_be_faster(rate);

	if (rate.gbps <= 0 || (!rate.width && !rate.speed))
		return g_steal_pointer(&name);
	return g_strdup_printf("%s (%s%g Gb/s)", name, could_be_faster ? "at least " : "",
			       rate.gbps);
}

/* Only a figure that some link runs at: `--expect 4` is a typo, and would pass everything. */
static gboolean is_link_gbps(double gbps)
{
	for (DiagWidth width = 1; width < DIAG_N_WIDTHS; width++)
		for (DiagSpeed speed = 1; speed < DIAG_N_SPEEDS; speed++)
			if (diag_rate_make(width, speed).gbps == gbps)
				return TRUE;
	return FALSE;
}

static gboolean parse_gbps(const char *text, DiagRate *rate)
{
	char *unit;

	*rate = (DiagRate){ .gbps = g_ascii_strtod(text, &unit) };
	return is_link_gbps(rate->gbps) && g_regex_match_simple("^\\s*(G(b(ps|/s(ec)?)?)?)?$", unit,
								G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Products go by a speed and their Gb/s: NDR200 is NDR on two lanes, and HDR200 is HDR on four. */
static gboolean parse_product(const char *word, DiagRate *rate)
{
	gsize letters = strcspn(word, "0123456789 -_");
	g_autofree char *name = g_strndup(word, letters);
	guint64 gbps;

	if (!g_ascii_string_to_unsigned(word + letters + strspn(word + letters, " -_"), 10, 1,
					G_MAXUINT16, &gbps, NULL))
		return FALSE;
	for (DiagWidth width = DIAG_WIDTH_UNKNOWN + 1; width < DIAG_N_WIDTHS; width++) {
		*rate = diag_rate_make(width, diag_speed_from_name(name));
		if (rate->gbps == (double)gbps)
			return TRUE;
	}
	return FALSE;
}

gboolean diag_rate_parse(const char *text, DiagRate *rate, GError **error)
{
	g_autofree char *word = g_strstrip(g_strdup(text));
	gsize digits = strspn(word, "0123456789");
	gsize split = digits && g_ascii_tolower(word[digits]) == 'x' ? digits + 1 : 0;
	g_autofree char *width = g_strndup(word, split);
	const char *speed = word + split + strspn(word + split, " -_");

	*rate = diag_rate_make(diag_width_from_name(width), diag_speed_from_name(speed));
	if (*word && (!split || rate->width) && (!*speed || rate->speed) &&
	    (rate->width || rate->speed))
		return TRUE;
	if (!split && (parse_product(word, rate) || parse_gbps(word, rate)))
		return TRUE;
	return diag_fail(error, DIAG_ERROR_INVALID,
			 "'%s' is not a rate; write one like 4xNDR, NDR200, NDR, 4x or 400", text);
}
