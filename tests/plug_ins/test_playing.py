"""Plug-ins at the real services."""

import asyncio
import json
import sys
import urllib.request
from pathlib import Path

import pytest
from structlog.testing import capture_logs

from tapete.v1 import table_pb2
from tapete_audit import audit
from tapete_cli.demo_players import play_as_bot
from tapete_client import MoveRefused, TapeteError, verify, view_of
from tapete_rules.catalogue import BUILT_IN
from tapete_runtime.db.schema import oldest_reader
from testkit.harness import eventually, played, refusal, seated, settled, tapete
from testkit.processes import command
from testkit.release import installed, run
from tests.table.opened_tables import on_turn, open_table, plan, players_of, sit_down, table_service

SIETE = "siete-y-media"
SET_ASIDE = ("FAILED_PRECONDITION", "TABLE_SET_ASIDE")


async def void(system, table):
    operator = system.operator()
    return (
        await operator.call(operator.table.Void, table_pb2.VoidRequest(table_id=table, why="a slip"))
    ).ending


async def stand(tables):
    await (await on_turn(tables)).move("stand")


async def test_the_example_is_played_for_coins_and_only_an_audit_that_has_it_gives_a_verdict(
    install, store, tmp_path
):
    """A pot of 200, less a rake of 10. The commands run in processes that lack the plug-in."""
    async with tapete(store) as system:
        players = await system.guests(2)
        tables = await played(players, SIETE, 100)
        assert sorted(await settled(players)) in ([9_900, 10_090], [9_995, 9_995])
        assert (await verify(players[0], tables[0])).used_own_seed
        *_, last = [response async for response in players[0].replay(tables[0].id)]
        assert view_of(last.update) == tables[0].view
        export = await system.export(tmp_path / "export")
    report = audit([export])
    assert (report.matches, report.findings) == (1, [])
    for words in (["audit", export], ["replay", export, tables[0].id]):
        lacking = command(*words)
        assert lacking.returncode == 2
        assert f"no game called '{SIETE}'" in lacking.stderr


async def test_a_client_that_lacks_it_plays_it_and_one_of_0_1_0_is_kept_from_it(install, sqlite_store):
    install("room")
    here = Path(__file__).parent
    async with tapete(sqlite_store, clocks={"bot_delay": 0}) as system:
        lacking = json.loads(
            await asyncio.to_thread(run, sys.executable, "-I", here / "lacking_player.py", system.address)
        )
        assert lacking == {"events": True, "deal": 5, "bare": "Any", "verdict": "unknown_game", "drawn": True}

        players = await system.guests(2)
        table, _ = await seated(players, SIETE)
        assert [each.table_id async for each in players[0].public_tables()] == [table.id]
        assert "room" in {room.game for room in await players[0].rooms()}
        script = installed().script(here / "old_player.py")
        old = json.loads(await asyncio.to_thread(run, *script, system.address, table.id))
    assert old.pop("games") == list(BUILT_IN)
    assert old == {
        "tables": [],
        "rooms": ["bingo60", "bingo75", "bingo90"],
        "refusals": ["CLIENT_TOO_OLD"] * 2,
    }


async def test_connects_json_spells_out_the_view(install, sqlite_store):
    async with tapete(sqlite_store) as system:
        table, _ = await seated(await system.guests(2), SIETE)
        request = urllib.request.Request(
            f"http://127.0.0.1:{system.server.web_port}/tapete.v1.TableService/InspectTable",
            json.dumps({"tableId": table.id}).encode(),
            {"content-type": "application/json", "authorization": f"Bearer {system.operator().token}"},
        )
        answer = await asyncio.to_thread(lambda: json.load(urllib.request.urlopen(request)))
        shown = await asyncio.to_thread(
            command,
            "admin",
            "table",
            table.id,
            "--json",
            settings={"address": system.address, "token": system.operator().token},
        )
    view = answer["update"]["view"]["plugIn"]
    assert (view["@type"], view["scores"]) == ("type.googleapis.com/siete_y_media.SieteView", [0, 0])
    assert json.loads(shown.stdout)["update"]["view"]["plug_in"]["scores"] == [0, 0]


async def test_a_match_whose_game_fails_is_set_aside_and_refunded_and_the_others_play_on(
    install, store, tmp_path
):
    faulty = {"raises": 0, "late": 0, "blind": 0, "stuck": 0, "overpays": 1}
    install(*faulty, games={"gone": "no_such_module:GAME"})
    async with tapete(store) as system:
        players, neighbours = await system.guests(2), await seated(await system.guests(2), "cinquillo", 100)
        for game, sound_moves in faulty.items():
            tables = await seated(players, game, 100)
            for _ in range(sound_moves):
                await stand(tables)
            with capture_logs() as logged:
                assert await refusal(stand(tables)) == SET_ASIDE
            assert [line["game"] for line in logged if line["event"] == "a match is set aside"] == [game]
            assert list((await void(system, tables[0].id)).paid) == [100, 100]
            assert await settled(players) == [10_000, 10_000]
        await asyncio.gather(*map(play_as_bot, neighbours))
        export = await system.export(tmp_path / "export")
    assert audit([export]).findings == []


@pytest.mark.parametrize(("game", "problem"), [("stalls", "1,000 default moves"), ("endless", "10 turns")])
async def test_a_turn_or_a_match_that_never_ends_is_set_aside(
    install, sqlite_store, monkeypatch, game, problem
):
    install(game)
    monkeypatch.setattr("tapete_rules.core.match.MOST_TURNS", 10)
    async with table_service(sqlite_store) as system:
        planned = plan(game, 2, stake=100, clock_percent=1)
        with capture_logs() as logged:
            await sit_down(system, planned)
            (line,) = await eventually(
                lambda: [line for line in logged if line["event"] == "a match is set aside"]
            )
        assert line["game"] == game
        assert problem in str(line["exc_info"])
        assert list((await void(system, planned.table_id)).paid) == [100, 100]


async def test_a_game_that_fails_to_word_a_refusal_is_named_once_and_plays_on(install, sqlite_store):
    install("mumbles")
    async with table_service(sqlite_store) as system:
        tables = await sit_down(system, plan("mumbles", 2, stake=100))
        with capture_logs() as logged:
            for _ in range(2):
                with pytest.raises(MoveRefused, match="You cannot hit"):
                    await (await on_turn(tables)).move("hit")
        assert [line["game"] for line in logged if line["log_level"] == "error"] == ["mumbles"]
        await stand(tables)
        await stand(tables)
        assert (await eventually(lambda: tables[0].ending)).winners


async def test_a_match_that_overpays_and_does_not_even_replay_can_still_be_refunded(install, sqlite_store):
    install("fickle")
    async with table_service(sqlite_store) as system:
        tables = await sit_down(system, plan("fickle", 2, stake=100))
        await stand(tables)
        assert await refusal(stand(tables)) == SET_ASIDE
        assert list((await void(system, tables[0].id)).paid) == [100, 100]


async def test_a_table_service_that_lacks_the_game_names_it_and_resumes_the_match_once_it_has_it(
    install, store
):
    install("stuck")
    live, stuck, later = plan(SIETE, 2, stake=100), plan("stuck", 2), plan(SIETE, 2)
    async with table_service(store) as system:
        await sit_down(system, live)
        assert await refusal(stand(await sit_down(system, stuck))) == SET_ASIDE
    install("stuck", example=False)
    async with table_service(store, log_level="error") as system:
        for planned in (live, stuck):
            assert await refusal(players_of(system, planned)[0].resume(planned.table_id)) == SET_ASIDE
        with capture_logs() as logged:
            assert await open_table(system, later) == table_pb2.OPEN_STATE_ABORTED
        assert f"no game called '{SIETE}'" in logged[0]["problem"]
    install()
    async with table_service(store) as system:
        tables = [await player.resume(live.table_id) for player in players_of(system, live)]
        await asyncio.gather(*map(play_as_bot, tables))
        assert sum(tables[0].ending.paid) == 200


async def test_a_lobby_that_has_lost_the_game_names_it_and_still_rebuilds_its_boards(install, sqlite_store):
    async with tapete(sqlite_store) as system:
        players = await system.guests(2)
        await played(players, SIETE)
        await played(players, "cinquillo")
        await eventually(lambda: players[0].statistics())
    install(example=False)
    async with tapete(sqlite_store) as system:
        player = await system.guest()
        with pytest.raises(TapeteError, match=f"no game called {SIETE}"):
            await player.join(SIETE)
        await system.operator().rebuild_leaderboards("a test")

        async def is_rebuilt():
            board = (await player.leaderboard("cinquillo")).leaderboard
            return board.standings and not board.rebuilding

        await eventually(is_rebuilt)


async def test_the_house_banks_a_plug_in_only_if_the_operator_says_so(install, sqlite_store):
    install("banked")
    async with tapete(sqlite_store) as system:
        player = await system.guest()
        assert await refusal(player.join("banked", 100)) == ("FAILED_PRECONDITION", "STAKE_NOT_OFFERED")
        assert await refusal(player.host("banked", 100)) == ("FAILED_PRECONDITION", "STAKE_NOT_OFFERED")
    async with tapete(sqlite_store, games={"banked": {"banked": True}}) as system:
        players = await system.guests(2)
        await played(players, "banked", 100)
        assert await settled(players) == [10_050, 10_050]


async def test_no_plug_in_is_offered_until_the_upgrade_is_finished(install, sqlite_store):
    async with tapete(sqlite_store) as system:
        player = await system.guest()
        assert SIETE in {offer.id for offer in await player.games()}
        async with system.server.runtimes["lobby"].db.write() as connection:
            await connection.run(oldest_reader.update().values(revision=1))
        assert SIETE not in {offer.id for offer in await player.games()}
        assert await refusal(player.join(SIETE)) == ("FAILED_PRECONDITION", "UPGRADE_UNFINISHED")
