#!/usr/bin/env bats
# What "make install" leaves, as a site and an outside programmer meet it.

load lib/helper

make_in_build() { env -u LD_PRELOAD -u MAKEFLAGS make -s -C "$BUILD_DIR" "$@" >/dev/null; }
make_variable() { sed -n "s/^$1 = //p" "$BUILD_DIR/Makefile"; }

setup_file() {
	export STAGE=$BATS_FILE_TMPDIR/stage
	make_in_build install DESTDIR="$STAGE"
	PREFIX=$STAGE$(make_variable prefix)
	LIBRARY=$(find "$STAGE" -name libdiag.so)
	export PREFIX LIBRARY
}

build_example() {
	local flags
	read -ra flags <<<"$(make_variable CFLAGS) $(PKG_CONFIG_PATH=${LIBRARY%/*}/pkgconfig \
		pkg-config --cflags --libs libdiag | sed "s|$(make_variable prefix)/|$PREFIX/|g")"
	# shellcheck disable=SC2046
	env -u LD_PRELOAD $(make_variable CC) -std=c11 -Wall -Wextra -Werror \
		"$SOURCE_DIR/examples/$1.c" "${flags[@]}" -Wl,--allow-shlib-undefined -o "$1"
	export LD_LIBRARY_PATH=${LIBRARY%/*}
}

@test "slow-links builds against the installed library, and finds the planted links" {
	build_example slow-links
	example_up
	run -0 on_standin ./slow-links
	assert_equal "$(cut -d' ' -f1 <<<"$output" | xargs)" "leaf-02/13 leaf-03/7 leaf-04/3"
	run -3 on_standin WIRE_DEAD=0002c90300a001b0 ./slow-links
}

@test "decode-portinfo builds against it, and reads what smpdump prints" {
	build_example decode-portinfo
	example_up
	on_standin smpdump -D 0 0x15 1 >dump
	run -0 ./decode-portinfo - <dump
	assert_contains "$output" "rate: 4X NDR (400 Gb/s)"
	assert_contains "$output" "capmask2 bit 10: IsLinkSpeedNDRSupported"
}

@test "trace-path builds against it, and follows a good route and a broken one" {
	local snapshot=$SOURCE_DIR/examples/fabric.snap
	build_example trace-path
	run -0 ./trace-path 'gpu01 mlx5_0' 'gpu02 mlx5_0' "$snapshot"
	assert_equal "$output" $'gpu01 mlx5_0/1 - leaf-01/1\nleaf-01/2 - gpu02 mlx5_0/1'
	run -2 ./trace-path 'gpu02 mlx5_2' 'gpu09 mlx5_2' "$snapshot"
	assert_contains "$output" "leaf-04 has no route to LID 18"
	example_up
	run -0 on_standin ./trace-path 1 23
	assert_equal "${#lines[@]}" 4
}

@test "the library exports the functions of its installed headers, and nothing else" {
	local declared
	declared=$(find "$PREFIX/include" -name '*.h' -exec cat {} + |
		sed -nE 's/^[A-Za-z].*[ *](diag_[a-z0-9_]+)\(.*/\1/p' | sort)
	assert_contains "$declared" diag_source_new
	assert_equal "$(nm -D --defined-only "$LIBRARY" | sed -n 's/.* [^A] \([^@]*\).*/\1/p' | sort)" \
		"$declared"
}

@test "the library has no writable globals, and calls nothing that prints or exits" {
	[[ $(make_variable CFLAGS) != *@(-fsanitize|-coverage)* ]] ||
		skip "a sanitizer or coverage adds both"
	# GLib caches the error domain's number in the one exception.
	assert_equal "$(objdump -t "$BUILD_DIR/libdiag/.libs/libcore.a" |
		awk '$3 == "O" && $4 ~ /^\.(data|bss)(\.rel(\.local)?)?$/ && $NF !~ /(^|\.)q(\.|$)/')" ""
	run -1 grep -E ' (exit|abort|printf|__printf_chk|puts|perror|stdout|stderr|g_print|g_printerr)(@|$)' \
		<(nm -D --undefined-only "$LIBRARY")
}

@test "no installed file has the name of one in infiniband-diags" {
	command -v dpkg >/dev/null || skip "needs dpkg, to list that package's files"
	run -1 grep -xFf <(cd "$PREFIX" && find . ! -type d | sed 's|^\.|/usr|') \
		<(dpkg -L infiniband-diags | sed 's/\.gz$//')
}

@test "make uninstall leaves no file, and none of our folders" {
	make_in_build install DESTDIR="$PWD/root"
	[[ -x root$(make_variable prefix)/bin/ibaudit ]]
	make_in_build uninstall DESTDIR="$PWD/root"
	assert_equal "$(find root ! -type d -o -name libdiag -o -name ibdiagkit)" ""
}
