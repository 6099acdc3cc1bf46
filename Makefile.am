ACLOCAL_AMFLAGS = -I build-aux/m4

AM_CPPFLAGS = -include config.h -I$(top_srcdir) $(GLIB_CFLAGS) $(JSON_CFLAGS) \
	$(SMARTCOLS_CFLAGS) $(UMAD_CFLAGS) $(IBMAD_CFLAGS) $(IBNETDISC_CFLAGS) \
	$(VERBS_CFLAGS) $(MLX5_CFLAGS) $(PCAP_CFLAGS)
AM_CFLAGS = -std=gnu11 $(WARN_CFLAGS)

check_PROGRAMS =
check_LTLIBRARIES =
noinst_LTLIBRARIES =
TESTS =
CLEANFILES =
EXTRA_DIST = autogen.sh LICENSE README.md docs

include libdiag/Makemodule.am
include src/Makemodule.am
include man/Makemodule.am
include scripts/Makemodule.am
include tests/Makemodule.am
include tests/unit/Makemodule.am
