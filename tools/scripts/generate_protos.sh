#!/usr/bin/env bash
# Writes the Python for protos/ into the folder given: `make protos` gives libs, and CI a scratch folder.
set -euo pipefail
out=$1
export PATH="$PWD/.venv/bin:$PATH"

rm -rf "$out/tapete"
mkdir -p "$out"
mapfile -t protos < <(find protos -name '*.proto' | sort)
mapfile -t services < <(grep -l '^service ' "${protos[@]}")
python -m grpc_tools.protoc -Iprotos --python_out="$out" --mypy_out="quiet:$out" "${protos[@]}"
if ((${#services[@]})); then
  python -m grpc_tools.protoc -Iprotos --grpc_python_out="$out" --mypy_grpc_out="quiet,only_async:$out" "${services[@]}"
fi
find "$out/tapete" -type d -exec touch {}/__init__.py \;
touch "$out/tapete/py.typed"
