"""The commands, run as a user runs them."""

import json
import re
import shutil
import signal
import urllib.request

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from testkit.processes import Process, command
from testkit.servers import free_port


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The report of a demo of every game, and its export."""
    folder = tmp_path_factory.mktemp("demo") / "export"
    done = command("demo", "--games", "all", "--export", folder, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), folder


def test_the_demo_plays_every_game_pays_a_jackpot_and_audits_clean(demo):
    report, folder = demo
    assert (len(report["games"]), report["matches"], report["jackpots_paid"], report["findings"]) == (
        25,
        25,
        3,
        [],
    )
    audited = command("audit", folder, "--json")
    assert (audited.returncode, json.loads(audited.stdout)["moves"]) == (0, report["moves"])


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("tables.jsonl", r'"data":"play 1o"', '"data":"play 2o"'),
        ("ledger.jsonl", r'"rake":20\b', '"rake":21'),
    ],
)
def test_one_changed_move_or_amount_fails_the_audit_which_says_where(demo, tmp_path, name, before, after):
    copy = shutil.copytree(demo[1], tmp_path / "copy")
    lines = (copy / name).read_text().splitlines()
    place = next(place for place, line in enumerate(lines) if re.search(before, line))
    lines[place] = re.sub(before, after, lines[place])
    (copy / name).write_text("\n".join(lines) + "\n")
    audited = command("audit", copy)
    assert audited.returncode == 1
    assert f"{name}, line {place + 1}:" in audited.stdout


def test_the_demo_plays_a_knockout_of_16_and_audits_it():
    done = command("demo", "--tournament", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["games"], report["findings"]) == (0, ["brisca"], [])
    # Sixteen entries of 100, less the rake of 5%.
    assert (report["matches"], report["tournaments"], report["tournament_prizes"]) == (15, 1, 1520)


def test_games_lists_the_catalogue():
    games = {game["id"]: game for game in json.loads(command("games", "--json").stdout)}
    assert len(games) == 25
    assert (games["cinquillo"]["name"], games["cinquillo"]["seats"]) == ("Cinquillo", [2, 4, 5])
    assert re.search(r"bingo90 .* 2-200", command("games").stdout)


def test_simulate_gives_the_same_matches_for_the_same_seed():
    def simulated(seed):
        report = json.loads(command("simulate", "tute", "--matches", 20, "--seed", seed, "--json").stdout)
        assert report.pop("moves_per_s") > 0
        return report

    assert simulated(1) == simulated(1) != simulated(2)


@pytest.mark.parametrize(
    ("arguments", "settings", "said"),
    [
        ("simulate poker", {}, "There is no game called 'poker'"),
        ("simulate tute --seats 3", {}, "Tute is for 4 seats"),
        ("demo --games brisca,poker", {}, "There is no game called 'poker'"),
        ("demo --tournament --games bingo90", {}, "give one of these games: belote, brisca"),
        ("up", {"money": {"rake": "lots"}}, "money.rake"),
        ("up", {"databse_url": "x"}, "Did you mean database_url"),
        (
            "up",
            {"database_url": f"postgresql://me:secret@127.0.0.1:{free_port()}/x", "port": 0},
            "Cannot use the database",
        ),
        ("serve table", {}, "TAPETE_DATABASE_URL"),
        ("export out", {}, "TAPETE_TOKEN"),
        ("export out", {"token": "x", "address": f"127.0.0.1:{free_port()}"}, "does not answer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_a_sentence_and_never_a_traceback(tmp_path, arguments, settings, said):
    done = command(*arguments.split(), settings=settings, cwd=tmp_path)
    assert done.returncode != 0
    assert said in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert "secret" not in done.stderr


def test_up_serves_health_and_metrics_guards_its_folder_and_is_exported_from(tmp_path):
    data, metrics = tmp_path / "data", free_port()
    server = Process(["up"], {"data": data, "metrics_port": metrics}, tmp_path / "log")
    server.start()
    try:
        with grpc.insecure_channel(server.address) as channel:
            asked = health_pb2.HealthCheckRequest(service="tapete.v1.TableService")
            health = health_pb2_grpc.HealthStub(channel).Check(asked, wait_for_ready=True, timeout=30)
        assert health.status == health_pb2.HealthCheckResponse.SERVING
        assert (
            b"tapete_table_live_tables 0"
            in urllib.request.urlopen(f"http://127.0.0.1:{metrics}/metrics").read()
        )
        assert "Another Tapete is using" in command("up", "--data", data, "--port", 0).stderr
        assert "Cannot listen" in command("up", "--data", tmp_path / "other", "--port", server.port).stderr

        for period in ("one", "two"):
            assert command("export", tmp_path / period, "--data", data).returncode == 0
        assert "holds an export already" in command("export", tmp_path / "one", "--data", data).stderr
        (tmp_path / "key").write_text(command("admin", "keys", "public", "--data", data).stdout)
        assert command("audit", tmp_path / "one", tmp_path / "two", "--key", tmp_path / "key").returncode == 0
        assert server.stop(signal.SIGTERM) == 0
    finally:
        server.stop()
