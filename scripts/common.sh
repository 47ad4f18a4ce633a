# SPDX-License-Identifier: LGPL-2.1-only
# shellcheck shell=bash

# What the scripts share: Debian's packages, and the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
	gcc g++ libc6-dev cmake ninja-build pkgconf
	libjson-c-dev libseccomp-dev libzstd-dev zlib1g-dev libopencsd-dev
	libarchive-dev libbabeltrace2-dev
	kernelshark libkshark-dev libtracecmd-dev libtracefs-dev libtraceevent-dev
	libgl-dev libglu1-mesa-dev libglut-dev
	libgl1-mesa-dri fonts-freefont-ttf
)
qt5_packages=(qtbase5-dev libqt5svg5)
qt6_packages=(qt6-base-dev qt6-qpa-plugins qt6-svg-plugins)
test_packages=(
	ccache python3-jsonschema mawk libcmocka-dev trace-cmd linux-perf babeltrace2 libarchive-tools
	xvfb xauth bsdutils locales
)
lint_packages=(clang-format clang-tidy shellcheck git)

step() {
	printf '\n== %s\n' "$*" >&2
}

die() {
	printf '%s: %s\n' "$0" "$*" >&2
	exit 2
}

install_packages() {
	local missing=() as_root=() package

	for package in "$@"; do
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

# install_missing build|test|lint: what that job needs, with the needs of the jobs before it.
install_missing() {
	local wanted=("${build_packages[@]}")

	[[ $1 == build ]] || wanted+=("${test_packages[@]}")
	[[ $1 != lint ]] || wanted+=("${lint_packages[@]}")
	if ! command -v apt-get >/dev/null; then
		step "No apt-get here; the build needs what Debian calls: ${wanted[*]}," \
			"and ${qt5_packages[*]} or ${qt6_packages[*]}, whichever Qt KernelShark uses"
		return
	fi
	install_packages "${wanted[@]}"
	if [[ $(ldd "$(command -v kernelshark)") == *libQt6Core* ]]; then
		install_packages "${qt6_packages[@]}"
	else
		install_packages "${qt5_packages[@]}"
	fi
}

# build FOLDER [CMAKE OPTION]...: builds the words of $targets, or else everything.
build() {
	local folder=$root/$1 generator=() words

	read -ra words <<<"${targets-all}"
	step "Building in $1/"
	shift
	# A folder that was configured by hand keeps its generator.
	[[ -e $folder/CMakeCache.txt ]] || generator=(-G Ninja)
	cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING -DKSL_UNITY=ON "$@" >&2
	cmake --build "$folder" --parallel "$(nproc)" --target "${words[@]}" >&2
}
