# Sourced by the scripts: moves to the top of the checkout, and defines what they share.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CMAKE_BUILD_PARALLEL_LEVEL=$cores

library_packages=(cmake ninja-build gcc g++ libc6-dev liblapack-dev libsuitesparse-dev zlib1g-dev)
# shellcheck disable=SC2034 # for the scripts that source this one
test_packages=("${library_packages[@]}" libjansson-dev check libsubunit-dev libhypre-dev pkg-config
    git dpkg-dev file locales libopenmpi-dev openmpi-bin gfortran)
# shellcheck disable=SC2034
python_packages=(python3-cffi python3-mpi4py python3-pytest python3-scipy)

die() {
    echo "$0: $*" >&2
    exit 2
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# One unreachable repository fails the update, and need not be the one that has our packages.
update_package_lists() {
    as_root apt-get update -qq || true
}

# Installs those of the named Debian or Ubuntu packages that are missing.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "$0: there is no apt here; assuming that you have the equivalents of: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
    fi
    echo "Installing ${missing[*]}"
    update_package_lists
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# unpack_package PACKAGE FOLDER: replaces the folder with the package's files, and installs nothing.
unpack_package() {
    rm -rf "$2"
    mkdir -p "$2"
    update_package_lists
    (cd "$2" && apt-get download -qq "$1" && dpkg-deb --extract "$1"_*.deb .)
}

# configure FOLDER [CMAKE OPTION]...
configure() {
    CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S . --log-level=NOTICE -B "$@"
}

# run_tests FOLDER [CTEST OPTION]...
run_tests() {
    ctest --output-on-failure --no-tests=error --parallel "$cores" --test-dir "$@"
}
