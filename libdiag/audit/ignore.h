/* The findings that a site has accepted. */
#pragma once

#include <libdiag/api/audit.h>

G_BEGIN_DECLS

/*
 * Reads lines of a rule, a node, a port and a comment. Fails with DIAG_ERROR_IO, _FORMAT or
 * _INVALID. Free with diag_ignore_list_free(), which accepts NULL.
 */
DiagIgnoreList *diag_ignore_list_read(const char *path, GError **error);
void diag_ignore_list_free(DiagIgnoreList *list);

/*
 * The entries that covered nothing although their rule ran, each in words that start with its line.
 * There are none if the audit was incomplete, or the list is NULL. Free with g_strfreev().
 */
char **diag_ignore_list_unused(const DiagIgnoreList *list, const DiagReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagIgnoreList, diag_ignore_list_free)

G_END_DECLS
