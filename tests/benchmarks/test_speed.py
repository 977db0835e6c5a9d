"""The benchmark runs, and reports what it should. Its speed is not judged here, and the peers are not installed."""

import json
import os
import subprocess
import sys

import pytest

from testkit.servers import postgres_program


@pytest.fixture
def bench(tmp_path):
    """Runs a tiny benchmark, and gives the one row of a file."""
    postgres_program("initdb")

    def row_of(file, *arguments):
        sizes = ["--runs=1", "--tables=2", "--warmup=0", "--connections=40", f"--out={tmp_path}"]
        subprocess.run([sys.executable, "-m", "benchmarks.speed", *sizes, *arguments], check=True)
        (row,) = json.loads((tmp_path / file).read_text())
        return row

    return row_of


@pytest.mark.parametrize(("transport", "replicas"), [("grpc", 1)])
def test_a_tiny_run_writes_the_peers_fields(bench, transport, replicas):
    row = bench(
        "bench.json", f"--only={transport}", f"--table-replicas={replicas}", "--seconds=3", "--node=node"
    )
    assert (row["peer"], row["store"], row["mode"], row["durable"]) == ("tapete", "postgresql", "fresh", True)
    assert (row["transport"], row["table_replicas"]) == (transport, replicas)
    by_process = row["cpu_us_per_move_by_process"]
    assert set(by_process) == {"lobby", "table", "wallet", "jackpot", "postgresql", "nats"}
    assert min(by_process["table"], by_process["postgresql"], row["driver_cpu_us_per_move"]) > 0
    # A wrong unit would make the servers use next to no CPU, or more than the machine has.
    busy_cores = row["server_cpu_us_per_move"] * row["moves_per_s"] / 1e6
    assert 0.001 < busy_cores < os.cpu_count()
    assert 0 < row["p50_ms"] <= row["p99_ms"]


def test_a_crowd_plays_on_the_socket_and_comes_back_from_a_restart(bench):
    row = bench("bench-crowd.json", "crowd", "--seconds=1")
    assert (row["transport"], row["restart_matches"]) == ("websocket", 10)
    assert 0 < row["p50_ms"] <= row["p99_ms"]
