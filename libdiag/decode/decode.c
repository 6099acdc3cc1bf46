#include <libdiag/api/decode.h>
#include <libdiag/decode/cm.h>
#include <libdiag/decode/hex.h>
#include <libdiag/fabric/private.h>
#include <libdiag/wire/class.h>

enum {
	QEDR_2017_SIZE = 48,
	QEDR_SIZE = 56,
	QEDR_DOORBELLS = 40,
	BASE_VERSION = 1, /* Omni-Path's attributes have other layouts */
	METHOD_GET = 1,
	DIRECTION_BIT = 0x8000
};

struct DiagRecordKind {
	const char *name, *title;
	guint sizes[2];
	void (*decode)(DiagDecoded *decoded, const GByteArray *bytes);
};

static void add_fact(DiagDecoded *decoded, const char *name, guint64 value, guint n_digits,
		     const char *meaning)
{
	DiagFact fact = { name, value, n_digits, meaning };

	g_array_append_val(decoded->facts, fact);
}

/* They belong to no port that has a name. */
static void add_known_masks(DiagDecoded *decoded)
{
	diag_port_add_masks(decoded->port, decoded->masks);
	for (guint i = decoded->masks->len; i-- > 0;) {
		g_array_index(decoded->masks, DiagMask, i).port = NULL;
		if (!g_array_index(decoded->masks, DiagMask, i).known)
			g_array_remove_index(decoded->masks, i);
	}
}

/* A PortInfo with no mask is a switch's external port's, whose masks are then unknown. */
static void add_attribute(DiagDecoded *decoded, DiagAttr attr, const guint8 *bytes, gsize size)
{
	DiagRecord *record = diag_record_new(attr, bytes, size);
	gboolean external =
		attr == DIAG_ATTR_PORT_INFO && !diag_record_get(record, DIAG_FIELD_CAP_MASK);
	DiagPort *port;

	decoded->fabric = diag_fabric_new();
	port = diag_node_add_port(
		diag_fabric_add_node(decoded->fabric, 0,
				     external ? DIAG_NODE_SWITCH : DIAG_NODE_UNKNOWN),
		1);
	port->unnumbered = TRUE;
	diag_port_store(port, record);
	diag_fabric_finish(decoded->fabric, NULL);
	decoded->port = port;
	add_known_masks(decoded);
}

static void decode_port_info(DiagDecoded *decoded, const GByteArray *bytes)
{
	add_attribute(decoded, DIAG_ATTR_PORT_INFO, bytes->data, bytes->len);
}

typedef enum {
	QEDR_BOTH,
	QEDR_2017,
	QEDR_LATER
} QedrLayout;

/* clang-format off */
static const struct {
	const char *name;
	guint offset, size;
	QedrLayout layout;
	const char *meaning;
} qedr_fields[] = {
	{ "db_pa",            0,  8, QEDR_BOTH, "where the doorbells are mapped" },
	{ "db_size",          8,  4 },
	{ "max_send_wr",      12, 4 },
	{ "max_recv_wr",      16, 4 },
	{ "max_srq_wr",       20, 4 },
	{ "sges_per_send_wr", 24, 4 },
	{ "sges_per_recv_wr", 28, 4 },
	{ "sges_per_srq_wr",  32, 4 },
	{ "max_cqes",         36, 4 },
	{ "dpm_enabled",      QEDR_DOORBELLS, 1, QEDR_2017,  "whether doorbell push mode is on" },
	{ "dpm_flags",        QEDR_DOORBELLS, 1, QEDR_LATER, "the doorbell push modes" },
	{ "wids_enabled",     41, 1, QEDR_BOTH, "whether wid_count is valid" },
	{ "wid_count",        42, 2, QEDR_BOTH, "how many WIDs there are" },
	{ "ldpm_limit_size",  44, 2, QEDR_LATER },
	{ "edpm_trans_size",  46, 1, QEDR_LATER },
	{ "edpm_limit_size",  48, 2, QEDR_LATER },
};
/* clang-format on */

/* The record is in its host's byte order, which is taken to be little-endian. */
static void add_qedr_fields(DiagDecoded *decoded, const GByteArray *bytes, QedrLayout layout)
{
	for (guint i = 0; i < G_N_ELEMENTS(qedr_fields); i++) {
		guint64 value = 0;

		if (qedr_fields[i].offset >= bytes->len ||
		    (qedr_fields[i].layout != QEDR_BOTH && qedr_fields[i].layout != layout))
			continue;
		memcpy(&value, bytes->data + qedr_fields[i].offset, qedr_fields[i].size);
		add_fact(decoded, qedr_fields[i].name, GUINT64_FROM_LE(value),
			 qedr_fields[i].size == 8 ? 16 : 0, qedr_fields[i].meaning);
	}
}

static void decode_qedr(DiagDecoded *decoded, const GByteArray *bytes)
{
	DiagMask modes = { diag_cap_set_find("qedr-dpm", NULL), NULL, TRUE,
			   bytes->data[QEDR_DOORBELLS] };

	/* In 2017 that byte was a boolean, so any more in it is the later flags. */
	if (bytes->len == QEDR_2017_SIZE && modes.value <= 1) {
		decoded->title = "qedr context response, 2017 layout";
		add_qedr_fields(decoded, bytes, QEDR_2017);
		return;
	}
	decoded->title = bytes->len == QEDR_SIZE ?
				 "qedr context response, present layout" :
				 "qedr context response, first 48 bytes of the present layout";
	add_qedr_fields(decoded, bytes, QEDR_LATER);
	g_array_append_val(decoded->masks, modes);
}

static gboolean carries_values(const DiagMadHeader *header)
{
	return header->base_version == BASE_VERSION && header->method != METHOD_GET &&
	       !(header->status & ~DIRECTION_BIT);
}

static void decode_mad(DiagDecoded *decoded, const GByteArray *bytes)
{
	DiagMadHeader header = diag_mad_header(bytes->data);
	const DiagClassRow *class = diag_class_row(header.class);
	guint offset = 0;
	DiagAttr attr = diag_mad_attr(&header, &offset);
	const char *attribute = attr == DIAG_N_ATTRS ? NULL : diag_attr_name(attr);
	DiagCmMessage cm;

	if (diag_cm_read(bytes->data, bytes->len, &cm))
		decoded->cm = g_memdup2(&cm, sizeof(cm));
	add_fact(decoded, "base_version", header.base_version, 2, NULL);
	add_fact(decoded, "class", header.class, 2, class ? class->name : NULL);
	add_fact(decoded, "class_version", header.class_version, 0, NULL);
	add_fact(decoded, "method", header.method, 2, diag_mad_method_name(header.method));
	add_fact(decoded, "status", header.status, 4, NULL);
	add_fact(decoded, "transaction_id", header.transaction, 16, NULL);
	add_fact(decoded, "attribute", header.attribute, 4,
		 decoded->cm ? diag_cm_type_name(cm.type) : attribute);
	add_fact(decoded, "modifier", header.modifier, 8, NULL);
	if (attribute && carries_values(&header))
		add_attribute(decoded, attr, bytes->data + offset, bytes->len - offset);
}

static const DiagRecordKind kinds[] = {
	{ "portinfo", "PortInfo", { 64, 64 }, decode_port_info },
	{ "qedr", "qedr context response", { QEDR_2017_SIZE, QEDR_SIZE }, decode_qedr },
	{ "mad", "MAD", { 256, 256 }, decode_mad },
};

const DiagRecordKind *diag_record_kind_nth(guint index)
{
	return index < G_N_ELEMENTS(kinds) ? &kinds[index] : NULL;
}

const DiagRecordKind *diag_record_kind_find(const char *name)
{
	for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
		if (!g_ascii_strcasecmp(name, kinds[i].name))
			return &kinds[i];
	return NULL;
}

const char *diag_record_kind_name(const DiagRecordKind *kind)
{
	return kind->name;
}

const char *diag_record_kind_title(const DiagRecordKind *kind)
{
	return kind->title;
}

void diag_decoded_free(DiagDecoded *decoded)
{
	if (!decoded)
		return;
	g_array_unref(decoded->facts);
	g_array_unref(decoded->masks);
	diag_fabric_free(decoded->fabric);
	g_free(decoded->cm);
	g_free(decoded);
}

static gboolean check_size(const DiagRecordKind *kind, guint size, guint skipped, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (size == kind->sizes[0] || size == kind->sizes[1])
		return TRUE;
	g_string_printf(text, "%s: expected %u", kind->name, kind->sizes[0]);
	if (kind->sizes[1] != kind->sizes[0])
		g_string_append_printf(text, " or %u", kind->sizes[1]);
	g_string_append_printf(text, " bytes, and got %u", size);
	if (skipped)
		g_string_append_printf(text, "; line %u is not pairs of hexadecimal digits",
				       skipped);
	return diag_fail(error, DIAG_ERROR_FORMAT, "%s", text->str);
}

static gboolean open_hex(DiagLines *lines, const DiagRecordKind *kind, const char *hex,
			 GError **error)
{
	if (!strcmp(hex, "-"))
		return diag_lines_open(lines, hex, error);
	return diag_lines_init(lines, kind->name, g_string_new(hex), error);
}

DiagDecoded *diag_decode(const DiagRecordKind *kind, const char *hex, GError **error)
{
	g_autoptr(GByteArray) bytes = NULL;
	g_auto(DiagLines) lines = { 0 };
	DiagDecoded *decoded;
	guint skipped;

	if (!open_hex(&lines, kind, hex, error))
		return NULL;
	bytes = diag_hex_read(&lines, &skipped, error);
	if (!bytes || !check_size(kind, bytes->len, skipped, error))
		return NULL;
	decoded = g_new0(DiagDecoded, 1);
	decoded->title = kind->title;
	decoded->facts = g_array_new(FALSE, FALSE, sizeof(DiagFact));
	decoded->masks = g_array_new(FALSE, FALSE, sizeof(DiagMask));
	kind->decode(decoded, bytes);
	return decoded;
}
