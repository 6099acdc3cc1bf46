AC_PREREQ([2.69])
AC_INIT([ibdiagkit], [0.2.0])
AC_CONFIG_SRCDIR([libdiag/diag.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_PROG_AWK
AM_PROG_AR
LT_INIT([disable-static])

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.68])
PKG_CHECK_MODULES([JSON], [json-c >= 0.14])
PKG_CHECK_MODULES([SMARTCOLS], [smartcols >= 2.34])
PKG_CHECK_MODULES([ARCHIVE], [libarchive >= 3.3.3])
PKG_CHECK_MODULES([UMAD], [libibumad])
PKG_CHECK_MODULES([IBMAD], [libibmad])
PKG_CHECK_MODULES([IBNETDISC], [libibnetdisc])
AC_CHECK_LIB([csv], [csv_parse], [AC_SUBST([CSV_LIBS], [-lcsv])], [AC_MSG_ERROR([libcsv is needed])])

dnl OPTIONAL_LIBRARY(OPTION, PREFIX, MODULES, PURPOSE)
AC_DEFUN([OPTIONAL_LIBRARY], [
	AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [leave out $4])])
	AS_IF([test "$with_$1" != no], [PKG_CHECK_MODULES([$2], [$3],
		[AC_DEFINE([HAVE_$2], [1], [Whether there is $3])],
		[AS_IF([test "$with_$1" = yes], [AC_MSG_ERROR([--with-$1 needs $3])])])])
])
OPTIONAL_LIBRARY([verbs], [VERBS], [libibverbs], [the local adapters' verbs flags])
OPTIONAL_LIBRARY([mlx5], [MLX5], [libmlx5 >= 1.21], [their mlx5 direct verbs flags])
OPTIONAL_LIBRARY([pcap], [PCAP], [libpcap], [reading captures])

AC_ARG_WITH([zsh-completion],
	[AS_HELP_STRING([--with-zsh-completion=DIR], [@<:@DATADIR/zsh/site-functions@:>@])],
	[], [with_zsh_completion='${datadir}/zsh/site-functions'])
AC_SUBST([ZSH_COMPLETION_DIR], [$with_zsh_completion])

AC_ARG_VAR([UNPACKED_DIR], [where scripts/test has unpacked OpenSM, promtool and Slurm; the build folder])
: "${UNPACKED_DIR:=$(pwd)}"

AC_DEFINE([GLIB_VERSION_MIN_REQUIRED], [GLIB_VERSION_2_68], [The oldest GLib supported])
AC_DEFINE([GLIB_VERSION_MAX_ALLOWED], [GLIB_VERSION_2_68], [Warn of calls that it lacks])

WARN_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2"
WARN_CFLAGS="$WARN_CFLAGS -Wundef -Wvla -Wwrite-strings -Wno-missing-field-initializers"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
AC_SUBST([WARN_CFLAGS])

AC_CONFIG_FILES([Makefile libdiag/libdiag.pc])
AC_OUTPUT
