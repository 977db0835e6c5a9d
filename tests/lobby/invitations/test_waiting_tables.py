import asyncio
from contextlib import aclosing

from tapete.v1 import invitations_pb2
from tapete.v1 import lobby_pb2 as pb
from tapete_client.support import client_support
from tapete_lobby.invitations import keeper
from tapete_lobby.invitations.own_places import own_data
from tapete_lobby.storage import schema
from tapete_runtime.db.schema import oldest_reader
from tapete_terminal.private_wait import PrivateWait
from testkit.harness import eventually
from tests.lobby.running_lobby import GRANT, becomes, error_of, on_sqlite, one_table, reason_of, serving

WAITS = pb.PrivateTable(wait_for_start=True)


async def hosting(player, game="brisca", terms=WAITS, **fields):
    """The ticket's stream, and the code."""
    stream = await player.queue(game, host=terms, support=client_support(), **fields)
    return stream, stream.ticket.invitation_code


def coming(player, code, **fields):
    return player.queue("", invitation_code=code, **{"support": client_support(), **fields})


async def who_is_here(player):
    (table,) = await player.private_tables.all()
    return [(each.player_id, each.here) for each in table.players]


async def why_not(call):
    error = await error_of(call)
    assert error.reason == "CANNOT_START"
    return error.metadata["why"]


async def told(player, kind):
    return [each for each in await player.notifications.all() if each.HasField(kind)]


async def test_a_table_outlives_its_tickets_by_fifteen_minutes_and_holds_no_coins(
    store, server_clock, monkeypatch
):
    monkeypatch.setattr(keeper, "SWEEP_S", 0.2)
    async with serving(store, clocks={"ticket": 20}) as lobby:
        ana, ben, cy = await lobby.guests(3)
        server_clock.stop()
        first, code = await hosting(ana, "chinchon", stake=100, seats=2)
        await ana.private_tables.choose_seat(code, 1)
        second = await coming(ben, code, stake=100)

        async def both_go_away(*streams):
            for stream in streams:
                stream.stream.cancel()

            async def have_expired():
                # The lobby's alarm sleeps in real time, but any change at the table expires what is due.
                await ana.private_tables.allow_short_start(code, 2)
                await ana.private_tables.allow_short_start(code, 0)
                return not any(here for _, here in await who_is_here(ana))

            await server_clock.advance_until(have_expired, 30)

        await both_go_away(first, second)
        await becomes(ana.coins, (GRANT, 0))
        await becomes(ben.coins, (GRANT, 0))
        server_clock.advance(14 * 60)
        assert (await cy.invitation(code)).waits_for_start
        assert await reason_of(coming(cy, code, stake=100)) == "TABLE_FULL"
        again = await coming(ben, code, stake=100), await coming(ana, code, stake=100)
        (table,) = await ana.private_tables.all()
        assert (table.host_id, table.players[0].seat, table.expires_ms) == (ana.player_id, 1, 0)

        await both_go_away(*again)
        server_clock.advance(15 * 60)
        assert await reason_of(coming(ana, code, stake=100)) == "UNKNOWN_INVITATION"
        assert not await ana.private_tables.all()
        await becomes(lambda: lobby.rows(schema.invitations), [])
        assert not await lobby.rows(schema.places)


async def test_the_host_removes_a_guest_and_starts_short_only_on_terms_that_all_know(lobby):
    ana, ben, old, pest, stranger = await lobby.guests(5)
    first, code = await hosting(ana, stake=100)
    second, third = await coming(ben, code, stake=100), await coming(old, code, stake=100, support=None)
    fourth = await coming(pest, code, stake=100)
    host = ana.private_tables
    assert await reason_of(stranger.private_tables.start(code)) == "UNKNOWN_INVITATION"
    assert await reason_of(pest.private_tables.remove(code, ben.player_id)) == "NOT_HOST"
    await pest.private_tables.choose_seat(code, 0)
    assert await reason_of(host.choose_seat(code, 0)) == "SEAT_TAKEN"
    assert await reason_of(host.choose_seat(code, 4)) == "seat"

    async with aclosing(pest.private_tables.watch(code.lower())) as seen:
        assert [each.here for each in (await anext(seen)).players] == [True] * 4
        for _ in range(2):
            await host.remove(code, pest.player_id)
        assert [table.state async for table in seen] == [invitations_pb2.WAITING_STATE_CLOSED]
    assert (await fourth.last()).cancel_reason == "REMOVED"
    await becomes(pest.coins, (GRANT, 0))
    assert await reason_of(coming(pest, code, stake=100)) == "REMOVED_FROM_TABLE"

    await host.choose_seat(code, 0)
    assert await why_not(host.start(code)) == "players"
    assert await reason_of(host.start(code, bots=True)) == "fill_with_bots"
    assert await reason_of(host.start(code, seats=1)) == "seats"
    assert await why_not(host.start(code, seats=3)) == "old_client"
    await old.cancel(third.ticket.id)
    await ben.private_tables.allow_short_start(code, 3)
    assert await why_not(host.start(code, seats=2)) == "not_agreed"
    await ben.private_tables.allow_short_start(code, 2)
    for _ in range(2):
        await host.start(code, seats=2)
    table = await one_table([first, second])
    assert (lobby.seated_at(table), lobby.plans[table].stake) == ([ana.player_id, ben.player_id], 100)

    await lobby.void(table)
    back = [
        await coming(ben, code, stake=100, requeue_table_id=table),
        await ana.queue(stake=100, host=WAITS, requeue_table_id=table, support=client_support()),
    ]
    assert lobby.seated_at(await one_table(back)) == [ana.player_id, ben.player_id]


@on_sqlite
async def test_a_table_that_was_started_short_stakes_nobody_who_saw_it_larger(lobby):
    ana, ally, invited = await lobby.guests(3)
    first, code = await hosting(ana, "chinchon", stake=100, seats=4)
    assert (await invited.invitation(code)).seats == 4
    second = await coming(ally, code, stake=100)
    await ally.private_tables.allow_short_start(code, 2)
    await ana.private_tables.start(code, seats=2)
    table = await one_table([first, second])
    await lobby.void(table)
    await hosting(ana, "chinchon", stake=100, requeue_table_id=table)
    await ally.private_tables.leave(code)
    assert await reason_of(coming(invited, code, stake=100)) == "UNKNOWN_INVITATION"
    assert await invited.coins() == (GRANT, 0)


@on_sqlite
async def test_blocks_deletion_closing_and_the_limit_on_places(lobby):
    ana, ben, cy, di = await lobby.guests(4)
    first, code = await hosting(ana, stake=100)
    await ana.cancel(first.ticket.id)
    assert await why_not(ana.private_tables.start(code)) == "host_away"
    second, third = await coming(ben, code, stake=100), await coming(cy, code, stake=100)
    await ana.block(ben.player_id)
    assert (await second.last()).cancel_reason == "BLOCKED"
    assert (await ben.ask("", invitation_code=code, stake=100).last()).cancel_reason == "BLOCKED"
    assert await who_is_here(ana) == [(ana.player_id, False), (cy.player_id, True)]
    for _ in range(2):
        await ana.private_tables.close(code)
    assert (await third.last()).cancel_reason == "TABLE_CLOSED"
    await becomes(cy.coins, (GRANT, 0))
    assert await reason_of(coming(di, code, stake=100)) == "UNKNOWN_INVITATION"

    codes = []
    for _ in range(6):
        stream, code = await hosting(di, "memory", seats=2)
        await di.cancel(stream.ticket.id)
        codes.append(code)
    assert {table.code for table in await di.private_tables.all()} == set(codes[1:])
    assert await reason_of(ben.invitation(codes[0])) == "UNKNOWN_INVITATION"
    for _ in range(2):
        await di.private_tables.leave(codes[1])
    async with lobby.runtime.db.read() as connection:
        kept = (await own_data(connection, di.player_id))["private_tables"]
    assert {(each["code"], each["is_host"]) for each in kept} == {(code, True) for code in codes[2:]}

    waiting = await coming(ben, code)
    await di.delete_account()
    assert di.player_id not in str([await lobby.rows(schema.invitations), await lobby.rows(schema.places)])
    assert await one_table([waiting, await coming(cy, code)])


@on_sqlite
async def test_only_friends_are_invited_and_not_again_and_again(lobby):
    ana, ben, cy = await lobby.guests(3)
    await ana.friends.request(await ben.friends.code())
    await ben.friends.accept(ana.player_id)
    codes = []
    for _ in range(6):
        stream, code = await hosting(ana)
        await ana.cancel(stream.ticket.id)
        codes.append(code)
        for _ in range(2 if len(codes) <= 5 else 0):
            await ana.private_tables.invite(code, ben.player_id)
    error = await error_of(ana.private_tables.invite(code, ben.player_id))
    assert error.metadata == {"limit": "invitations_to_a_friend_per_hour", "value": "5"}
    invited = await told(ben, "invited_to_table")
    assert [each.invited_to_table.invitation_code for each in reversed(invited)] == codes[:5]
    assert await reason_of(ana.private_tables.invite(code, cy.player_id)) == "NOT_FRIENDS"
    await ben.block(ana.player_id)
    assert not await told(ben, "invited_to_table")
    assert await reason_of(ana.private_tables.invite(code, ben.player_id)) == "NOT_FRIENDS"


@on_sqlite
async def test_a_rematch_is_offered_once_and_never_across_a_block(lobby):
    ana, ben, cy = players = await lobby.guests(3)
    table = await lobby.seat(players, "chinchon", seats=3, stake=100)
    await lobby.void(table)
    await cy.block(ana.player_id)
    for player in (ana, ana, ben):
        await player.cancel((await player.queue("", stake=100, rematch_table_id=table)).ticket.id)
    (offer,) = await told(ben, "rematch_offered")
    assert (offer.from_player_id, offer.rematch_offered.table_id) == (ana.player_id, table)
    assert (await told(ana, "rematch_offered"), await told(cy, "rematch_offered")) == ([], [])


@on_sqlite
async def test_the_terminal_shows_the_code_and_comes_back_to_its_table(lobby):
    ana, ben = await lobby.system.guests(2)
    codes = []
    for is_last in (False, True):
        said = []
        waiting = asyncio.create_task(PrivateWait(ana, "memory", 0, said.append).seat("", 2, 0))
        await eventually(lambda said=said: said and said[-1].endswith("Players here: 1 of 2."))
        codes.append(said[-1].removeprefix("The table's code is ")[:6])
        if not is_last:
            waiting.cancel()
            await asyncio.wait([waiting])
    table = await PrivateWait(ben, "memory", 0, said.append).seat(codes[0], 0, 0)
    assert (codes[1], (await waiting).id) == (codes[0], table.id)


@on_sqlite
async def test_until_the_upgrade_is_finished_a_table_is_only_its_tickets(lobby):
    (ana,) = await lobby.guests(1)
    async with lobby.runtime.db.write() as connection:
        await connection.run(oldest_reader.update().values(revision=1))
    lobby.runtime.upgrade.finished_at = None
    assert await reason_of(hosting(ana)) == "UPGRADE_UNFINISHED"
    stream, code = await hosting(ana, terms=pb.PrivateTable())
    assert (await ana.invitation(code)).player_ids == [ana.player_id]
    await ana.cancel(stream.ticket.id)
    assert await reason_of(ana.invitation(code)) == "UNKNOWN_INVITATION"
