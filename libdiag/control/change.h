/* What is asked of a port, in the words of ibportstate. */
#pragma once

#include <glib.h>

typedef struct {
	const char *name;
	const char *value; /* what follows it, for the help; NULL if nothing does */
	const char *help;
} DiagOperation;

/* Each operation in turn; NULL past the last. Static. */
const DiagOperation *diag_operation_nth(guint index);

/* The operation of that name, or NULL. Static. */
const DiagOperation *diag_operation_find(const char *name);

typedef struct DiagChange DiagChange;

/*
 * Reads words such as "speed", "NDR", "reset", up to a NULL. No words are a query. Fails with
 * DIAG_ERROR_INVALID. Free with diag_change_free().
 */
DiagChange *diag_change_parse(const char *const *words, GError **error);

/* Accepts NULL. */
void diag_change_free(DiagChange *change);

/* Whether it changes nothing. */
gboolean diag_change_is_query(const DiagChange *change);

/* Whether it has "disable" or "off", and whether it has "on". */
gboolean diag_change_disables(const DiagChange *change);
gboolean diag_change_is_on(const DiagChange *change);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagChange, diag_change_free)
