"""Time `tapete audit` on exports of staked Brisca, and take its peak memory: `python -m benchmarks.audit`.

It needs Linux, for /proc. Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from testkit.simulated_deployment import SimulatedDeployment
from testkit.simulated_log import SimulatedLog

TARGET_MOVES_PER_S = 20_000
TARGET_MIB = 300
TARGET_GROWTH = 11
"""For ten times the moves."""
PLAYERS = 5_000


class Run(NamedTuple):
    moves: int
    seconds: float
    cpu_seconds: float
    mib: float


def write_export(folder: Path, moves: int) -> Path:
    deployment, rng = SimulatedDeployment(), random.Random(1)
    players = [rng.randbytes(16).hex() for _ in range(PLAYERS)]
    for _ in range(moves // 40):
        deployment.play("brisca", rng.sample(players, 4)).match = None
    return SimulatedLog().add_period(deployment.export(folder))


def peaks_of(pid: int) -> dict[int, int]:
    """The most KiB that the process and each of its children have had resident."""
    peaks = {}
    with suppress(OSError, IndexError):
        peaks[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                peaks |= peaks_of(int(child))
    return peaks


def run(export: Path, jobs: int) -> Run:
    """The whole command, start-up included. Memory is the sum of its processes' peaks."""
    command = [sys.executable, "-m", "tapete_cli", "audit", str(export), "--json", "--jobs", str(jobs)]
    peaks: dict[int, int] = {}
    with tempfile.TemporaryFile() as output:
        began, before = time.perf_counter(), os.times()
        with subprocess.Popen(command, stdout=output) as process:
            while process.poll() is None:
                peaks |= peaks_of(process.pid)
                time.sleep(0.02)
        seconds, after = time.perf_counter() - began, os.times()
        if process.returncode:
            sys.exit(f"The audit of an honest export ended with {process.returncode}.")
        output.seek(0)
        moves = json.load(output)["moves"]
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Run(moves, seconds, cpu, sum(peaks.values()) / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=1_000_000, help="in the larger export")
    most, cores = parser.parse_args().moves, len(os.sched_getaffinity(0))
    runs = []
    print("| Moves | Processes | Seconds | CPU seconds | Moves a second | Peak MiB |\n" + "| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (write_export(Path(scratch, str(moves)), moves) for moves in (most // 10, most))
        for export, jobs in ((small, 1), (large, 1), (large, cores)):
            runs.append(each := run(export, jobs))
            print(
                f"| {each.moves:,} | {jobs} | {each.seconds:.1f} | {each.cpu_seconds:.1f} "
                f"| {each.moves / each.seconds:,.0f} | {each.mib:.0f} |",
                flush=True,
            )
    tenth, whole, _ = runs
    targets = {
        f"{TARGET_MOVES_PER_S:,} moves a second on one core": whole.moves / whole.seconds
        >= TARGET_MOVES_PER_S,
        "time in proportion to the moves": whole.seconds <= TARGET_GROWTH * tenth.seconds,
        f"{TARGET_MIB} MiB": whole.mib <= TARGET_MIB,
    }
    if missed := [target for target, is_met in targets.items() if not is_met]:
        sys.exit(f"Missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
