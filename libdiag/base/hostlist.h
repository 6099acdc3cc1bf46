/* Lists of hosts in Slurm's syntax, such as "gpu[01-12,17],login1". */
#pragma once

#include <libdiag/base/text.h>

/* The most names in a list. Slurm takes as many in one range, and a subnet has fewer LIDs. */
enum {
	DIAG_MAX_HOSTS = 65536
};

/*
 * The names of a list, each once, in the order given. Fails with DIAG_ERROR_INVALID if the list is
 * empty, malformed or longer than DIAG_MAX_HOSTS. Free with g_strfreev().
 */
char **diag_hostlist_expand(const char *list, GError **error);

/* The same for clush and dshbak, which also write "gpu[01-12].site". NULL if it is no such list. */
char **diag_hostlist_expand_clush(const char *list);

/* The names, which may repeat and be in any order, as a sorted list. Free with g_free(). */
char *diag_hostlist_fold(const GPtrArray *names);
