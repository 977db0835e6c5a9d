#!/usr/bin/env bash
# Installs PostgreSQL and NATS from Debian's packages if they are missing, and any other PROGRAM named, from the
# package of the same name, or the one listed below. A library of Go is named by its package.
set -euo pipefail

package_of() { case $1 in ip) echo iproute2 ;; nft) echo nftables ;; *) echo "$1" ;; esac; }
missing=()
for program in nats-server "$@"; do
  case $program in
    golang-*) dpkg -s "$program" &>/dev/null ;;
    *) PATH="$PATH:/usr/sbin" command -v "$program" >/dev/null ;;
  esac || missing+=("$(package_of "$program")")
done
compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || command -v initdb >/dev/null || missing+=(postgresql)
((${#missing[@]})) || exit 0

command -v apt-get >/dev/null || { echo "Install these, and put them on PATH: ${missing[*]}." >&2; exit 1; }
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
