/* The files in a folder or an archive, and in the archives within it. Nothing is extracted. */
#pragma once

#include <libdiag/import/import.h>

enum {
	DIAG_MAX_MEMBERS = 100000,
	DIAG_MAX_NESTING = 3, /* of archives */
};

typedef enum {
	DIAG_MEMBER_FILE,
	DIAG_MEMBER_ARCHIVE, /* on disk; its members follow */
	DIAG_MEMBER_SYSFS,   /* a folder on disk that holds adapters; its files are not listed */
	DIAG_MEMBER_SPECIAL, /* a link or a device */
} DiagMemberType;

typedef struct {
	DiagMemberType type;
	char *path;    /* within the folder or the archive; empty for a lone file */
	char *on_disk; /* itself, or the archive that holds it */
	guint ordinal; /* among the members of that archive, from 1 */
	guint64 size;  /* after decompression; 0 for forwarding tables */
	GString *held; /* its bytes, if there was room to keep them */
} DiagEntry;

typedef struct DiagMembers DiagMembers;

/* Lists a file, an archive, a folder or "-", and refuses what is past a limit. */
DiagMembers *diag_members_list(DiagImport *import, const char *path, GError **error);
void diag_members_free(DiagMembers *members);

/* Of DiagEntry, in the order in which they are quickest to open. */
const GPtrArray *diag_members_entries(const DiagMembers *members);

/* The member's bytes. The input is valid until another member is opened. */
DiagInput *diag_members_open(DiagMembers *members, const DiagEntry *entry, GError **error);

/* sosreport.c: which of a machine's files are of use. */

/* Where those files are, from the machine's root. The list ends with NULL. */
extern const char *const diag_sosreport_places[];

/* The length of the path of the sosreport that the member is in, with its slash; or -1. */
gssize diag_sosreport_root(const char *path);

/* Whether a file in a sosreport, given from its root, is of use; and whether it names the host. */
gboolean diag_sosreport_wants(const char *path);
gboolean diag_sosreport_names_host(const char *path);

/* Whether its path alone shows that a member of an archive is of no use. */
gboolean diag_member_is_useless(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagMembers, diag_members_free)
