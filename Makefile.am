ACLOCAL_AMFLAGS = -I build-aux/m4

AM_CPPFLAGS = -include config.h -I$(top_srcdir) $(GLIB_CFLAGS) $(JSON_CFLAGS) \
	$(SMARTCOLS_CFLAGS) $(UMAD_CFLAGS) $(IBMAD_CFLAGS) $(IBNETDISC_CFLAGS) \
	$(ARCHIVE_CFLAGS) $(VERBS_CFLAGS) $(MLX5_CFLAGS) $(PCAP_CFLAGS)
AM_CFLAGS = -std=gnu11 -fno-semantic-interposition $(WARN_CFLAGS)

check_PROGRAMS =
check_LTLIBRARIES =
noinst_LTLIBRARIES =
TESTS =
CLEANFILES =
EXTRA_DIST = autogen.sh CHANGELOG.md CONTRIBUTING.md LICENSE README.md debian docs

nobase_dist_doc_DATA = \
	README.md \
	docs/architecture.md \
	docs/guide.md \
	docs/images/report.png \
	docs/infiniband-diags.md \
	docs/installing.md \
	docs/json.md \
	docs/monitoring.md \
	docs/performance.md \
	docs/testing.md

include libdiag/Makemodule.am
include src/Makemodule.am
include man/Makemodule.am
include scripts/Makemodule.am
include tests/Makemodule.am
include tests/unit/Makemodule.am
