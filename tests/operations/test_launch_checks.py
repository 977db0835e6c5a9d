"""`tapete admin check`, with a server and without, and the warnings at a server's start."""

import asyncio
import json

import pytest
from typer.testing import CliRunner

from tapete.v1.jackpot_pb2 import SetPoolRequest
from tapete.v1.lobby_admin_pb2 import ListLaunchChecksRequest
from tapete_cli.main import app
from tapete_client import tournament_terms
from tapete_runtime.auth.key_file import create_keys
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.schema import oldest_reader
from testkit.harness import tapete
from testkit.processes import Process, command, environment
from testkit.servers import free_port, wait_until

COSTLY = {"games": {"bingo60": {"options": {"jackpot_call": 50}}}}


def check(*flags, **settings):
    return CliRunner().invoke(app, ["admin", "check", *map(str, flags)], env=environment(settings))


def faults(done):
    return {each["code"]: each["sentence"] for each in json.loads(done.stdout) if not each["ok"]}


def test_with_no_server_it_judges_the_settings_here_and_says_so(tmp_path):
    (tmp_path / "tapete.toml").write_text("[games.bingo60.options]\njackpot_call = 50\n")
    done = check("--json", "--config", tmp_path / "tapete.toml", "--data", tmp_path / "data")
    listed = json.loads(done.stdout)
    assert done.exit_code == 1
    assert {tuple(each) for each in listed} == {("code", "ok", "sentence")}
    assert listed[0]["ok"]
    assert "the settings here" in listed[0]["sentence"]
    assert "0.66 of each stake" in faults(done)["house_loses"]
    assert not (tmp_path / "data").exists()


def test_it_exits_with_0_once_every_fault_is_accepted():
    flags = [f"--accept={code}" for code in faults(check("--local", "--json"))]
    done = check("--local", *flags)
    assert done.exit_code == 0
    assert "accepted no_tls: " in done.stdout
    done = check("--local", *flags, **COSTLY)
    assert done.exit_code == 1
    assert "FAULT    house_loses: Bingo 60" in done.stdout
    assert "there is no check tls" in str(check("--local", "--accept", "tls").exception)


def test_a_server_that_was_named_and_does_not_answer_is_a_fault():
    done = check("--json", "--address", f"127.0.0.1:{free_port()}", token="any")
    assert "does not answer" in faults(done)["server_not_asked"]


async def test_a_running_server_is_judged_by_its_own_settings_pools_and_upgrade(store):
    async with tapete(store, **COSTLY) as system:
        operator, token = system.operator(), system.tokens.issue(Role.OPERATOR, "ana", 60)
        raised = SetPoolRequest(game="domino", stake=100, seats=2, start=51, why="A promotion")
        await operator.call(operator.jackpot.SetPool, raised)

        async def found(*flags):
            return faults(
                await asyncio.to_thread(check, "--json", *flags, address=system.address, token=token)
            )

        cup = tournament_terms("knockout", "brisca", most_entrants=2, added=100)
        await operator.tournaments.create("cup", cup, "A promotion")

        assert (await found()).keys() - (await found("--local")).keys() == {
            "house_loses",
            "thrown_streaks_pay",
            "guests_win_added_coins",
        }

        lobby = system.server.runtimes["lobby"]
        async with lobby.db.write() as connection:
            await connection.run(oldest_reader.update().values(revision=1))
        lobby.upgrade.finished_at = None
        assert "upgrade_unfinished" in await found()


async def test_the_call_itself_shows_what_the_gateway_does(embedded):
    async with tapete(embedded, limits={"trusted_proxies": 1}) as system:
        operator = system.operator()

        async def failed(addresses, scheme):
            headers = (("x-forwarded-for", addresses), ("x-forwarded-proto", scheme))
            asking = operator.lobby_admin.ListLaunchChecks
            listed = await operator.call(asking, ListLaunchChecksRequest(), headers=headers)
            return {each.code for each in listed.checks if not each.ok} & {"no_tls", "proxy_not_trusted"}

        assert await failed("192.0.2.1", "https") == set()
        assert await failed("192.0.2.1, 192.0.2.2", "http") == {"no_tls", "proxy_not_trusted"}


@pytest.mark.parametrize("arguments", [["up"], ["serve", "lobby"]], ids=" ".join)
def test_a_server_warns_of_the_worst_as_it_starts(arguments, tmp_path, request):
    settings = request.getfixturevalue("sqlite_store" if arguments == ["up"] else "postgres_store") | COSTLY
    if arguments != ["up"]:
        create_keys(tmp_path / "keys.json")
        settings |= {"keys": tmp_path / "keys.json", "address": f"127.0.0.1:{free_port()}"}
        assert command("admin", "migrate", settings=settings).returncode == 0
    server = Process(arguments, settings, tmp_path / "log")
    try:
        server.start()
        wait_until(lambda: "bingo75" in server.log.read_text(), "the warnings")
    finally:
        server.stop()
    lines = [json.loads(line) for line in server.log.read_text().splitlines() if "launch check" in line]
    assert [(line["level"], line["code"], line["game"]) for line in lines] == [
        ("warning", "house_loses", "bingo60"),
        ("warning", "jackpot_too_rare", "bingo75"),
    ]
