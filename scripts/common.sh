# shellcheck shell=bash
# What the scripts share: getting packages, and building. Nothing here opens an adapter.

set -euo pipefail

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Once the source folder itself is configured, autoconf allows no other.
[[ ! -f $SOURCE_DIR/config.status ]] || BUILD_DIR=${BUILD_DIR:-$SOURCE_DIR}
BUILD_DIR=$(realpath -m "${BUILD_DIR:-$SOURCE_DIR/build}")
export BUILD_DIR

BUILD_PACKAGES=(gcc libc6-dev make autoconf automake libtool pkg-config libglib2.0-dev libjson-c-dev
	libsmartcols-dev libcsv-dev libibumad-dev libibmad-dev libibnetdisc-dev libibverbs-dev
	libarchive-dev libpcap-dev)
SIMULATOR_PACKAGES=(ibsim-utils infiniband-diags)

# Unpacked, never installed: the opensm package starts a subnet manager on every real port.
OPENSM_PACKAGES=(opensm libopensm9 libosmcomp5 libosmvendor5 libwrap0)

say() { echo "${0##*/}: $*" >&2; }

die() {
	say "$@"
	exit 1
}

# quietly COMMAND...: shows the output only on failure.
quietly() {
	local output
	output=$("$@" 2>&1) && return
	echo "$output" >&2
	die "failed: $*"
}

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

is_installed() {
	[[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

# Recommended packages stay out because rdma-core, one of them, starts daemons.
install_packages() {
	local package missing=() install=(apt-get install -y --no-install-recommends --no-remove)
	if ! command -v dpkg-query >/dev/null; then
		say "this is not Debian or Ubuntu; assuming the equivalents of: $*"
		return
	fi
	for package; do
		is_installed "$package" || missing+=("$package")
	done
	((${#missing[@]})) || return 0
	say "installing ${missing[*]}"
	quietly as_root apt-get update
	if grep -E '^Inst (opensm|rdma-core) ' <<<"$("${install[@]}" -s "${missing[@]}")" >&2; then
		die "that would start a daemon on this host's fabric; install the packages yourself"
	fi
	quietly as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
		"${install[@]}" "${missing[@]}"
}

# unpack_packages FOLDER PACKAGE...: the folder appears only once it is whole.
unpack_packages() {
	local folder=$1 package
	shift
	say "unpacking $1 into $folder"
	rm -rf "$folder.new"
	mkdir -p "$folder.new"
	if ! env -C "$folder.new" apt-get download "$@" &>/dev/null; then
		quietly as_root apt-get update
		quietly env -C "$folder.new" apt-get download "$@"
	fi
	for package in "$folder.new"/*.deb; do
		dpkg -x "$package" "$folder.new"
		rm "$package"
	done
	mv -T "$folder.new" "$folder"
}

# unpack_program PROGRAM PACKAGE...: into BUILD_DIR/PROGRAM, unless this host has the program.
unpack_program() {
	local folder=$BUILD_DIR/$1
	PATH=$folder/usr/sbin:$folder/usr/bin:$PATH:/usr/sbin command -v "$1" >/dev/null ||
		unpack_packages "$folder" "${@:2}"
}

provide_opensm() { unpack_program opensm "${OPENSM_PACKAGES[@]}"; }

# Its package starts a Prometheus server when installed. Without promtool, its tests are skipped.
provide_promtool() {
	! command -v apt-get >/dev/null || unpack_program promtool prometheus
}

# Its packages start a controller when installed. Without them, the tests on Slurm are skipped.
provide_slurm() {
	! command -v apt-get >/dev/null ||
		unpack_program slurmctld-wlm slurmctld slurm-client slurm-wlm-basic-plugins
}

# configure_build [OPTION...]: a folder that is already configured changes only if given options.
# shellcheck disable=SC2120
configure_build() {
	install_packages "${BUILD_PACKAGES[@]}"
	[[ -x $SOURCE_DIR/configure ]] || quietly "$SOURCE_DIR/autogen.sh"
	mkdir -p "$BUILD_DIR"
	if (($#)) || [[ ! -f $BUILD_DIR/Makefile ]]; then
		quietly env -C "$BUILD_DIR" "$SOURCE_DIR/configure" "$@"
	fi
}

run_make() { make -C "$BUILD_DIR" --no-print-directory -j "$(nproc)" "$@"; }

# build TARGET...
build() {
	[[ -f $BUILD_DIR/Makefile ]] || say "building in $BUILD_DIR"
	configure_build
	quietly run_make "$@"
}

build_for_simulator() {
	install_packages "${BUILD_PACKAGES[@]}" "${SIMULATOR_PACKAGES[@]}"
	build all tests/standin.so
	provide_opensm
}
