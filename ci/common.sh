# shellcheck shell=bash
# Shared by the scripts in ci/, which run from the root of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs=${CUDAJIT_JOBS:-$(nproc)}
cache=${CUDAJIT_BUILD_CACHE:-${XDG_CACHE_HOME:-${HOME:-$PWD/build}/.cache}/cudajit-build}

die() {
  echo "$0: $*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs whichever of the given Debian packages are missing.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. This needs what Debian calls: $*" >&2
    return
  fi
  local package missing=()
  for package; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}"
  as_root apt-get update -qq || true # a broken entry in the user's apt sources need not stop us
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null ||
    die "cannot install them; install these by hand and run again: ${missing[*]}"
}

# need_conda PREFIX PACKAGE...
need_conda() {
  local prefix=$1
  shift
  [ ! -e "$prefix/.complete" ] || return 0
  command -v micromamba >/dev/null || die "install micromamba, which gets these from conda-forge: $*"
  echo "Installing $* from conda-forge"
  micromamba "$([ -d "$prefix/conda-meta" ] && echo install || echo create)" -q -y -p "$prefix" -c conda-forge "$@" >/dev/null
  touch "$prefix/.complete"
}

# Installs glibc 2.17, and a C++ runtime that is built for it, in $cache/glibc-2.17.
need_old_glibc() {
  need_conda "$cache/glibc-2.17" sysroot_linux-64=2.17 libstdcxx-devel_linux-64=14.3.0 libgcc-devel_linux-64=14.3.0
}

# Installs MinGW-w64 for the Universal C Runtime, and GCC's libraries for it, in $cache/mingw.
need_mingw() {
  need_conda "$cache/mingw" m2w64-sysroot_win-64=12 libstdcxx-devel_win-64=15.2.0 libgcc-devel_win-64=15.2.0
  # Clang looks there.
  mkdir -p "$cache/mingw/x86_64-w64-mingw32/sys-root"
  ln -sfn ../sysroot/usr "$cache/mingw/x86_64-w64-mingw32/sys-root/mingw"
}

# Unpacks Debian's libraries for arm64 into $cache/debian-arm64, as a sysroot.
need_debian_arm64() (
  debian=$cache/debian-arm64
  [ ! -e "$debian/.complete" ] || exit 0
  echo "Installing Debian's libraries for arm64"
  rm -rf "$debian" && mkdir -p "$debian/debs/lists/partial" && cd "$debian/debs"
  apt=(apt-get -qq -oAPT::Architecture=arm64 -oAPT::Architectures=arm64 "-oDir::State::Lists=$PWD/lists"
    "-oDir::Cache=$PWD" "-oAPT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" download libc6 libc6-dev linux-libc-dev libgcc-s1 libgcc-12-dev libstdc++6 libstdc++-12-dev musl-dev \
    llvm-22-dev libclang-22-dev libzstd-dev zlib1g-dev libmpfr-dev libgmp-dev libssl-dev libpython3.11-dev
  for package in *.deb; do dpkg -x "$package" ..; done
  cd .. && rm -r debs
  find . -type l -lname '/*' | while read -r link; do ln -sfnr "$PWD$(readlink "$link")" "$link"; done
  touch .complete
)

# The machine's own Debian mirror.
debian_mirror() {
  # shellcheck disable=SC2016 # apt expands it
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | sed -n 1p
}

# debian_source PACKAGE FILE
# Downloads the tarball FILE of Debian 13's source package PACKAGE into $downloads.
downloads=$cache/downloads
debian_source() (
  mirror=$(debian_mirror) && [ -n "$mirror" ] || exit 1
  mkdir -p "$downloads"
  work=$(mktemp -d "$downloads/partial.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work" && mkdir -p lists/partial
  echo "deb-src [trusted=yes] $mirror trixie main" >sources.list
  apt=(apt-get -qq "-oDir::Etc::SourceList=$work/sources.list" -oDir::Etc::SourceParts=/nonexistent
    "-oDir::State::Lists=$work/lists" "-oDir::Cache=$work" "-oAPT::Sandbox::User=$(id -un)")
  # shellcheck disable=SC2086 # the name may be a pattern
  "${apt[@]}" update && "${apt[@]}" source --download-only --tar-only "$1" && mv $2 "$downloads"
)

# build_with_clang SOURCE BUILD [CMAKE OPTION]...
build_with_clang() {
  local source=$1 build=$2
  shift 2
  [ -e "$build/build.ninja" ] ||
    CC=$(command -v clang-22 || echo clang) CXX=$(command -v clang++-22 || echo clang++) \
      cmake -G Ninja -S "$source" -B "$build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
  cmake --build "$build" -j "$jobs"
}
