#!/bin/sh
# Runs Python 2 with RPython and jitcode_bridge on its path: python.sh -m jitcode_bridge
# $RPYTHON and $PYTHON2 are used when set; what is not set is set up once, in the cache folder.
set -eu

bridge=$(dirname "$(readlink -f "$0")")
home() { echo "${HOME:-$(getent passwd "$(id -u)" | cut -d: -f6)}"; }
JITCODE_CACHE=${JITCODE_CACHE:-${XDG_CACHE_HOME:-$(home)/.cache}/jitcode}

refuse() {
  printf 'jitcode: error: %s\nnote: %s\n' "$1" "$2" >&2
  exit 2
}

missing=
if [ -z "${RPYTHON:-}" ]; then
  RPYTHON=$JITCODE_CACHE/pypy
  [ -d "$RPYTHON" ] || missing=pypy
fi
if [ -z "${PYTHON2:-}" ]; then
  PYTHON2=$JITCODE_CACHE/cpython/python
  [ -x "$PYTHON2" ] || missing="cpython $missing"
fi
if [ -n "$missing" ]; then
  # shellcheck disable=SC2086  # one word for each part
  PYTHON2=$PYTHON2 sh "$bridge/set_up.sh" "$JITCODE_CACHE" $missing </dev/null >&2
fi

# Both a checkout and its rpython folder are accepted.
[ -f "$RPYTHON/jit/codewriter/assembler.py" ] && RPYTHON=$RPYTHON/..
[ -f "$RPYTHON/rpython/jit/codewriter/assembler.py" ] ||
  refuse "\$RPYTHON is not a PyPy checkout" "name the folder that holds rpython/, or unset it"
"$PYTHON2" -E -S -c 'import sys; sys.exit(sys.version_info[:2] != (2, 7))' </dev/null 2>/dev/null ||
  refuse "\$PYTHON2 does not run Python 2.7" "name a CPython or PyPy 2.7, or unset it"

RPYTHON=$(readlink -f "$RPYTHON")
PYTHONPATH=$bridge:$RPYTHON${PYTHONPATH:+:$PYTHONPATH}
export JITCODE_CACHE PYTHONPATH RPYTHON
unset PYTHONHOME PYTHONOPTIMIZE
exec "$PYTHON2" -B "$@"
