#include <unistd.h>

#include <src/common/signals.h>

volatile sig_atomic_t signals_stop;

static volatile sig_atomic_t catching, is_released;
static const char *volatile temporary;

static gboolean asks_to_stop(int number)
{
	return number == SIGINT || number == SIGTERM || number == SIGHUP;
}

static void on_signal(int number)
{
	if (catching && !is_released && asks_to_stop(number)) {
		signals_stop = 1;
		return;
	}
	if (temporary)
		unlink(temporary);
	signal(number, SIG_DFL);
	raise(number);
}

static void install(void)
{
	static const int signals[] = { SIGINT,	SIGTERM, SIGHUP,  SIGQUIT,
				       SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU };

	for (guint i = 0; i < G_N_ELEMENTS(signals); i++) {
		struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART }, old;
		/* A shell ignores SIGINT for background jobs, but what nohup(1) ignores stays so.
		 */
		gboolean is_wanted = catching && asks_to_stop(signals[i]) && signals[i] != SIGHUP;

		if (sigaction(signals[i], NULL, &old) == 0 &&
		    (old.sa_handler != SIG_IGN || is_wanted))
			sigaction(signals[i], &action, NULL);
	}
}

void signals_catch(void)
{
	catching = TRUE;
	install();
}

void signals_release(gboolean released)
{
	is_released = released;
}

void signals_remove_on_end(const char *path)
{
	temporary = path;
	install();
}
