"""Having the wallet hold tickets' stakes, and give them back."""

import sqlalchemy as sa

from tapete.v1 import wallet_pb2 as pb
from tapete.v1.wallet_pb2_grpc import WalletServiceStub
from tapete_lobby.desk import Desk
from tapete_lobby.tables import releases
from tapete_lobby.tickets import Stage, Ticket
from tapete_lobby.tracked import deleting
from tapete_runtime.batching import Batcher
from tapete_runtime.node import Node

_SWEEP_S = 1
_MOST_RELEASED = 1000
_DUE = sa.select(releases.c.id).limit(_MOST_RELEASED)


class Stakes:
    def __init__(self, node: Node, desk: Desk) -> None:
        self._node = node
        self._desk = desk
        self._wallet = WalletServiceStub(node.peers.channel("wallet"))
        self._holds = Batcher("stakes to hold", self._hold_all)

    async def hold(self, ticket: Ticket) -> Ticket:
        """Gives the ticket as it is afterwards: queued or further on, or closed if the wallet refused."""
        return await self._holds.submit(ticket)

    async def release(self, holds: list[str]) -> None:
        """For holds whose release is stored already."""
        await self._node.peers.call(self._wallet.Release, pb.ReleaseRequest(hold_ids=holds))
        async with self._node.db.write() as connection:
            await connection.run(deleting(releases), ids=holds)

    async def release_due(self) -> None:
        async with self._node.db.read() as connection:
            due = [row.id for row in await connection.rows(_DUE)]
        if due:
            await self.release(due)
        if len(due) < _MOST_RELEASED:
            await self._desk.has_released.rung(_SWEEP_S)

    async def _hold_all(self, asked: list[Ticket]) -> list[Ticket]:
        stakes = {
            each.id: pb.Stake(hold_id=each.id, player_id=each.player, amount=each.cost) for each in asked
        }
        answer = await self._node.peers.call(self._wallet.Hold, pb.HoldRequest(stakes=stakes.values()))
        results = dict(zip(stakes, answer.results, strict=True))
        async with self._desk.sheet() as sheet:
            for ticket in await sheet.tickets_by_id(stakes):
                if ticket.stage != Stage.HOLDING:
                    continue  # closed meanwhile, and its release undoes this hold whichever came first
                if reason := results[ticket.id].reason:
                    sheet.refund(ticket, reason)
                else:
                    sheet.enqueue(ticket)
        return [sheet.tickets.known[each.id] for each in asked]
