"""Tables that only later rules have: Brisca for two or three, and Ludo each for themselves."""

import asyncio

from tapete.v1 import lobby_pb2 as pb
from tapete.v1 import table_pb2
from tapete_audit import audit
from tapete_cli.demo_players import play_as_bot
from tapete_client import verify
from tapete_client.connection import read
from tapete_client.support import client_support
from tapete_runtime.db.schema import oldest_reader
from testkit.harness import eventually, settled, tapete
from tests.lobby.running_lobby import GRANT, error_of, on_sqlite, one_table, reason_of, serving

OLD = pb.ClientSupport()
ALONE = pb.PrivateTable(options={"pairs": 0})


async def offers(player, support):
    listed = await player.call(player.lobby.ListGames, pb.ListGamesRequest(support=support))
    return {
        offer.id: (list(offer.seats), [option.name for option in offer.options], offer.in_pairs)
        for offer in listed.games
    }


async def watchable(player, support):
    request = pb.ListPublicTablesRequest(support=support)
    return {table.table_id for table in (await player.call(player.lobby.ListPublicTables, request)).tables}


async def spectate(player, table_id, support):
    attach = table_pb2.Attach(table_id=table_id, spectate=True, support=support)
    stream = player.table.Watch(table_pb2.WatchRequest(attach=attach), metadata=player.metadata)
    try:
        return (await read(stream)).update.table
    finally:
        stream.cancel()


@on_sqlite
async def test_an_old_client_is_shown_and_given_only_the_tables_that_it_knows(store):
    async with serving(store) as lobby:
        old, ana, ben, cy, *four = await lobby.guests(8)
        assert (await offers(old, OLD))["ludo"] == ([4], [], True)
        assert (await offers(ana, client_support()))["ludo"] == ([2, 3, 4], ["pairs"], True)
        assert await reason_of(old.queue("brisca", seats=2)) == "seats"
        assert await reason_of(old.queue("ludo", host=ALONE)) == "CLIENT_TOO_OLD"

        code = (await cy.queue("ludo", host=ALONE, support=client_support())).ticket.invitation_code
        assert dict((await ana.invitation(code)).options) == {"pairs": 0}
        error = await error_of(old.call(old.lobby.GetInvitation, pb.GetInvitationRequest(code=code)))
        assert (error.reason, error.metadata) == ("CLIENT_TOO_OLD", {"game": "ludo", "rules_version": "2"})
        assert await reason_of(old.queue("", invitation_code=code)) == "CLIENT_TOO_OLD"

        duel = await lobby.seat([ana, ben], "brisca", seats=2, support=client_support())
        usual = await lobby.seat(four, "brisca", support=client_support())
        assert (await watchable(old, OLD), await watchable(old, client_support())) == ({usual}, {usual, duel})
        assert await reason_of(spectate(old, duel, OLD)) == "CLIENT_TOO_OLD"
        assert (await spectate(old, usual, OLD)).in_pairs
        assert not (await spectate(old, duel, client_support())).in_pairs

        await lobby.void(duel)
        await eventually(lambda: has_no_ticket(ana))
        assert await reason_of(ana.queue("", rematch_table_id=duel)) == "CLIENT_TOO_OLD"


async def has_no_ticket(player):
    return not await player.tickets()


@on_sqlite
async def test_who_names_no_seat_count_gets_four_in_pairs_however_long_the_wait(store):
    async with serving(store, clocks={"short_start": 0.001}) as lobby:
        *players, ana, ben = await lobby.guests(6)
        waiting = [await each.queue("ludo", support=client_support()) for each in players[:3]]
        duel = await lobby.seat([ana, ben], "ludo", seats=2, support=client_support())
        assert set(lobby.seated_at(duel)) == {ana.player_id, ben.player_id}
        table = await one_table([*waiting, players[3].ask("ludo")])
        assert (lobby.plans[table].rules_version, dict(lobby.plans[table].options)) == (1, {})
        assert (await spectate(ana, table, OLD)).options == {}


@on_sqlite
async def test_nobody_has_a_partner_at_a_table_without_pairs(store):
    async with serving(store) as lobby:
        ana, ben = await lobby.guests(2)
        for game, terms in (("brisca", {"seats": 2}), ("ludo", {"seats": 3}), ("ludo", {"host": ALONE})):
            asking = ana.queue(game, partner_id=ben.player_id, support=client_support(), **terms)
            assert await reason_of(asking) == "partner_id"


@on_sqlite
async def test_a_game_whose_public_tables_need_later_rules_is_not_offered_to_an_old_client(store):
    async with serving(store, games={"ludo": {"options": {"pairs": False}}}) as lobby:
        ana = await lobby.guest()
        assert "ludo" not in await offers(ana, OLD)
        assert (await offers(ana, client_support()))["ludo"] == ([2, 3, 4], ["pairs"], False)
        assert await reason_of(ana.queue("ludo")) == "CLIENT_TOO_OLD"


@on_sqlite
async def test_they_stay_off_until_the_upgrade_is_finished(store):
    async with serving(store) as lobby:
        ana, ben = await lobby.guests(2)
        async with lobby.runtime.db.write() as connection:
            await connection.run(oldest_reader.update().values(revision=1))
        lobby.runtime.upgrade.finished_at = None
        assert await offers(ana, client_support()) == await offers(ana, OLD)
        assert await reason_of(ana.queue("brisca", seats=3, support=client_support())) == "UPGRADE_UNFINISHED"
        assert (
            await reason_of(ana.queue("ludo", host=ALONE, support=client_support())) == "UPGRADE_UNFINISHED"
        )
        table = await ben.ask("ludo", host=pb.PrivateTable(bot_seats=3), support=client_support()).table()
        assert (lobby.plans[table].rules_version, dict(lobby.plans[table].options)) == (1, {})


async def test_each_is_played_for_coins_verified_counted_and_audited(store, tmp_path):
    """A pot of 100 a seat, less a rake of 5%, goes to one seat, or is split in a tie."""

    async def hosted(host, *guests):
        code = asyncio.get_running_loop().create_future()

        async def accept(guest):
            return await guest.accept(await code, 100)

        hosting = host.host("ludo", 100, options={"pairs": False}, on_code=code.set_result)
        return await asyncio.gather(hosting, *map(accept, guests))

    async def check(game, seats):
        players = await system.guests(seats)
        joins = (player.join(game, 100, seats=seats) for player in players)
        tables = await (hosted(*players) if seats == 4 else asyncio.gather(*joins))
        await asyncio.gather(*map(play_as_bot, tables))
        info, ending = tables[0].info, tables[0].ending
        assert (info.rules_version, info.in_pairs, len(info.seats)) == (2, False, seats)
        best = [seat for seat in range(seats) if ending.scores[seat] == max(ending.scores)]
        assert list(ending.winners) == best
        prizes = [95 * seats // len(best) * (table.seat in best) for table in tables]
        assert await settled(players) == [GRANT - 100 + prize for prize in prizes]
        await verify(players[0], tables[0])
        (counted,) = await eventually(players[0].statistics)
        assert (counted.game, counted.played, counted.won) == (game, 1, tables[0].seat in best)

    async with tapete(store) as system:
        for game, seats in (("brisca", 2), ("brisca", 3), ("ludo", 2), ("ludo", 4)):
            await check(game, seats)
        assert audit(await system.export(tmp_path / "export")).findings == []
