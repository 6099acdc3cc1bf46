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

static void report_missing(Tool *tool, const DiagCapture *capture, guint n_frames, const char *cut)
{
	g_autofree char *n_short = diag_text_count(diag_capture_count_short(capture), "frame");
	g_auto(GStrv) missing = g_new0(char *, 3);

	if (cut)
		missing[0] =
			g_strdup_printf("the capture is cut after frame %u: %s", n_frames, cut);
	if (diag_capture_count_short(capture))
		missing[cut != NULL] = g_strdup_printf(
			"%s too short to tell what they held; raise the snap length", n_short);
	tool_report_missing(tool, missing);
}

gboolean capture_print(Tool *tool, const char *path, GError **error)
{
	char message[PCAP_ERRBUF_SIZE] = "";
	g_autoptr(pcap_t) file = pcap_open_offline(path, message);
	g_autoptr(DiagCapture) capture = file ? diag_capture_new(pcap_datalink(file), error) : NULL;
	struct pcap_pkthdr *header;
	guint n_frames = 0, count = 0;
	const u_char *bytes;
	int result;

	if (!file)
		g_set_error(error, DIAG_ERROR, DIAG_ERROR_FORMAT,
			    "%s: not a readable pcap or pcapng file: %s", path, message);
	if (!capture)
		return FALSE;
	for (; (result = pcap_next_ex(file, &header, &bytes)) == 1; n_frames++)
		diag_capture_add_frame(capture, bytes, header->caplen,
				       header->caplen < header->len);
	out_list(tool->out, "handshakes", OUT_BLOCKS);
	for (; diag_capture_handshake(capture, count); count++)
		print_handshake(tool->out, diag_capture_handshake(capture, count));
	out_end(tool->out);
	out_number(tool->out, "frames", NULL, n_frames);
	if (!count && !tool->json)
		tool_note("no handshake in %u frames", n_frames);
	report_missing(tool, capture, n_frames, result == PCAP_ERROR ? pcap_geterr(file) : NULL);
	return TRUE;
}
#else
gboolean capture_print(G_GNUC_UNUSED Tool *tool, G_GNUC_UNUSED const char *path, GError **error)
{
	return usage_error(error, "built without libpcap, so captures cannot be read");
}
#endif
