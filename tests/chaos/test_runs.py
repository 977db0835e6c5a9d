"""The commands, run briefly."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from testkit.servers import NotInstalled


def run(tmp_path, *arguments):
    report = tmp_path / "report.json"
    command = [sys.executable, "-m", *arguments, "--report", report]
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[2], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            _, said = process.communicate(timeout=450)
        finally:
            process.terminate()  # which lets it stop its own servers
    if "not installed" in said or "does not allow" in said:
        raise NotInstalled(said)
    assert report.exists(), said
    return process.returncode, json.loads(report.read_text()), said


def test_a_short_run_loses_nothing(tmp_path):
    status, figures, said = run(tmp_path, "chaos", "--faults", "13", "--clients", "40")
    assert status == 0, said
    assert [figures[name] for name in ("lost_moves", "coin_drift", "stuck_matches", "findings")] == [0] * 4
    assert (figures["wrong_entries"], figures["stuck_tournaments"]) == (0, 0)
    assert (
        min(figures[name] for name in ("knockouts", "arenas", "cancellations", "withdrawals", "top_ups")) > 0
    )
    assert [figures[name] for name in ("forks", "missing_leaves", "unwitnessed_leaves")] == [0] * 3
    assert min(figures[name] for name in ("witness_kills", "checkpoints_served")) > 0
    assert (figures["seed"], figures["faults"]) == (1, 13)
    assert min(figures["friend_changes"], figures["webhook_posts"]) > 0
    assert min(figures["confirmed_moves"], figures["jackpots_paid"], figures["exports"] - 1) > 0
    assert 0 < figures["confirmed_moves_by_socket"] < figures["confirmed_moves"]


def test_pests_take_no_move_or_coin(tmp_path):
    sizes = ("--faults", "1", "--clients", "20", "--windows", "0")
    status, figures, said = run(tmp_path, "chaos", "--pests", *sizes)
    assert status == 0, said
    assert min(figures["confirmed_moves"], figures["pests_flood_calls"], figures["pests_stay_silent"]) > 0
    assert figures["pests_waste_sockets"] > 0


@pytest.mark.parametrize(
    ("sabotage", "figure"),
    [
        ("confirm-early", "lost_moves"),
        ("stale-owner", "lost_moves"),
        ("settle-twice", "coin_drift"),
        ("refund-twice", "wrong_entries"),
    ],
)
def test_a_sabotaged_service_is_caught(tmp_path, sabotage, figure):
    faults = "3" if sabotage == "stale-owner" else "1"  # one freeze does not always bring it out
    status, figures, said = run(tmp_path, "chaos", "--sabotage", sabotage, "--faults", faults)
    assert status == 1
    assert figures[figure] > 0, said


@pytest.mark.parametrize(
    ("sabotage", "problem"),
    [
        pytest.param("assume-commit", "and its log has ('move'", marks=pytest.mark.slow_chaos),
        pytest.param("endless-lease", "did not resume in time", marks=pytest.mark.slow_chaos),
        pytest.param("async-standby", "and its log has ('move'", marks=pytest.mark.slow_chaos),
        pytest.param("one-copy", "No event was delivered", marks=pytest.mark.slow_chaos),
    ],
)
def test_a_sabotage_across_hosts_is_caught(tmp_path, sabotage, problem):
    status, _, said = run(tmp_path, "chaos", "--sabotage", sabotage, "--clients", "40")
    assert status == 1
    assert problem in (tmp_path / "report.run" / "problems.txt").read_text(), said
