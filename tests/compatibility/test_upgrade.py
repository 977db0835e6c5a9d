"""Stores that servers of release 0.1.0 have made and played on, taken over by today's servers."""

import asyncio
import signal
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from tapete.v1.jackpot_pb2 import SetPoolRequest
from tapete_audit import audit
from tapete_cli.demo_players import play_as_bot
from tapete_client import Client, Table, verify
from tapete_log.export_format import PARTS
from testkit.harness import eventually, played, refusal, seated, settled
from testkit.processes import DeployedClients, Deployment, Process, command, environment
from testkit.release import run
from tests.economy.players import GAME, GRANT, STAKE, winners_of
from tests.economy.test_forfeits import won_by_the_empty_seat
from tests.table.opened_tables import make_moves

SETTINGS = {"clocks": {"percent": 1000, "ready": 600}, "money": {"stakes": [0, STAKE]}}
PATIENCE = 300
"""The seats of the live match stay attached through every restart."""


@dataclass
class Past:
    """What 0.1.0 leaves behind. It had one pool and one streak for all seat counts."""

    leaders: list[Client]
    """Each has won one match of two seats, which put 4 coins in the pool, and is suspended."""
    playing: list[Client]
    tables: list[Table]
    export: Path


@asynccontextmanager
async def both_releases(release, folder, store, replicas):
    """Clients, and by service a process of 0.1.0 and one of today's. None is started."""
    deployment = Deployment(folder, store | SETTINGS, replicas)
    old, new = {}, {}
    async with AsyncExitStack() as stack:
        for name, processes in deployment.processes.items():
            arguments, log = ["serve", name] if replicas else ["up"], folder / f"old-{name}.log"
            old[name] = Process(arguments, deployment.settings, log, processes[0].port, [str(release.tapete)])
            new[name] = processes[-1]
            stack.callback(old[name].stop)
        stack.callback(deployment.stop)
        yield DeployedClients(deployment, stack), old, new


async def start(*processes):
    for process in processes:
        process.launch()
    await eventually(lambda: all(process.is_serving() for process in processes), 120)


async def stop(*processes):
    await asyncio.gather(*(asyncio.to_thread(process.stop, signal.SIGTERM) for process in processes))


async def make_a_past(system, folder):
    pair, playing = await system.guests(2), await system.guests(4, patience=PATIENCE)
    leaders = await winners_of(pair, await played(pair, GAME, STAKE))
    for leader in leaders:
        await eventually(leader.streaks)
        await system.operator().suspend_player(leader.player_id, "cheating")
    assert (await system.operator().leaderboard(GAME)).leaderboard.players == len(leaders)
    await make_moves(tables := await seated(playing, "brisca", STAKE), 3)
    return Past(leaders, playing, tables, await system.export(folder / "period-1"))


async def assert_the_past_is_whole(system, past, folder, *, pool):
    operator = system.operator()
    await asyncio.gather(*map(play_as_bot, past.tables))
    await verify(past.playing[0], past.tables[0])
    assert sum(await settled(past.playing)) == 4 * GRANT - 20

    async def pools():
        return {each.seats: each.amount for each in await operator.pools(GAME, all_seats=True)}

    async def leaders_are_unranked():
        shown = (await operator.leaderboard(GAME)).leaderboard
        ranked = {line.player_id for line in shown.standings}
        return not shown.rebuilding and not ranked & {each.player_id for each in past.leaders}

    assert await pools() == {2: 0, 3: 0, 4: pool}
    await eventually(leaders_are_unranked)
    for leader in past.leaders:
        assert [(each.seats, each.wins) for each in await leader.streaks()] == [(4, 1)]
        assert await refusal(leader.claim_daily_grant()) == ("PERMISSION_DENIED", "PLAYER_BARRED")

    await won_by_the_empty_seat(system)
    tables = await played(past.playing, "brisca")
    assert tables[0].info.rules_version == 2

    periods = [
        past.export,
        await system.export(folder / "period-2"),
        await system.export(folder / "period-3"),
    ]
    assert audit(periods, system.tokens.keys.public).findings == []
    await operator.export(folder / "again", period=1)
    for name in (f"{part}.jsonl" for part in PARTS):
        assert (folder / "again" / name).read_bytes() == (past.export / name).read_bytes()


async def test_tapete_up_takes_over_a_data_folder(release, sqlite_store, tmp_path):
    async with both_releases(release, tmp_path, sqlite_store, 0) as (system, old, new):
        await start(old["up"])
        past = await make_a_past(system, tmp_path)
        await stop(old["up"])
        await start(new["up"])
        await assert_the_past_is_whole(system, past, tmp_path, pool=4)


async def test_a_pool_does_not_fall_if_the_ceiling_is_lowered_with_the_upgrade(
    release, sqlite_store, tmp_path
):
    async with both_releases(release, tmp_path, sqlite_store, 0) as (system, old, new):
        await start(old["up"])
        operator = system.operator(patience=PATIENCE)
        feast = SetPoolRequest(game="bingo90", stake=STAKE, start=200_000, why="a feast")
        await operator.call(operator.jackpot.SetPool, feast)
        await stop(old["up"])
        new["up"].settings["jackpots"] = {"ceiling": 1000}
        await start(new["up"])
        (pool,) = await operator.pools("bingo90")
        assert (pool.amount, pool.ceiling) == (200_000, 1000 * STAKE)
        assert audit([await system.export(tmp_path / "export")], system.tokens.keys.public).findings == []


@pytest.mark.timeout(600)
async def test_replicas_play_side_by_side_and_can_go_back_until_the_upgrade_is_finished(
    release, postgres_store, tmp_path
):
    async with both_releases(release, tmp_path, postgres_store, 2) as (system, old, new):
        settings = system.deployment.settings

        def admin(*words):
            return asyncio.to_thread(command, "admin", *words, settings=settings)

        async def play_as_the_old_release_would(game):
            players = await system.guests(2 if game == GAME else 4)
            tables = await played(players, game, STAKE)
            await winners_of(players, tables)
            await verify(players[0], tables[0])
            assert tables[0].info.rules_version in (0, 1)  # a table replica of 0.1.0 does not say

        run(release.tapete, "admin", "migrate", **environment(settings))
        await start(*old.values())
        past = await make_a_past(system, tmp_path)

        assert (await admin("migrate")).returncode == 0
        await start(*new.values())
        for game in (GAME, "brisca", GAME):
            await play_as_the_old_release_would(game)
        await make_moves(past.tables, 2)
        refused = await admin("upgrade", "finish")
        assert refused.returncode == 1
        assert "Replicas of 0.1.0 are still running: wallet, jackpot, table, lobby." in refused.stderr

        await stop(*new.values(), old["table"])
        await start(old["table"])
        await play_as_the_old_release_would(GAME)
        await make_moves(past.tables, 2)

        await stop(*old.values())
        await start(*new.values())
        finished = await admin("upgrade", "finish")
        assert finished.stdout == "The upgrade is finished.\n", finished.stderr
        old["wallet"].launch()
        assert await asyncio.to_thread(old["wallet"].process.wait, 120) != 0
        assert "too new for this version" in old["wallet"].log.read_text()
        await assert_the_past_is_whole(system, past, tmp_path, pool=4 * 4)
