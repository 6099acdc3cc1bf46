/*
 * Decodes the 64 bytes of a PortInfo, given in hexadecimal, and prints the rate and the masks.
 *
 *     cc decode-portinfo.c $(pkg-config --cflags --libs libdiag) -o decode-portinfo
 *     smpdump -D 0 0x15 1 | ./decode-portinfo -
 */
#include <stdio.h>

#include <libdiag/diag.h>

static void print_mask(const DiagMask *mask)
{
	for (guint bit = 0; bit < mask->set->width; bit++) {
		const DiagCapBit *row = diag_cap_set_bit(mask->set, bit);

		if (mask->value >> bit & 1)
			printf("%s bit %u: %s\n", mask->set->name, bit,
			       row ? row->name : "undefined");
	}
}

int main(int argc, char **argv)
{
	const DiagRecordKind *kind = diag_record_kind_find("portinfo");
	g_autoptr(GError) error = NULL;
	g_autoptr(DiagDecoded) decoded = diag_decode(kind, argc > 1 ? argv[1] : "-", &error);
	g_autofree char *rate = NULL;

	if (!decoded) {
		fprintf(stderr, "%s\n", error->message);
		return 3;
	}
	rate = diag_rate_text(diag_port_rate(decoded->port));
	printf("rate: %s\n", rate);
	for (guint i = 0; i < decoded->masks->len; i++)
		print_mask(&g_array_index(decoded->masks, DiagMask, i));
	return 0;
}
