#!/usr/bin/env bash
# Installs each distribution with the lowest versions of its dependencies that it allows, and runs it.
# `tapete` plays the demo, and `tapete-sdk` audits the demo's export. Run it with `make floors`.
set -euo pipefail
cd "$(dirname "$0")/../.."
export SKIP_PAGES=1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Also imports every module, since the demo uses neither PostgreSQL, NATS nor the terminal client.
install_lowest() {
  .venv/bin/uv venv --quiet --python .venv/bin/python "$work/$1"
  .venv/bin/uv pip install --quiet --python "$work/$1" --resolution lowest-direct --requirements "$2/pyproject.toml" "$2"
  "$work/$1/bin/python" -I tools/scripts/import_all.py "$1"
}

install_lowest tapete .
"$work/tapete/bin/tapete" demo --export "$work/export"
# The demo has no required option, and some pairs of Typer and Click ignore a missing one.
refusal=$("$work/tapete/bin/tapete" admin restored --data "$work/data" 2>&1 || true)
[[ $refusal == *"Missing option '--why'"* ]] || { echo "A missing --why was not refused: $refusal"; exit 1; }

install_lowest tapete-sdk ./libs
"$work/tapete-sdk/bin/tapete-audit" "$work/export" --html "$work/report.html" --csv "$work/csv" | tail -n 1
