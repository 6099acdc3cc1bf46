/* What Ctrl-C and its like do to a tool. They end it at once, unless signals_catch() was called. */
#pragma once

#include <signal.h>

#include <glib.h>

/* Not 0 once a signal has been caught. */
extern volatile sig_atomic_t signals_stop;

/* From now on, a signal raises that flag instead of ending the tool. */
void signals_catch(void);

/* While released, signals end the tool again: for a wait that would not look at the flag. */
void signals_release(gboolean released);

/* The file that a signal removes if it ends the tool; NULL for none. The string is not copied. */
void signals_remove_on_end(const char *path);
