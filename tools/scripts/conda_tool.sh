#!/usr/bin/env bash
# Installs programs that Debian lacks from conda-forge into a cache, once, and prints the folder that holds them:
#   PATH="$(tools/scripts/conda_tool.sh grpcurl):$PATH"
set -euo pipefail
(($#)) || { echo "Usage: $0 PACKAGE..." >&2; exit 2; }

cache=${XDG_CACHE_HOME:-$HOME/.cache}/tapete/conda
# One folder for each set of packages, so that sets never have to agree on their dependencies' versions.
prefix=$cache/$(printf '%s\n' "$@" | sort | paste -sd+ | tr -c 'A-Za-z0-9.+\n-' _)
mkdir -p "$cache"
if command -v flock >/dev/null; then
  exec 9>"$prefix.lock"
  flock 9
fi
if [ ! -e "$prefix/.installed" ]; then
  command -v micromamba >/dev/null || { echo "Install micromamba, or put these on PATH yourself: $*." >&2; exit 1; }
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  touch "$prefix/.installed"
fi
echo "$prefix/bin"
