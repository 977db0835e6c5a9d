"""Having the wallet hold tickets' stakes, and give them back."""

import sqlalchemy as sa

from tapete.v1 import wallet_pb2 as pb
from tapete.v1.wallet_pb2_grpc import WalletServiceStub
from tapete_lobby.model.tickets import Stage, Ticket
from tapete_lobby.storage.repository import deleting
from tapete_lobby.storage.schema import releases
from tapete_lobby.storage.store import LobbyStore
from tapete_runtime.batching import Batcher
from tapete_runtime.service import ServiceRuntime

_SWEEP_S = 1
_MOST_RELEASED = 1000
_DUE = sa.select(releases.c.id).limit(_MOST_RELEASED)


class StakeHolds:
    def __init__(self, runtime: ServiceRuntime, store: LobbyStore) -> None:
        self._runtime = runtime
        self._store = store
        self._wallet = WalletServiceStub(runtime.service_client.channel("wallet"))
        self._batches = Batcher("stakes to hold", self._hold_all)

    async def hold(self, ticket: Ticket) -> Ticket:
        """Gives the ticket as it is afterwards: queued or further on, or closed if the wallet refused."""
        return await self._batches.submit(ticket)

    async def release(self, holds: list[str]) -> None:
        """For holds whose release is stored already."""
        await self._runtime.service_client.call(self._wallet.Release, pb.ReleaseRequest(hold_ids=holds))
        async with self._runtime.db.write() as connection:
            await connection.run(deleting(releases), ids=holds)

    async def release_due(self) -> None:
        async with self._runtime.db.read() as connection:
            due = [row.id for row in await connection.rows(_DUE)]
        if due:
            await self.release(due)
        if len(due) < _MOST_RELEASED:
            await self._store.has_released.wait_at_most(_SWEEP_S)

    async def _hold_all(self, asked: list[Ticket]) -> list[Ticket]:
        stakes = {
            each.id: pb.Stake(hold_id=each.id, player_id=each.player, amount=each.cost) for each in asked
        }
        answer = await self._runtime.service_client.call(
            self._wallet.Hold, pb.HoldRequest(stakes=stakes.values())
        )
        results = dict(zip(stakes, answer.results, strict=True))
        async with self._store.write() as uow:
            for ticket in await uow.tickets_by_id(stakes):
                if ticket.stage != Stage.HOLDING:
                    continue  # closed meanwhile, and its release undoes this hold whichever came first
                if reason := results[ticket.id].reason:
                    uow.refund(ticket, reason)
                else:
                    uow.enqueue(ticket)
        return [uow.tickets.known[each.id] for each in asked]
