/* What the other folders of libdiag may use of wire/. */
#pragma once

#include <libdiag/api/capability.h>
#include <libdiag/base/text.h>
#include <libdiag/wire/address.h>
#include <libdiag/wire/rate.h>

enum {
	DIAG_SMP_SIZE = 64,
	DIAG_MAX_ATTR_SIZE = 256
};

/* The attribute's first field from this one on, or DIAG_N_FIELDS. */
DiagField diag_attr_field_from(DiagAttr attr, DiagField field);

#define DIAG_FOR_EACH_FIELD(field, attr)                                                           \
	for (DiagField field = diag_attr_field_from(attr, 0); field < DIAG_N_FIELDS;               \
	     field = diag_attr_field_from(attr, field + 1))

/* The largest value that the field holds. */
guint64 diag_field_max(DiagField field);

/* Who gives an attribute. Each but the last has a row in the table of classes. */
typedef enum {
	DIAG_SERVICE_SMP,
	DIAG_SERVICE_SA,
	DIAG_SERVICE_PM,
	DIAG_SERVICE_VENDOR,
	DIAG_SERVICE_REGISTER,
	DIAG_SERVICE_VERBS, /* no MAD: the local driver */
} DiagService;

/* attribute-table.h explains the members. */
typedef struct {
	const char *name;
	DiagService service;
	guint16 id;
	guint32 modifier;
	guint16 size;
	DiagHome home;
	guint groups, traits;
} DiagAttrRow;

/* The reverse of diag_field_legacy_text(). FALSE if the text is no value of the field. */
gboolean diag_field_legacy_parse(DiagField field, const char *text, guint64 *value);

const DiagAttrRow *diag_attr_row(DiagAttr attr);

/* DIAG_N_ATTRS for an attribute that the model does not hold. */
DiagAttr diag_attr_find(DiagService service, guint id, guint32 modifier);

/* The attribute of that name, or DIAG_N_ATTRS. */
DiagAttr diag_attr_named(const char *name);

struct DiagRecord {
	DiagRecord *next; /* the other attributes of the same node or port */
	guint64 known;	  /* one bit for each field of the attribute */
	guint8 attr;
	guint8 state;
	guint8 data[];
};

/* A record with no known field yet, or one that says why there is no data. */
DiagRecord *diag_record_new_empty(DiagAttr attr, DiagRecordState state);
void diag_record_set(DiagRecord *record, DiagField field, guint64 value);
void diag_record_forget(DiagRecord *record, DiagField field);

/* Big-endian bit fields; bit 0 is the top bit of byte 0. */
guint64 diag_bits_get(const guint8 *bytes, guint offset, guint width);
void diag_bits_set(guint8 *bytes, guint offset, guint width, guint64 value);

/* PortInfo spreads speeds over three generations of fields, and the vendor adds a fourth. */
typedef struct {
	DiagField active, supported, enabled;
	guint8 all; /* the Enabled value that means "all supported"; 0 if there is none */
	gint8 none; /* the Enabled value that switches the family off; -1 if there is none */
} DiagSpeedFamilyRow;

typedef struct {
	const char *name;
	double lane_gbps;
	double lane_data_gbps;
	const char *label;
	DiagSpeedFamily family;
	guint8 code;
	gint8 mask2_bit;
} DiagSpeedRow;

const DiagSpeedFamilyRow *diag_speed_family_row(DiagSpeedFamily family);
const DiagSpeedRow *diag_speed_row(DiagSpeed speed);

/* Between sets of speeds or widths, and the values of their fields. */
guint diag_speeds_from_codes(DiagSpeedFamily family, guint codes);
guint diag_speeds_to_codes(DiagSpeedFamily family, guint speeds);
guint diag_widths_from_codes(guint codes);
guint diag_widths_to_codes(guint widths);

/* The speed or width that an Active field names; unknown unless exactly one defined bit is set. */
DiagSpeed diag_speed_from_code(DiagSpeedFamily family, guint code);
DiagWidth diag_width_from_code(guint code);

/* Whether the source cannot tell the rate from a faster one: the extended fields were not given. */
gboolean diag_rate_could_be_faster(DiagRate rate);

enum {
	DIAG_WIDTHS_ALL = 255
};

typedef enum {
	DIAG_NO,
	DIAG_YES,
	DIAG_MAYBE,
} DiagAnswer;

/* Whether the capability masks in the PortInfo `masks` make a family's fields valid. */
DiagAnswer diag_speed_family_valid(const DiagRecord *masks, DiagSpeedFamily family);
DiagAnswer diag_has_mask2_bit(const DiagRecord *masks, guint bit);

/* The bits of the two masks that the library itself acts on. */
enum {
	DIAG_CAP_IS_SM = 1,
	DIAG_CAP_SM_DISABLED = 10,
	DIAG_CAP_EXT_SPEEDS = 14,
	DIAG_CAP_MASK2 = 15,
	DIAG_CAP_CM = 16,
	DIAG_CAP2_PORT_INFO_EXT = 1,
	DIAG_CAP2_WIDTH_2X = 4,
	DIAG_CAP2_EXT_SPEEDS2 = 11,
};

/* The P_Key of the default partition, for each kind of member. */
enum {
	DIAG_FULL_DEFAULT_PKEY = 0xffff,
	DIAG_LIMITED_DEFAULT_PKEY = 0x7fff,
};

/* Masks on GeneralInfo's capabilities for SMPs. Either of two bits tells of adaptive routing. */
enum {
	DIAG_VENDOR_HAS_PRIVATE_TABLES = 1 << 0,
	DIAG_VENDOR_HAS_ADAPTIVE = 1 << 1 | 1 << 2,
};

/* The product name behind NodeInfo's DeviceID, or NULL. */
const char *diag_product_name(guint device);
gboolean diag_product_has_vendor_port_info(guint vendor, guint device);
gboolean diag_product_is_virtual(guint device);
gboolean diag_product_is_aggregation_node(guint device);

/* The chip's limit, if it is known. Boards are sold below it, so it proves no fault. */
DiagSpeed diag_product_top_speed(guint device);

/* Whether a switch of this kind may be several chips in one chassis, one for each plane. */
gboolean diag_product_is_plane_chip(guint device);

/* Whether the vendor ID is one that NVIDIA's chips are sold under. */
gboolean diag_product_is_nvidia(guint vendor);

enum {
	DIAG_DEVICE_QUANTUM2 = 0xd2f2
};

/*
 * The port behind a switch's front-panel label: "1/CAGE/PORT" or "1/CAGE/PORT/HALF" on Quantum-2,
 * "PORT/HALF" on Quantum. In split mode every port takes two numbers. 0 if it is no such label.
 */
guint diag_panel_port(const char *label, gboolean split_mode);
gboolean diag_panel_is_half(const char *label);
gboolean diag_panel_is_split_mode(guint n_ports);
