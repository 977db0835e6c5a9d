"""Having the wallet hold stakes and entries, and give them back."""

import sqlalchemy as sa

from tapete.v1 import wallet_pb2 as pb
from tapete.v1.wallet_pb2_grpc import WalletServiceStub
from tapete_lobby.errors import refused
from tapete_lobby.model.tickets import Stage, Ticket
from tapete_lobby.storage import scopes
from tapete_lobby.storage.batched_writes import BatchedWrites
from tapete_lobby.storage.repository import deleting
from tapete_lobby.storage.schema import releases
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import TapeteError
from tapete_runtime.batching import Batcher
from tapete_runtime.limits.play_limit_errors import PLAY_LIMIT_REASONS, past_play_limit
from tapete_runtime.service import ServiceRuntime

_MOST_RELEASED = 1000
_DUE = sa.select(releases.c.id).limit(_MOST_RELEASED)


class StakeHolds:
    def __init__(self, runtime: ServiceRuntime, store: LobbyStore) -> None:
        self._runtime = runtime
        self._store = store
        self._wallet = WalletServiceStub(runtime.service_client.channel("wallet"))
        self._calls = Batcher("stakes to hold", self._hold_all)
        self._answers = BatchedWrites("stakes to hold", store, _record_holds)

    async def hold(self, ticket: Ticket) -> Ticket:
        """Gives the ticket as it is afterwards: queued or further on, or closed if the wallet refused."""
        refusal = await self.place(pb.Stake(hold_id=ticket.id, player_id=ticket.player, amount=ticket.cost))
        return await self._answers.submit((ticket, refusal), scopes.of_queue(ticket.queue))

    async def place(self, stake: pb.Stake) -> str:
        """Gives the reason for a refusal, or "" if the coins are held."""
        return await self._calls.submit(stake)

    async def release(self, holds: list[str]) -> None:
        """For holds whose release is stored already."""
        await self._runtime.service_client.call(self._wallet.Release, pb.ReleaseRequest(hold_ids=holds))
        async with self._runtime.db.write([scopes.RELEASES]) as connection:
            await connection.run(deleting(releases), ids=holds)

    async def release_due(self) -> None:
        async with self._runtime.db.read() as connection:
            due = [row.id for row in await connection.rows(_DUE)]
        if due:
            await self.release(due)
        if len(due) == _MOST_RELEASED:
            self._store.alarms.hold_released.ring()

    async def _hold_all(self, asked: list[pb.Stake]) -> list[str]:
        stakes = {each.hold_id: each for each in asked}
        answer = await self._runtime.service_client.call(
            self._wallet.Hold, pb.HoldRequest(stakes=stakes.values())
        )
        results = dict(zip(stakes, answer.results, strict=True))
        return [results[each.hold_id].reason for each in asked]


def unpaid(reason: str, cost: int, what: str = "This seat") -> TapeteError:
    """For the wallet's refusal of a hold."""
    if reason == "INSUFFICIENT_COINS":
        return refused("INSUFFICIENT_COINS", f"{what} costs {cost} coins, and you have too few.", cost=cost)
    if reason in PLAY_LIMIT_REASONS:
        return past_play_limit(reason)
    return refused(reason, "The wallet would not hold the stake.")


async def _record_holds(uow: UnitOfWork, answers: list[tuple[Ticket, str]]) -> list[Ticket]:
    await uow.queues({asked.queue for asked, _ in answers})  # which seating needs in any case
    if elsewhere := {asked.id for asked, _ in answers} - uow.tickets.known.keys():
        await uow.tickets_by_id(elsewhere)
    for asked, refusal in answers:
        ticket = uow.tickets.known[asked.id]
        if ticket.stage != Stage.HOLDING:
            continue  # if it has closed, its release undoes this hold whichever came first
        if refusal:
            uow.refund(ticket, refusal)
        else:
            uow.enqueue(ticket)
    return [uow.tickets.known[asked.id] for asked, _ in answers]
