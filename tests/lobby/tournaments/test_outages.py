"""Tournaments while services are away, restarted, doubled or restored."""

import asyncio

from tapete.v1 import table_pb2
from tapete_lobby.model.tickets import Reason
from tapete_lobby.tournaments.schema import tournament_steps
from tapete_runtime.clock import now_ms
from testkit.harness import eventually, tapete
from tests.lobby.running_lobby import (
    answer_is_lost,
    lobby_beside,
    never_arrives,
    on_postgresql,
    on_sqlite,
    serving,
)
from tests.lobby.tournaments.organiser import (
    CALLED_OFF,
    FINISHED,
    api_of,
    assert_audits_clean,
    concede,
    create,
    entrants,
    has_gained,
    in_match,
    later,
    reaches,
    seat_of,
    table_of,
    view_when,
)


async def test_nobody_forfeits_for_a_call_that_ran_out_while_the_lobby_was_down(store, server_clock):
    server_clock.stop()
    async with tapete(store, services=["table", "wallet", "jackpot"]) as others:
        async with lobby_beside(store, others) as first:
            first.faults["RecordTournamentRequest"] = never_arrives
            players = await entrants(first, 2, call_seconds=2)
        server_clock.advance(100)
        async with lobby_beside(store, others) as second:
            ana, ben = map(second.same, players)
            await view_when(ana, lambda view: view.own.match.until_ms == now_ms() + 2000)
            await has_gained(ben, -100, entered=100)
            await seat_of(ana).next()
            server_clock.advance(2)
            await has_gained(ana, 100)


@on_sqlite
async def test_the_sdk_asks_again_if_its_ticket_expired_while_it_was_cut_off(lobby):
    ana, ben = await entrants(lobby, 2)
    waiting = asyncio.ensure_future(ana.tournaments.next_table("cup"))
    await eventually(ana.tickets)
    async with api_of(lobby).store.write() as uow:
        await uow.withdraw_player(ana.player_id, Reason.EXPIRED)
    for table in await asyncio.gather(waiting, ben.tournaments.next_table("cup")):
        assert table.id == "tournament_cup_1"
        table.close()


@on_postgresql
async def test_two_replicas_take_turns_at_one_tournament(store, tmp_path):
    async with serving(store) as first, lobby_beside(store, first.system) as second:
        await create(first, most_entrants=4)
        guests = await first.guests(4)
        players = [replica.same(each) for replica, each in zip((first, second) * 2, guests, strict=True)]
        watching = [asyncio.ensure_future(each.tournaments.result("cup")) for each in players[:2]]
        await asyncio.gather(
            *(replica.same(each).tournaments.enter("cup") for each in guests for replica in (first, second))
        )
        semis = [in_match(each, players) for each in (await players[0].tournaments.bracket("cup"))[:2]]
        await asyncio.gather(*(concede(*each) for each in semis))
        await concede(semis[0][1], champion := semis[1][1])
        async with asyncio.timeout(30):
            views = await asyncio.gather(*watching)
        assert [list(each.standings[0].player_ids) for each in views] == [[champion.player_id]] * 2
        await has_gained(champion, 300)
        await assert_audits_clean(first, tmp_path)


@on_sqlite
async def test_it_is_played_while_the_ledger_is_out_of_reach_and_paid_once_afterwards(lobby, tmp_path):
    lobby.faults["RecordTournamentRequest"] = never_arrives
    ana, ben = await entrants(lobby, 2)
    await concede(ana, ben)
    await reaches(ben, FINISHED)
    lobby.faults["RecordTournamentRequest"] = answer_is_lost
    api_of(lobby).tournaments.has_steps.ring()
    await has_gained(ben, 100)
    assert all(each.unsent_at for each in await lobby.rows(tournament_steps))
    lobby.faults = {}
    await api_of(lobby).relay.relay_steps()
    await assert_audits_clean(lobby, tmp_path)
    await has_gained(ben, 100)


@on_sqlite
async def test_a_table_that_could_not_be_opened_is_tried_again_with_the_same_tickets(
    lobby, server_clock, tmp_path
):
    async def first_is_busy(request, call):
        if request.plans[0].table_id == "tournament_cup_1":
            return table_pb2.OpenResponse(states=[table_pb2.OPEN_STATE_BUSY])
        return await call()

    lobby.faults["OpenRequest"] = first_is_busy
    seated = asyncio.ensure_future(table_of(await entrants(lobby, 2)))
    await eventually(lambda: lobby.plans)

    async def is_seated():
        return seated.done()

    await server_clock.advance_until(is_seated, 0.25)
    assert await seated == "tournament_cup_2"
    await assert_audits_clean(lobby, tmp_path)


async def test_a_restore_calls_off_all_that_are_not_over(lobby, tmp_path):
    waiting = await entrants(lobby, 1, "open", starts_ms=later())
    playing = await entrants(lobby, 2, "running")
    await lobby.void(await table_of(playing, "running"))
    loser, winner = await entrants(lobby, 2)
    await concede(loser, winner)
    await reaches(winner, FINISHED)
    await lobby.operator.close_restored_tickets("a restore")
    assert {each.id: each.state async for each in winner.tournaments.all(over=True)} == {
        "open": CALLED_OFF,
        "running": CALLED_OFF,
        "cup": FINISHED,
    }
    for player in (*waiting, *playing):
        await has_gained(player, 0)
    await has_gained(winner, 100)
    await assert_audits_clean(lobby, tmp_path)
