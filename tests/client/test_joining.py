"""From a ticket to a match in play, and the ways out of the queue."""

import asyncio
import hashlib

import pytest

from tapete.v1 import lobby_pb2 as pb
from tapete.v1 import table_pb2
from tapete_client import TicketClosed
from testkit.harness import eventually, settled
from tests.client.faults import link_to
from tests.transports import each_transport

pytestmark = each_transport


async def queued(player, game="domino", seats=2):
    """The task that joins, once it has a ticket, and the list of the tickets that it is told of."""
    told = []
    joining = asyncio.create_task(player.join(game, 100, seats=seats, on_ticket=told.append))
    await eventually(lambda: told)
    return joining, told


async def test_cancelling_the_task_cancels_the_ticket(system):
    ana = await system.guest()
    joining, _ = await queued(ana)
    joining.cancel()
    with pytest.raises(asyncio.CancelledError):
        await joining
    assert (await settled([ana]), list(await ana.tickets())) == ([10_000], [])


async def test_a_ticket_that_the_lobby_closes_is_raised_with_its_reason(system):
    joining, told = await queued(await system.guest())
    await system.operator().pause_game("domino", "a test")
    with pytest.raises(TicketClosed, match="The ticket for domino is cancelled: game paused") as closed:
        await joining
    assert closed.value.ticket.id == told[0].id


async def test_a_join_that_loses_its_connection_keeps_its_one_ticket(system):
    ben = await system.guest()
    async with link_to(system) as link:
        ana = await system.guest()
        joining, told = await queued(ana)
        await link.cut()
        bens, anas = await asyncio.gather(ben.join("domino", 100, seats=2), joining)
        assert (anas.id, len({ticket.id for ticket in told})) == (bens.id, 1)
        assert (await ana.balance()).held == 100


async def test_a_player_whose_rival_never_sits_down_queues_again_with_a_new_seed(system):
    ana, ben, cy = await system.guests(3)
    joining, told = await queued(ana)
    request = pb.JoinRequest(game="domino", stake=100, seats=2)
    *_, last = [response async for response in ben.lobby.Join(request, metadata=ben.metadata)]
    voided = await cy.watch(last.ticket.table_id)
    leaving = table_pb2.MoveRequest(table_id=voided.id, action={"leave": {}})
    await ben.call(ben.table.Move, leaving)

    cys, anas = await asyncio.gather(cy.join("domino", 100, seats=2), joining)
    assert anas.id == cys.id != voided.id
    assert [ticket.table_id for ticket in told if ticket.table_id] == [voided.id, anas.id]
    seed_hash = hashlib.sha256(anas.seed).digest()
    assert anas.info.seats[anas.seat].seed_hash == seed_hash
    assert seed_hash not in [seat.seed_hash for seat in voided.info.seats]
