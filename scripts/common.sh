# SPDX-License-Identifier: LGPL-2.1-only
# shellcheck shell=bash

# What scripts/start and scripts/test share: Debian's packages, and the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
	gcc g++ libc6-dev cmake ninja-build pkgconf
	libjson-c-dev libseccomp-dev libzstd-dev zlib1g-dev libopencsd-dev
	libbabeltrace2-dev
	kernelshark libkshark-dev libtracecmd-dev libtracefs-dev libtraceevent-dev
	qtbase5-dev libqt5svg5 libgl-dev libglu1-mesa-dev libglut-dev
	libgl1-mesa-dri fonts-freefont-ttf
)
test_packages=(python3-jsonschema mawk libcmocka-dev trace-cmd linux-perf babeltrace2 xvfb xauth bsdutils locales)
lint_packages=(clang-format clang-tidy shellcheck git)

step() {
	printf '\n== %s\n' "$*" >&2
}

die() {
	printf '%s: %s\n' "$0" "$*" >&2
	exit 2
}

# install_missing build|test|lint: what that job needs, with the needs of the jobs before it.
install_missing() {
	local wanted=("${build_packages[@]}") missing=() as_root=() package

	[[ $1 == build ]] || wanted+=("${test_packages[@]}")
	[[ $1 != lint ]] || wanted+=("${lint_packages[@]}")
	if ! command -v apt-get >/dev/null; then
		step "No apt-get here; the build needs what Debian calls: ${wanted[*]}"
		return
	fi
	for package in "${wanted[@]}"; do
		[[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i\ * ]] ||
			missing+=("$package")
	done
	((${#missing[@]})) || return 0

	step "Installing ${missing[*]}"
	if ((EUID != 0)); then
		command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
		as_root=(sudo)
	fi
	"${as_root[@]}" apt-get update >&2
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install --yes --no-install-recommends "${missing[@]}" >&2
}

# build FOLDER [CMAKE OPTION]...
build() {
	local folder=$root/$1 generator=()

	step "Building in $1/"
	shift
	# A folder that was configured by hand keeps its generator.
	[[ -e $folder/CMakeCache.txt ]] || generator=(-G Ninja)
	cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING "$@" >&2
	cmake --build "$folder" --parallel "$(nproc)" >&2
}
