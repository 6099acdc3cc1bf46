/* The bytes of a file, of standard input or of an archive's member, decompressed as they come. */
#pragma once

#include <libdiag/base/text.h>

/* The limit on a file is far above any real fabric: 40,000 hosts make a 40 MB snapshot. */
enum {
	DIAG_MAX_INPUT_MIB = 1024
};
#define DIAG_MAX_INPUT ((guint64)DIAG_MAX_INPUT_MIB << 20)

typedef struct DiagInput DiagInput;

/* "standard input" for "-", otherwise the path itself. */
const char *diag_input_name(const char *path);

/* Sets the error for an input that is past DIAG_MAX_INPUT, and returns FALSE. */
gboolean diag_input_fail_size(const char *name, GError **error);

/* All of a file, or of standard input for "-". Free with g_string_free(). */
GString *diag_input_read(const char *path, GError **error);

/* A file or "-", which may be a tar or zip archive. A pipe is kept in memory, as it came. */
DiagInput *diag_input_open(const char *path, GError **error);

/* Bytes that the caller keeps. */
DiagInput *diag_input_open_bytes(const char *name, const GString *bytes, GError **error);
void diag_input_free(DiagInput *input);

/* Starts again what diag_input_open() returned. */
gboolean diag_input_rewind(DiagInput *input, GError **error);

/* Appends the next block. Returns its size, 0 at the end, or -1 after an error. */
gssize diag_input_append(DiagInput *input, GString *bytes, GError **error);

/* Appends all that is left, up to the limit. */
gboolean diag_input_append_rest(DiagInput *input, GString *bytes, GError **error);

/* The size of the input if that is known without reading it, otherwise 0. */
guint64 diag_input_size(const DiagInput *input);

gboolean diag_input_is_archive(const DiagInput *input);

typedef struct {
	const char *path; /* valid until the next member */
	gboolean is_folder;
	gboolean is_file; /* as against a link or a device */
	guint64 size;	  /* 0 if the archive does not say */
} DiagMember;

/* Moves to an archive's next member. FALSE at the end, or after an error. */
gboolean diag_input_next_member(DiagInput *archive, DiagMember *member, GError **error);

/* The member that the archive is at. It may be compressed, or be an archive, in its turn. */
DiagInput *diag_input_open_member(DiagInput *archive, const char *name, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagInput, diag_input_free)
