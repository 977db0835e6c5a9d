import asyncio

from tapete_cli.demo_players import play_as_bot
from tapete_lobby.storage.schema import tournaments
from tapete_runtime.clock import now_ms
from testkit.harness import seated
from tests.economy.players import GAME
from tests.lobby.running_lobby import GRANT, becomes, one_table, reason_of
from tests.lobby.tournaments import organiser


async def test_matches_finish_and_none_starts(lobby):
    operator, (ana, bea) = lobby.operator, await lobby.guests(2)
    tables = await seated(await lobby.system.guests(2), GAME, 100)
    waiting = await ana.queue("tute", stake=100)
    await operator.pause_game("mus", "a fault")

    assert await operator.set_maintenance(True, "an upgrade") == 1
    assert (await waiting.last()).cancel_reason == "MAINTENANCE"
    await becomes(ana.coins, (GRANT, 0))
    for fields in ({}, {"host": {}}, {"bots": "BOTS_NOW"}):
        assert await reason_of(bea.queue("tute", **fields)) == "MAINTENANCE"
    assert all(each.paused for each in await bea.games())
    status = await operator.status()
    assert (status.maintenance, status.paused_games, status.live_matches, status.waiting_tickets) == (
        True,
        ["mus"],
        1,
        0,
    )

    async def live_matches():
        return (await operator.status()).live_matches

    await asyncio.gather(*map(play_as_bot, tables))
    await becomes(live_matches, 0)
    await operator.set_maintenance(False, "done")
    assert [each.id for each in await bea.games() if each.paused] == ["mus"]
    await bea.queue("tute")


async def test_tournaments_wait_and_nobody_forfeits_meanwhile(server_clock, lobby):
    operator = lobby.operator
    ana, bea = await organiser.entrants(lobby, 2, seats=2)
    await organiser.reaches(ana, organiser.RUNNING)
    (cai, _) = await organiser.entrants(lobby, 2, "later", seats=2, starts_ms=organiser.later())
    await operator.set_maintenance(True, "an upgrade")
    assert await reason_of((await lobby.guest()).tournaments.enter("later")) == "MAINTENANCE"
    seats = [organiser.seat_of(each) for each in (ana, bea)]
    for seat in seats:
        await seat.next()

    async def are_both_held():
        return all(row.due_at > now_ms() + 10**9 for row in await lobby.rows(tournaments))

    await server_clock.advance_until(are_both_held, 60)
    server_clock.advance(600)
    assert (await operator.status()).live_matches == 0
    assert (await cai.tournaments.get("later")).tournament.state == organiser.OPEN

    await operator.set_maintenance(False, "done")
    await one_table(seats)
    await organiser.reaches(cai, organiser.RUNNING, "later")
