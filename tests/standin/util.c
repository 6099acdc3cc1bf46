/* Settings, byte order and packet basics. */
#include "standin.h"

#include <unistd.h>

uint64_t get_be(const uint8_t *bytes, size_t size)
{
	uint64_t value = 0;

	while (size--)
		value = value << 8 | *bytes++;
	return value;
}

void put_be(uint8_t *bytes, size_t size, uint64_t value)
{
	for (; size--; value >>= 8)
		bytes[size] = value;
}

/* A mistake in a test's set-up. No tool uses the status, so it cannot pass for a result. */
void die(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fprintf(stderr, "stand-in: %s\n", g_strdup_vprintf(format, args));
	va_end(args);
	_exit(99);
}

double setting(const char *name, double fallback)
{
	const char *text = getenv(name);

	return text && *text ? g_ascii_strtod(text, NULL) : fallback;
}

uint64_t parse_number(const char *text)
{
	char *end;
	uint64_t value = strtoull(text, &end, 0);

	if (end == text || *end)
		die("'%s' is not a number", text);
	return value;
}

/* Cuts KEY=VALUE down to KEY, and returns VALUE or "". */
const char *split_word(char *word)
{
	char *equals = strchr(word, '=');

	if (!equals)
		return "";
	*equals = '\0';
	return equals + 1;
}

/* Applies "BYTE:MASK:VALUE,...". */
void patch_bytes(uint8_t *bytes, size_t size, const char *patches)
{
	int byte, mask, value, used;

	for (; patches && *patches; patches += used + (patches[used] == ',')) {
		if (sscanf(patches, "%i:%i:%i%n", &byte, &mask, &value, &used) != 3 ||
		    (size_t)byte >= size)
			die("'%s' is not BYTE:MASK:VALUE with a byte below %zu", patches, size);
		bytes[byte] = (bytes[byte] & ~mask) | (value & mask);
	}
}

char *fabric_file(const char *name)
{
	return g_build_filename(getenv("STANDIN_DIR"), name, NULL);
}

bool is_smp(const Packet *packet)
{
	return packet->mad.class == CLASS_LID_SMP || packet->mad.class == CLASS_DR_SMP;
}

/* True also of a directed route that starts at a LID. */
bool is_lid_routed(const Packet *packet)
{
	return packet->mad.class != CLASS_DR_SMP || GET(packet->mad.dr_slid) != PERMISSIVE_LID;
}

/* "0,1,5", or "-" for a packet with no directed route. */
char *route_text(const Packet *packet)
{
	bool directed = packet->mad.class == CLASS_DR_SMP;
	GString *text = g_string_new(directed ? "0" : "-");

	for (unsigned hop = 1; directed && hop <= packet->mad.hops; hop++)
		g_string_append_printf(text, ",%u", packet->mad.path[hop]);
	return g_string_free(text, FALSE);
}

void make_reply(Packet *packet, unsigned status)
{
	unsigned direction = packet->mad.class == CLASS_DR_SMP ? 0x8000 : 0;

	packet->mad.method |= RESPONSE_BIT;
	if (packet->mad.method == (METHOD_SET | RESPONSE_BIT))
		packet->mad.method = METHOD_GET_RESPONSE;
	PUT(packet->mad.status, direction | status);
}
