"""The benchmark runs, and reports what it should. Its speed is not judged here."""

import json
import os
import subprocess
import sys
from pathlib import Path

from testkit.servers import postgres_program


def test_a_tiny_run_writes_the_peers_fields_and_a_crowd_comes_back_from_a_restart(tmp_path):
    postgres_program("initdb")
    sizes = ["--runs=1", "--tables=2", "--warmup=1", "--seconds=3", "--connections=40", f"--out={tmp_path}"]
    command = [sys.executable, "-m", "benchmarks.speed", "moves", "crowd", *sizes]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
    (row,) = json.loads((tmp_path / "bench.json").read_text())
    assert (row["peer"], row["store"], row["mode"], row["durable"]) == ("tapete", "postgresql", "fresh", True)
    by_process = row["cpu_us_per_move_by_process"]
    assert set(by_process) == {"lobby", "table", "wallet", "jackpot", "postgresql", "nats"}
    assert min(by_process["table"], by_process["postgresql"], row["driver_cpu_us_per_move"]) > 0
    # A wrong unit would make the servers use next to no CPU, or more than the machine has.
    busy_cores = row["server_cpu_us_per_move"] * row["moves_per_s"] / 1e6
    assert 0.001 < busy_cores < os.cpu_count()
    assert 0 < row["p50_ms"] <= row["p99_ms"]
    (crowd,) = json.loads((tmp_path / "bench-crowd.json").read_text())
    assert crowd["restart_matches"] == 10
