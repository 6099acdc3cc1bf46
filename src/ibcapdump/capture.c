/* --capture: libpcap reads the file, and libdiag the frames. */
#include <src/ibcapdump/capdump.h>

#ifdef HAVE_PCAP
#include <pcap.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pcap_t, pcap_close)

static void print_handshake(Output *out, const DiagHandshake *handshake)
{
	out_item(out);
	out_text(out, "client", NULL, handshake->client);
	out_text(out, "server", NULL, handshake->server);
	out_text(out, "outcome", NULL, handshake->outcome);
	out_text(out, "ece", NULL, handshake->ece);
	out_line(out, OUT_PLAIN, "%s to %s: %s; ECE %s", handshake->client, handshake->server,
		 handshake->outcome, handshake->ece);
	out_list(out, "messages", OUT_TABLE);
	for (guint i = 0; i < handshake->messages->len; i++) {
		const DiagCaptured *captured = &g_array_index(handshake->messages, DiagCaptured, i);

		out_item(out);
		out_number(out, "frame", "Frame", captured->frame);
		cm_describe(out, &captured->message, TRUE);
		out_end(out);
	}
	out_end(out);
	out_end(out);
}

static const char *caveat_of(const DiagHandshake *handshake)
{
	const char *caveat = NULL;

	for (guint i = 0; !caveat && i < handshake->messages->len; i++)
		caveat = cm_caveat(&g_array_index(handshake->messages, DiagCaptured, i).message);
	return caveat;
}

static void print_capture(Tool *tool, const DiagCapture *capture, guint n_frames)
{
	g_autofree char *frames = diag_text_count(n_frames, "frame");
	const char *caveat = NULL;

	out_list(tool->out, "handshakes", OUT_BLOCKS);
	for (guint i = 0; diag_capture_handshake(capture, i); i++) {
		print_handshake(tool->out, diag_capture_handshake(capture, i));
		caveat = caveat ?: caveat_of(diag_capture_handshake(capture, i));
	}
	out_end(tool->out);
	out_number(tool->out, "frames", NULL, n_frames);
	out_text(tool->out, "note", NULL, caveat);
	if (caveat) {
		out_gap(tool->out);
		out_line(tool->out, OUT_PLAIN, "Note: %s", caveat);
	}
	if (!diag_capture_handshake(capture, 0))
		tool_remark(tool, "no handshake in %s", frames);
}

static void report_missing(Tool *tool, const DiagCapture *capture, guint n_frames, const char *cut)
{
	g_autofree char *n_short = diag_text_count(diag_capture_count_short(capture), "frame");

	if (cut)
		tool_add_missing(tool, "the capture is truncated or damaged after frame %u: %s",
				 n_frames, cut);
	if (diag_capture_count_short(capture))
		tool_add_missing(tool, "%s too short to read; capture with a longer snap length",
				 n_short);
	tool_report_missing(tool, NULL);
}

static pcap_t *open_file(const char *path, GError **error)
{
	char message[PCAP_ERRBUF_SIZE] = "";
	pcap_t *file = pcap_open_offline(path, message);

	/* libpcap's message names the file only if it could not be opened. */
	if (!file && g_str_has_prefix(message, path) && message[strlen(path)] == ':')
		g_set_error_literal(error, DIAG_ERROR, DIAG_ERROR_IO, message);
	else if (!file)
		g_set_error(error, DIAG_ERROR, DIAG_ERROR_FORMAT,
			    "%s: not an uncompressed pcap or pcapng file: %s", path, message);
	return file;
}

gboolean capture_print(Tool *tool, const char *path, GError **error)
{
	g_autoptr(pcap_t) file = open_file(path, error);
	g_autoptr(DiagCapture) capture = file ? diag_capture_new(pcap_datalink(file), error) : NULL;
	struct pcap_pkthdr *header;
	const u_char *bytes;
	guint n_frames = 0;
	int result;

	if (!capture)
		return FALSE;
	for (; (result = pcap_next_ex(file, &header, &bytes)) == 1; n_frames++)
		diag_capture_add_frame(capture, bytes, header->caplen,
				       header->caplen < header->len);
	print_capture(tool, capture, n_frames);
	report_missing(tool, capture, n_frames, result == PCAP_ERROR ? pcap_geterr(file) : NULL);
	return TRUE;
}
#else
gboolean capture_print(G_GNUC_UNUSED Tool *tool, G_GNUC_UNUSED const char *path, GError **error)
{
	return usage_error(error, "built without libpcap, so captures cannot be read");
}
#endif
