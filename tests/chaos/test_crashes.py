"""SIGKILL straight after each commit between Join and payout, before the service hears that it was made."""

import asyncio
from contextlib import AsyncExitStack

from chaos.checks.final_state import read_final_state
from chaos.deployment.cluster import cluster
from chaos.deployment.steps import STEPS
from tapete.v1.lobby_pb2 import JoinRequest
from tapete_audit import audit
from tapete_runtime.config.settings import SERVICES
from testkit.harness import Clients, played

SETTINGS = {
    "clocks": {"grace": 0.5, "ticket": 60},
    "games": {"bingo60": {"clock_percent": 1, "options": {"jackpot_call": 60}}},
}


async def armed(running):
    """Until the proxy watches for the commits that tasks have just asked it to. It takes its orders in turn."""
    await asyncio.sleep(0)
    await running.network.hide_commit([], "", 0)


async def test_a_match_is_played_and_paid_once_through_a_crash_at_every_step(tmp_path):
    async with cluster(tmp_path, SETTINGS, dict.fromkeys(SERVICES, 1)) as running, AsyncExitStack() as stack:
        system = Clients(running.addresses, running.deployment.tokens, stack)
        players = await system.guests(2, patience=120)

        async def crash_after(step):
            replica = await running.cut_after(STEPS[step], 110, kill=True)
            assert replica, f"No {step} was committed."
            await replica.ended()
            await replica.start()

        crashes = [asyncio.create_task(crash_after(step)) for step in STEPS]
        await armed(running)
        tables, *_ = await asyncio.gather(played(players, "bingo60", 100), *crashes)
        final = await read_final_state(running, system.operator(), [each.player_id for each in players], 30)
        report = audit(await system.export(tmp_path / "export"))
        assert running.complaints() == []

    # The pot of 200 pays 5% to the house and 2% to the pool, which started at 20 stakes.
    ending = tables[0].ending
    jackpot = 2004 // len(ending.jackpot_seats)
    assert 186 - 6 < sum(ending.paid) <= 186  # each of three prizes is rounded down, and so is a tie's share
    for player, table in zip(players, tables, strict=True):
        won = ending.paid[table.seat] + jackpot * (table.seat in ending.jackpot_seats)
        balance = final.balances[player.player_id]
        assert (balance.available, balance.held) == (10_000 - 100 + won, 0)
    assert (final.stuck_matches, final.stuck_events, report.findings) == ([], [], [])
    assert report.jackpots_paid == 1


async def test_players_who_never_come_back_after_a_crash_are_refunded(tmp_path):
    settings = {"clocks": {"grace": 0.5, "ticket": 1, "ready": 1}}
    async with cluster(tmp_path, settings, dict.fromkeys(SERVICES, 1)) as running, AsyncExitStack() as stack:
        system = Clients(running.addresses, running.deployment.tokens, stack)
        ids = []
        for step, count in ("hold", 1), ("opening", 2):
            players = await system.guests(count)
            ids += [player.player_id for player in players]
            crash = asyncio.create_task(running.cut_after(STEPS[step], 60, kill=True))
            await armed(running)
            request = JoinRequest(game="domino-express", stake=100, seats=2)
            streams = [player.lobby.Join(request, metadata=player.metadata) for player in players]
            replica = await crash
            for stream in streams:
                stream.cancel()
            await replica.ended()
            await replica.start()
        final = await read_final_state(running, system.operator(), ids, 30)
        kinds = [[line.kind async for line in system.operator().statement(player)] for player in ids]

    assert [(each.available, each.held) for each in final.balances.values()] == [(10_000, 0)] * 3
    assert kinds == [["release", "hold", "grant"], *[["settlement", "hold", "grant"]] * 2]
    assert (final.stuck_matches, final.stuck_events) == ([], [])
