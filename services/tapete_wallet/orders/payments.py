"""What events ask of the ledger: cash-outs, settlements, forfeits and jackpots. One that does not fit pays nothing."""

from collections import Counter
from collections.abc import Iterable

from tapete.v1 import events_pb2 as events
from tapete_log.accounts import HELD, HOUSE, RAKE, of_player, of_pool
from tapete_log.jackpots.pools import pool_for_seats
from tapete_log.rulings import beat_the_bots, forfeits_due
from tapete_runtime.events.outbox import outbox_rows
from tapete_runtime.rpc.fields import checked_id
from tapete_wallet.errors import event_does_not_fit
from tapete_wallet.orders.grants import Reward
from tapete_wallet.unit_of_work import Hold, Order, UnitOfWork, Wanted, fingerprint


def payment_of(event: events.DomainEvent) -> Order | None:
    match event.WhichOneof("kind"):
        case "seat_cashed_out":
            return CashOut(event.seat_cashed_out)
        case "match_ended" if event.match_ended.stake:
            return Settle(event.match_ended)
        case "match_ended":
            return Reward(event.match_ended) if beat_the_bots(event.match_ended) else None
        case "pool_moved":
            return MovePool(event.pool_moved)
        case kind:
            raise event_does_not_fit(f"The wallet takes no event of the kind {kind}.")


class CashOut:
    def __init__(self, seat: events.SeatCashedOut) -> None:
        _check_fields([seat.table_id, seat.hold_id], [seat.paid])
        self.seat = seat

    def want(self, wanted: Wanted) -> None:
        wanted.keys.add(_settlement_key(self.seat.table_id))
        wanted.holds.add(self.seat.hold_id)
        wanted.accounts.update((HELD, HOUSE))

    def apply(self, uow: UnitOfWork) -> int:
        seat, table = self.seat, self.seat.table_id
        if not _hold_of(uow, seat).is_open:
            return 0
        if _settlement_key(table) in uow.outcomes:
            raise event_does_not_fit(f"Table {table} was settled without the hold {seat.hold_id}.")
        postings = {HELD: -seat.held, of_player(seat.player_id): seat.paid, HOUSE: seat.held - seat.paid}
        key = f"cashout:{seat.hold_id}"
        uow.post(key, "cashout", postings, holds=[seat.hold_id], table=table, caused_at=seat.time_ms)
        uow.close_hold(seat.hold_id, "cashout", seat.paid, table)
        return 0


class Settle:
    def __init__(self, match: events.MatchEnded) -> None:
        self.match, self.key = match, _settlement_key(match.table_id)
        # An aborted table never had its holds: they are still the lobby's.
        self.seats = [] if match.kind == events.END_KIND_ABORTED else list(match.seats)
        self.hold_ids = [seat.hold_id for seat in self.seats]
        amounts = [match.rake, match.jackpot_share, *(seat.paid for seat in self.seats)]
        self.forfeits = [seat.forfeit for seat in self.seats]
        _check_fields([match.table_id, *self.hold_ids], [*amounts, *self.forfeits])
        if len(set(self.hold_ids)) < len(self.hold_ids):
            raise event_does_not_fit(f"Two seats at table {match.table_id} have one hold.")
        self.cuts = {RAKE: match.rake} if self.seats else {}
        if self.seats and match.jackpot_share:
            self.cuts[_pool_account(match.pool)] = match.jackpot_share
        self.request = fingerprint(f"{match.kind} {match.pool} {' '.join(self.hold_ids)} {amounts}")

    def want(self, wanted: Wanted) -> None:
        wanted.keys.add(self.key)
        wanted.holds.update(self.hold_ids)
        wanted.accounts.update((HELD, HOUSE, *self.cuts))
        wanted.terms |= any(self.forfeits)

    def apply(self, uow: UnitOfWork) -> int:
        if uow.recall(self.key, self.request) is not None:
            return 0
        match, table = self.match, self.match.table_id
        seats = [seat for seat in self.seats if self._is_unpaid(uow, seat)]
        postings = Counter({HELD: -sum(seat.held for seat in seats), **self.cuts})
        for seat in seats:
            postings[of_player(seat.player_id)] += seat.paid
        postings[HOUSE] = -postings.total()
        forfeits = forfeits_due(match, uow.terms)
        if (excess := sum(forfeits.values()) - postings[HOUSE]) > 0 and (forfeits or not match.banked):
            raise event_does_not_fit(f"Table {table} pays out {excess} coins more than it held.")
        closing = [seat.hold_id for seat in seats]
        uow.post(
            self.key,
            "settlement",
            postings,
            request=self.request,
            holds=closing,
            table=table,
            caused_at=match.ended_ms,
        )
        for seat in seats:
            uow.close_hold(seat.hold_id, "settlement", seat.paid + forfeits.get(seat.player_id, 0), table)
        for hold_id in self.hold_ids:
            uow.settle_hold(hold_id)
        if forfeits:
            passed_on = {of_player(player): coins for player, coins in forfeits.items()}
            passed_on[HOUSE] = -sum(forfeits.values())
            uow.post(f"forfeit:{table}", "forfeit", passed_on, table=table, caused_at=match.ended_ms)
        settled = events.MatchSettled(match=match, time_ms=uow.now, forfeits_paid=bool(forfeits))
        for seat in settled.match.seats:
            seat.forfeit = forfeits.get(seat.player_id, 0)
        uow.events += outbox_rows(
            f"settled:{table}", events.DomainEvent(match_settled=settled), "jackpot", "lobby"
        )
        return 0

    def _is_unpaid(self, uow: UnitOfWork, seat: events.SeatResult) -> bool:
        hold = _hold_of(uow, seat)
        if not hold.is_open and (hold.closed_by, hold.table_id) != ("cashout", self.match.table_id):
            raise event_does_not_fit(
                f"The hold {seat.hold_id} was closed by transfer {hold.closed}, a {hold.closed_by}."
            )
        return hold.is_open


class MovePool:
    def __init__(self, moved: events.PoolMoved) -> None:
        ids = [prize.player_id for prize in moved.prizes]
        if moved.table_id or moved.prizes:
            ids.append(moved.table_id)
        _check_fields(ids, [moved.funded, moved.remainder, *(prize.amount for prize in moved.prizes)])
        self.moved, self.key = moved, f"pool:{pool_for_seats(moved.pool, moved.seats)}:{moved.seq}"
        self.postings = Counter({HOUSE: moved.remainder - moved.funded})
        for prize in moved.prizes:
            self.postings[of_player(prize.player_id)] += prize.amount
        self.postings[_pool_account(moved.pool)] = -self.postings.total()
        amounts = " ".join(f"{name} {amount}" for name, amount in sorted(self.postings.items()))
        self.request = fingerprint(f"{moved.table_id} {amounts}")

    def want(self, wanted: Wanted) -> None:
        wanted.keys.add(self.key)
        wanted.accounts.update(self.postings)

    def apply(self, uow: UnitOfWork) -> int:
        if uow.recall(self.key, self.request) is None:
            uow.post(
                self.key,
                "jackpot" if self.moved.table_id else "funding",
                self.postings,
                request=self.request,
                table=self.moved.table_id,
                caused_at=self.moved.time_ms,
            )
        return 0


def _settlement_key(table: str) -> str:
    return f"settle:{table}"


def _hold_of(uow: UnitOfWork, seat: events.SeatResult | events.SeatCashedOut) -> Hold:
    hold = uow.holds.get(seat.hold_id)
    if hold is None or not hold.player:
        raise event_does_not_fit(f"The hold {seat.hold_id} was never placed.")
    if (hold.player, hold.amount) != (seat.player_id, seat.held):
        raise event_does_not_fit(
            f"The hold {seat.hold_id} is {hold.amount} coins of {hold.player},"
            f" not {seat.held} of {seat.player_id}."
        )
    return hold


def _pool_account(pool: str) -> str:
    if not (0 < len(pool) <= 200 and pool.isprintable()):
        raise event_does_not_fit(f"{pool!r} is no name for a pool.")
    return of_pool(pool)


def _check_fields(ids: Iterable[str], amounts: Iterable[int]) -> None:
    """Before the batch, where text that the database refuses would fail its neighbours too."""
    for each in ids:
        checked_id("An event's id of a table, hold or player", each)
    if min(amounts) < 0:
        raise event_does_not_fit("An event cannot pay less than nothing.")
