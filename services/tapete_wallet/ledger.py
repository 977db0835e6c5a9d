"""The one way into the ledger: every write of a replica joins a batch, and a batch is one transaction."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import structlog

from tapete.v1.events_pb2 import DomainEvent, PlayersCredited
from tapete_rpc.errors import TapeteError
from tapete_runtime.batching import Batcher
from tapete_runtime.db.database import Database
from tapete_runtime.db.statements import Connection
from tapete_runtime.events.outbox import Outbox, outbox_rows
from tapete_wallet import store
from tapete_wallet.metrics import TRANSFERS
from tapete_wallet.orders.payments import payment_of
from tapete_wallet.unit_of_work import Order, UnitOfWork, Wanted

_log = structlog.get_logger()


class Ledger(Batcher[Order, int]):
    def __init__(self, db: Database, outbox: Outbox) -> None:
        super().__init__("transfers", self._commit, largest=1000, most_waiting=20_000, interval=0.01)
        self._db = db
        self._outbox = outbox

    async def do_all(self, orders: Sequence[Order]) -> None:
        """Raises the first refusal. The other orders stand, so each must be safe to repeat."""
        for result in await self.submit_all(orders):
            if isinstance(result, Exception):
                raise result

    async def consume(self, events: Sequence[DomainEvent]) -> None:
        await self.do_all([payment for event in events if (payment := payment_of(event))])

    async def apply(self, connection: Connection, orders: Sequence[Order]) -> list[int | TapeteError]:
        """Carry out orders inside a `Database.write`. Gives each one's answer or refusal."""
        wanted = Wanted()
        for order in orders:
            order.want(wanted)
        uow = await store.load_unit_of_work(connection, wanted)
        results: list[int | TapeteError] = []
        for order in orders:
            try:
                results.append(order.apply(uow))
            except TapeteError as refusal:
                results.append(refusal)
        await store.save_unit_of_work(connection, uow)
        await self._outbox.put(connection, uow.events + _credit_events(uow))
        connection.after_commit.append(lambda: _report(uow))
        return results

    async def _commit(self, orders: list[Order]) -> list[int | TapeteError]:
        async with self._db.write() as connection:
            return await self.apply(connection, orders)


def _credit_events(uow: UnitOfWork) -> list[dict[str, Any]]:
    """The id has the time, since a restore from backup uses positions again."""
    if not uow.credits:
        return []
    credited = PlayersCredited(id=f"{uow.position}:{uow.now}", time_ms=uow.now, amounts=uow.credits)
    return outbox_rows(f"credited:{credited.id}", DomainEvent(players_credited=credited), "lobby")


def _report(uow: UnitOfWork) -> None:
    for kind, count in Counter(transfer["kind"] for transfer in uow.transfers).items():
        TRANSFERS.labels(kind).inc(count)
    for transfer in uow.transfers:
        if transfer["kind"] == "tournament_prize":
            _log.info("paid a tournament's prizes", key=transfer["key"], position=transfer["position"])
        elif transfer["kind"] in ("settlement", "forfeit", "jackpot"):
            _log.info(
                f"paid a {transfer['kind']}", table_id=transfer["table_id"], position=transfer["position"]
            )
