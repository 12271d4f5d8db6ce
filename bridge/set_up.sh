#!/bin/sh
# Makes CACHE/cpython (Python 2.7) and CACHE/pypy (RPython) from Debian's pypy3 source package.
# Usage: set_up.sh CACHE [cpython] [pypy]
# It needs no root and leaves the system's apt state alone. Each part appears whole or not at all.
set -eu

packages='gcc libc6-dev make xz-utils libffi-dev zlib1g-dev'
instead="set \$RPYTHON to a PyPy checkout and \$PYTHON2 to a Python 2.7"

refuse() {
  printf 'jitcode: error: %s\nnote: %s\n' "$1" "$2" >&2
  exit 2
}

# step TITLE FUNCTION
step() {
  echo "jitcode: setting up RPython, once: $1"
  "$2" >>"$log" 2>&1 || refuse "$1 failed; see $log" "it needs $packages; or $instead"
}

apt_get() {
  apt-get -q -o Dir::Etc::sourcelist=/dev/null -o Dir::Etc::sourceparts="$work/sources" \
    -o Dir::State::lists="$work/lists" -o Dir::Cache="$work/apt" "$@"
}

download() (
  mkdir -p "$work/sources" "$work/lists/partial" "$work/apt" && cd "$work" || exit
  eval "$(apt-config shell list Dir::Etc::sourcelist/f parts Dir::Etc::sourceparts/d)"
  for file in "${list:-}" "${parts:-}"*.list "${parts:-}"*.sources; do
    [ -f "$file" ] || continue
    sed -E 's/^([[:space:]]*)deb([[:space:]])/\1deb-src\2/; s/^Types:.*/Types: deb-src/' \
      "$file" >"sources/$(basename "$file")"
  done
  # A third party's repository may have no sources, which does no harm.
  apt_get update || true
  apt_get source --download-only pypy3
)

# The interpreter runs from where it was built, wherever that folder is moved.
make_cpython() (
  mkdir "$work/cpython" && cd "$work/cpython" &&
    tar -xf ../pypy3_*.orig-cpython27.tar.* --strip-components=1 &&
    env -u CC -u CXX -u CFLAGS -u LDFLAGS ./configure --enable-unicode=ucs4 --with-system-ffi \
      OPT='-std=gnu11 -O1 -fwrapv -DNDEBUG -w' &&
    env -u CC -u CFLAGS -u LDFLAGS -u MAKEFLAGS -u PYTHONPATH make -j "$(nproc)" &&
    ./python -E -c 'import ctypes, zlib' &&
    ./python -E -m compileall -q -l Lib Lib/json Lib/ctypes Lib/encodings &&
    mv "$work/cpython" "$cache/cpython"
)

make_pypy() (
  mkdir "$work/pypy" && cd "$work/pypy" &&
    tar -xf ../pypy3_*.orig.tar.* --strip-components=1 --wildcards --no-wildcards-match-slash \
      '*/LICENSE' '*/rpython' '*/py' '*/_pytest' '*/pytest.*' '*/dotviewer' || exit
  # This only saves time at each start, and a few files are not meant to compile.
  "${PYTHON2:-false}" -E -m compileall -q -d "$cache/pypy" -x /test/ . || true
  mv "$work/pypy" "$cache/pypy"
)

command -v apt-get >/dev/null ||
  refuse "RPython is set up from Debian's pypy3 source package, and there is no apt-get" "$instead"

{ mkdir -p "$1" && [ -w "$1" ]; } ||
  refuse "the cache folder cannot be written" "set \$XDG_CACHE_HOME to a folder that can"
cache=$(readlink -f "$1")
shift
work=$cache/unfinished
log=$cache/set_up.log

exec 9>"$cache/set_up.lock"
flock -n 9 || { echo "jitcode: waiting for another process to set up RPython" && flock 9; }
trap 'rm -rf "$work"' EXIT
rm -rf "$work"

for part; do
  [ -d "$cache/$part" ] && continue
  [ -d "$work" ] || { : >"$log" && step "downloading Debian's pypy3 source package" download; }
  case $part in
    cpython) step "building Python 2.7 (a minute or two)" make_cpython ;;
    pypy) step "unpacking RPython" make_pypy ;;
  esac
done
