"""What a player who waits is shown, and whom they end up with."""

from tapete.v1 import lobby_pb2 as pb
from tapete_client.support import client_support
from tests.lobby.running_lobby import GRANT, becomes, on_sqlite, one_table, serving
from tests.lobby.tournaments.organiser import create, seat_of


async def test_queues_show_how_many_wait_at_public_tables(lobby):
    ana, ben, cai, dan, host, entrant = await lobby.guests(6)
    await create(lobby, most_entrants=2)
    await entrant.tournaments.enter("cup")
    await seat_of(entrant).next()
    await host.queue("hearts", host={}, support=client_support())
    for player in (ana, ben):
        await player.queue("hearts", stake=100)
    await cai.queue("hearts")
    await dan.queue("domino", seats=3)

    async def shown():
        listed = await ana.call(ana.lobby.ListQueues, pb.ListQueuesRequest())
        return [(each.game, each.stake, each.seats, each.players) for each in listed.queues]

    await becomes(shown, [("domino", 0, 3, 1), ("hearts", 0, 0, 1), ("hearts", 100, 0, 2)])


@on_sqlite
async def test_those_who_asked_for_bots_share_a_table_and_have_their_stakes_back(store, server_clock):
    async with serving(store, {"bots_after": 100}) as lobby:
        *willing, purist = await lobby.guests(3)
        streams = [await each.queue("hearts", stake=100, bots=pb.BOTS_AFTER_WAIT) for each in willing]
        await purist.queue("hearts", stake=100)
        server_clock.advance(100)
        table = await one_table(streams)
        assert sorted(lobby.seated_at(table)) == sorted(["", "", *(each.player_id for each in willing)])
        assert lobby.plans[table].stake == 0
        for player in willing:
            await becomes(player.coins, (GRANT, 0))
        assert await purist.coins() == (GRANT - 100, 100)
