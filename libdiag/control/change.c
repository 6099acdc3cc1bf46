/* The operations, and how their values are read. */
#include <libdiag/control/private.h>

typedef struct Row Row;
typedef gboolean (*ReadFunc)(DiagChange *change, const Row *row, const char *text, GError **error);

struct Row {
	DiagOperation operation;
	DiagAction action;
	DiagField field;
	ReadFunc read;
	guint64 min, max;
};

static gboolean read_number(DiagChange *change, const Row *row, const char *text, GError **error)
{
	guint64 value;

	if (row->field == DIAG_FIELD_M_KEY &&
	    !diag_number_parse(text, "", 0, row->max, &value, NULL))
		return diag_fail(error, DIAG_ERROR_INVALID, "the key is not a number like 0x1234");
	if (!diag_number_parse(text, row->operation.name, row->min, row->max, &value, error))
		return FALSE;
	diag_edit_put(&change->numbers, row->field, value);
	return TRUE;
}

static gboolean read_names(const char *text, gboolean widths, guint *set, GError **error)
{
	g_autofree char *known = widths ? diag_widths_text(G_MAXUINT) : diag_speeds_text(G_MAXUINT);
	g_auto(GStrv) names = g_strsplit(text, ",", -1);

	*set = g_ascii_strcasecmp(text, "all") ? 0 : DIAG_ALL_SUPPORTED;
	for (char **name = names; *name && *set != DIAG_ALL_SUPPORTED; name++) {
		guint member = widths ? diag_width_from_name(g_strstrip(*name)) :
					diag_speed_from_name(g_strstrip(*name));

		*set = member ? *set | 1U << member : 0;
		if (!member)
			break;
	}
	return *set || diag_fail(error, DIAG_ERROR_INVALID,
				 "'%s' is not a %s; choose from %s, all, or a mask up to %d", text,
				 widths ? "width" : "speed", known, widths ? 31 : 15);
}

static gboolean read_speed(DiagChange *change, const Row *row, const char *text, GError **error)
{
	return read_number(change, row, text, NULL) ||
	       read_names(text, FALSE, &change->names.speeds, error);
}

/* infiniband-diags counts LinkSpeedExtEnabled2 on from the five bits of LinkSpeedExtEnabled. */
static gboolean read_espeed(DiagChange *change, const Row *row, const char *text, GError **error)
{
	guint64 *value = &change->numbers.values[row->field];
	guint width = diag_field_info(row->field)->width;

	if (diag_speed_from_name(text))
		return diag_fail(error, DIAG_ERROR_INVALID,
				 "espeed takes a number; write: speed %s", text);
	if (!read_number(change, row, text, error))
		return FALSE;
	if (*value >> width)
		diag_edit_put(&change->numbers, DIAG_FIELD_SPEED_EXT2_ENABLED, *value >> width);
	*value &= diag_field_max(row->field);
	return TRUE;
}

static gboolean read_width(DiagChange *change, const Row *row, const char *text, GError **error)
{
	guint64 value;

	if (!diag_number_parse(text, "", 0, G_MAXUINT64, &value, NULL))
		return read_names(text, TRUE, &change->names.widths, error);
	if (value != DIAG_WIDTHS_ALL)
		return read_number(change, row, text, error);
	diag_edit_put(&change->numbers, row->field, value);
	return TRUE;
}

static gboolean read_mtu(DiagChange *change, const Row *row, const char *text, GError **error)
{
	for (guint code = row->min; code <= row->max; code++) {
		g_autofree char *bytes = diag_field_text(row->field, code);

		if (!strcmp(text, bytes)) {
			diag_edit_put(&change->numbers, row->field, code);
			return TRUE;
		}
	}
	return read_number(change, row, text, NULL) ||
	       diag_fail(error, DIAG_ERROR_INVALID,
			 "mtu '%s' is not 256, 512, 1024, 2048 or 4096, or their code from 1 to 5",
			 text);
}

/* clang-format off */
#define ACTION(name, action, help) { { name, NULL, help }, DIAG_ACTION_##action }
#define SETTING(name, value, read, field, min, max, help) \
	{ { name, value, help }, DIAG_ACTION_NONE, DIAG_FIELD_##field, read, min, max }

static const Row rows[] = {
	ACTION("query",   QUERY,   "show the port and the one it is cabled to (the default)"),
	ACTION("enable",  ENABLE,  "enable the port; if it is up, retrain it only to apply a new rate"),
	ACTION("on",      ON,      "enable the port if it is disabled, and otherwise do nothing"),
	ACTION("reset",   RESET,   "retrain the link"),
	ACTION("disable", DISABLE, "disable the port"),
	ACTION("off",     DISABLE, "the same as disable"),
	ACTION("down",    DOWN,    "set the logical state to Down"),
	ACTION("arm",     ARM,     "set the logical state to Armed"),
	ACTION("active",  ACTIVE,  "set the logical state to Active"),
	SETTING("speed",     "SPEEDS",  read_speed,  SPEED_ENABLED,     0, 15,           "enable these speeds: NDR, HDR,NDR, all, or a LinkSpeedEnabled mask"),
	SETTING("espeed",    "MASK",    read_espeed, SPEED_EXT_ENABLED, 0, 63,           "enable a sum of 1 FDR, 2 EDR, 4 HDR, 8 NDR, 32 XDR; or 30 none, 31 all"),
	SETTING("fdr10",     "0|1",     read_number, VENDOR_ENABLED,    0, 1,            "disable or enable FDR10"),
	SETTING("width",     "WIDTHS",  read_width,  WIDTH_ENABLED,     0, 31,           "enable these widths: 4x, 1x,4x, all, or a LinkWidthEnabled mask"),
	SETTING("vls",       "CODE",    read_number, OPERATIONAL_VLS,   1, 5,            "set the data VLs: codes 1 to 5 mean 1, 2, 4, 8 and 15 lanes"),
	SETTING("mtu",       "BYTES",   read_mtu,    NEIGHBOR_MTU,      1, 5,            "set the MTU, in bytes from 256 to 4096 or as a code from 1 to 5"),
	SETTING("lid",       "LID",     read_number, LID,               1, DIAG_MAX_LID, "set the port's LID"),
	SETTING("smlid",     "LID",     read_number, SM_LID,            1, DIAG_MAX_LID, "set the LID of the port's master subnet manager"),
	SETTING("lmc",       "N",       read_number, LMC,               0, 7,            "set the LID mask count, which gives the port 2^N LIDs"),
	SETTING("mkey",      "KEY",     read_number, M_KEY,             0, G_MAXUINT64,  "set a new M_Key; give the word 'ask' to be prompted for it"),
	SETTING("mkeylease", "SECONDS", read_number, M_KEY_LEASE,       0, G_MAXUINT16,  "set the M_Key's lease period"),
	SETTING("mkeyprot",  "LEVEL",   read_number, M_KEY_PROTECT,     0, 3,            "set the M_Key's protection level, from 0 to 3"),
};
/* clang-format on */

const DiagOperation *diag_operation_nth(guint index)
{
	return index < G_N_ELEMENTS(rows) ? &rows[index].operation : NULL;
}

static const Row *find_row(const char *name)
{
	for (guint i = 0; i < G_N_ELEMENTS(rows); i++)
		if (!g_ascii_strcasecmp(name, rows[i].operation.name))
			return &rows[i];
	return NULL;
}

const DiagOperation *diag_operation_find(const char *name)
{
	return find_row(name) ? &find_row(name)->operation : NULL;
}

void diag_change_free(DiagChange *change)
{
	if (change)
		g_string_free(change->text, TRUE);
	g_free(change);
}

gboolean diag_change_is_query(const DiagChange *change)
{
	return change->action <= DIAG_ACTION_QUERY && !change->has_settings;
}

gboolean diag_change_disables(const DiagChange *change)
{
	return change->action == DIAG_ACTION_DISABLE;
}

gboolean diag_change_is_on(const DiagChange *change)
{
	return change->action == DIAG_ACTION_ON;
}

static gboolean read_operation(DiagChange *change, const Row *row, const char *value,
			       GError **error)
{
	const char *name = row->operation.name;

	diag_text_add(change->text, " ", "%s", name);
	if (!row->read && change->action)
		return diag_fail(error, DIAG_ERROR_INVALID,
				 "'%s' is a second operation on the port's state; give only one",
				 name);
	if (!row->read) {
		change->action = row->action;
		return TRUE;
	}
	if (!value)
		return diag_fail(error, DIAG_ERROR_INVALID, "%s needs a value, to %s", name,
				 row->operation.help);
	if (row->field != DIAG_FIELD_M_KEY)
		diag_text_add(change->text, " ", "%s", value);
	change->has_settings = TRUE;
	return row->read(change, row, value, error) ||
	       diag_error_hide_key(error, value,
				   g_str_has_prefix(name, "mkey") ? 2 : sizeof("0xffff"));
}

static gboolean check_together(const DiagChange *change, GError **error)
{
	if (change->action == DIAG_ACTION_QUERY && change->has_settings)
		return diag_fail(error, DIAG_ERROR_INVALID,
				 "a query changes nothing; leave out 'query' to change a setting");
	if (change->names.speeds && (change->numbers.has[DIAG_FIELD_SPEED_EXT_ENABLED] ||
				     change->numbers.has[DIAG_FIELD_VENDOR_ENABLED]))
		return diag_fail(
			error, DIAG_ERROR_INVALID,
			"naming a speed already sets espeed and fdr10, so leave those out");
	return TRUE;
}

static void fail_word(const char *word, const Row *row, GError **error)
{
	/* A stray number, or what follows "=", is not repeated: it may be a key. */
	if (g_ascii_isdigit(*word))
		diag_fail(
			error, DIAG_ERROR_INVALID,
			"expected an operation but found a number; if it is the time to wait, write it as --wait=30");
	else
		diag_fail(error, DIAG_ERROR_INVALID, "'%.*s' is %s", (int)strcspn(word, "=:"), word,
			  row ? "given twice" : "not an operation; --help lists them");
}

DiagChange *diag_change_parse(const char *const *words, GError **error)
{
	g_autoptr(DiagChange) change = g_new0(DiagChange, 1);
	gboolean seen[G_N_ELEMENTS(rows)] = { 0 };

	change->text = g_string_new(NULL);
	while (*words) {
		const Row *row = find_row(*words);

		if (!row || seen[row - rows]++) {
			fail_word(*words, row, error);
			return NULL;
		}
		if (!read_operation(change, row, words[1], error))
			return NULL;
		words += row->read ? 2 : 1;
	}
	return check_together(change, error) ? g_steal_pointer(&change) : NULL;
}
