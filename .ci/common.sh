# Sourced by dev and by the scripts in this directory. Its messages go to the standard error.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${TICKWHEEL_CACHE:-$HOME/.cache/tickwheel}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$jobs}

say() {
    echo "tickwheel: $*" >&2
}

have() {
    command -v "$1" >/dev/null
}

# Installs those of the named Debian packages that are missing. It never removes one.
install_packages() {
    local package missing=() root=()
    if ! have apt-get; then
        say "this needs your system's equivalents of Debian's $*"
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    [[ ${#missing[@]} != 0 ]] || return 0

    say "installing with apt-get: ${missing[*]}"
    [[ $EUID == 0 ]] || root=(sudo)
    "${root[@]}" apt-get update -qq >&2 &&
        "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --no-install-recommends --no-remove "${missing[@]}" >&2 && return
    say "could not install them; as root, run: apt-get install ${missing[*]}"
    return 1
}

# Installs what every build needs, and the named packages too.
install_build_tools() {
    local boost=(libboost-dev)
    if ! have apt-get; then
        say "this needs a C++20 compiler, CMake 3.25, Ninja, Boost 1.81 and fmt 9, or later ones"
        [[ $# == 0 ]] || install_packages "$@"
        return
    fi
    # Debian 12's default Boost is 1.74.
    grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release && boost=(libboost1.81-dev)
    [[ -z ${BOOST_ROOT:-}${Boost_ROOT:-} ]] || boost=()
    install_packages g++ cmake ninja-build libfmt-dev "${boost[@]}" "$@"
}

# Makes $cache/NAME from conda-forge's PACKAGES, unless it is there.
install_prefix() {
    local prefix=$cache/$1
    shift
    compgen -G "$prefix/conda-meta/*.json" >/dev/null && return
    if ! have micromamba; then
        say "micromamba is not on the PATH, so cannot install conda-forge's $*"
        return 1
    fi
    say "installing with micromamba, in $prefix: $*"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2
}

# The newest Boost that has a package.
newest_boost=$cache/boost-1.91

install_newest_boost() {
    install_prefix boost-1.91 libboost-devel=1.91
}

install_standalone_asio() {
    [[ -z ${asio_ROOT:-} ]] || return 0
    install_prefix asio asio=1.36 && export asio_ROOT=$cache/asio
}

install_folly() {
    install_prefix folly folly libboost-headers
}

# Configures a preset with the given options. Asio is sought anew, as its root may have changed.
configure_preset() {
    cmake --preset "$@" -U 'TICKWHEEL_*_INCLUDE_DIR' -U Boost_DIR >&2
}

# The same, and builds it.
build_preset() {
    configure_preset "$@"
    cmake --build --preset "$1" >&2
}
