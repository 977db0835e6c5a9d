"""Telling players of their prizes, their jackpots and the operator's credits, once each."""

from collections import Counter
from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from tapete.v1.events_pb2 import END_KIND_FINISHED, DomainEvent, MatchSettled, PlayersCredited, PoolMoved
from tapete.v1.notifications_pb2 import CoinsArrived, JackpotArrived, Notification
from tapete_lobby.notifications.inboxes import KEPT_MS
from tapete_lobby.notifications.schema import told_credits
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.db.statements import among

CREDITS_KEPT_MS = KEPT_MS + 86_400_000
"""Longer than a credit is worth telling, so that a repeat is either known or too old."""

_TOLD = sa.select(told_credits.c.id).where(among(told_credits.c.id, "ids"))


def tell_winnings(uow: UnitOfWork, new_in_feed: Iterable[DomainEvent]) -> None:
    for entry in new_in_feed:
        if entry.HasField("match_settled"):
            _tell_prizes(uow, entry.match_settled)
        elif entry.HasField("pool_moved"):
            _tell_jackpot(uow, entry.pool_moved)


async def tell_credits(uow: UnitOfWork, events: Sequence[PlayersCredited]) -> None:
    """Inside a write that has the feed's scope. A player's credits that come together are told as one."""
    new = {event.id: event for event in events if event.time_ms > uow.now - KEPT_MS}
    for row in await uow.connection.rows(_TOLD, ids=new) if new else ():
        del new[row.id]
    await uow.connection.insert(told_credits, [{"id": key, "credited_at": new[key].time_ms} for key in new])
    amounts: Counter[str] = Counter()
    for event in new.values():
        amounts.update(event.amounts)
    for player, amount in amounts.items():
        uow.notify(player, Notification(coins_arrived=CoinsArrived(amount=min(amount, 2**63 - 1))))


def _tell_prizes(uow: UnitOfWork, settled: MatchSettled) -> None:
    """A refund is no news, and nor are the chips of a player who leaves the bank with no more than they brought."""
    match = settled.match
    if match.kind != END_KIND_FINISHED:
        return
    for seat in match.seats:
        amount = seat.paid + (seat.forfeit if settled.forfeits_paid else 0)
        if seat.player_id and amount > (seat.held if match.banked else 0):
            arrived = CoinsArrived(amount=amount, table_id=match.table_id, game=match.game)
            uow.notify(seat.player_id, Notification(coins_arrived=arrived))


def _tell_jackpot(uow: UnitOfWork, award: PoolMoved) -> None:
    game = award.pool.partition(":")[0]
    for prize in award.prizes:
        if prize.amount:
            arrived = JackpotArrived(amount=prize.amount, table_id=award.table_id, game=game)
            uow.notify(prize.player_id, Notification(jackpot_arrived=arrived))
