"""WalletService."""

import re
from collections.abc import AsyncIterator, Callable, Collection, Iterable
from contextlib import aclosing
from datetime import UTC, date, datetime
from typing import TypeVar

from tapete.v1 import wallet_pb2 as pb
from tapete.v1.play_limits_pb2 import DAILY_LIMIT_KIND_LOSS, DAILY_LIMIT_KIND_STAKE
from tapete_log.accounts import MOST_COINS
from tapete_log.rulings import DAY_MS, Received
from tapete_log.tournaments.payments import tournament_paid_by
from tapete_log.tournaments.steps import Opened, step_in
from tapete_log.tournaments.terms import BadTerms
from tapete_rpc.errors import TapeteError, invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import Connection
from tapete_runtime.db.upgrade import Upgrade
from tapete_runtime.export.exporter import Exporter
from tapete_runtime.rpc.access import STAFF, Caller, allow
from tapete_runtime.rpc.fields import check_batch, checked_id, checked_why, page_of, page_size, place_in
from tapete_runtime.service import ServiceRuntime
from tapete_runtime.value_streams import ValueStreams
from tapete_wallet import errors, store, stored_limits
from tapete_wallet.export import LedgerPart
from tapete_wallet.ledger import Ledger
from tapete_wallet.metrics import LIMIT_CHANGES
from tapete_wallet.orders.calls import Adjust, ChangeLimits, PlaceHold, ReleaseHold
from tapete_wallet.orders.grants import DailyGrant, OpenAccount, SetBar, TopUp, daily_key
from tapete_wallet.orders.tournaments import RecordStep
from tapete_wallet.play_limits import NO_LIMIT, PlayLimits
from tapete_wallet.staff.api import StaffApi
from tapete_wallet.unit_of_work import NOT_YET, Bar, Order, Wanted

Item = TypeVar("Item")

_ADJUSTMENT_KEY = re.compile("[!-~]{1,255}")
"""Wider than an id, so that it can be an app store's id of an order."""
LARGEST_BATCH = 1000
MOST_EARLIER_PLAYERS = 100
LONGEST_EXCLUSION_MS = (5 * 365 + 2) * DAY_MS


class WalletApi(StaffApi):
    def __init__(self, runtime: ServiceRuntime, ledger: Ledger) -> None:
        super().__init__(runtime, ledger)
        self._exporter = Exporter(runtime, LedgerPart(runtime.db))
        self._balances = ValueStreams(runtime, store.LAST_POSITION, _balances_of)

    @allow(Role.PLAYER, *STAFF, "lobby")
    async def get_balance(self, request: pb.GetBalanceRequest, caller: Caller) -> pb.GetBalanceResponse:
        return pb.GetBalanceResponse(balance=await self._balance(caller.player(request.player_id), caller))

    @allow(Role.PLAYER)
    async def watch_balance(
        self, request: pb.WatchBalanceRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchBalanceResponse]:
        with self._balances.follow(caller.id, pb.Balance()) as balances:
            async for balance in balances:
                yield pb.WatchBalanceResponse(balance=balance)

    @allow(Role.PLAYER, *STAFF, "lobby")
    async def list_statement(
        self, request: pb.ListStatementRequest, caller: Caller
    ) -> pb.ListStatementResponse:
        player, size = caller.player(request.player_id), page_size(request.page_size)
        (before,) = place_in(request.page_token, NOT_YET)
        async with self._runtime.db.read() as connection:
            found = await store.statement_of(connection, player, before, size + 1)
        if not found:
            await self._balance(player, caller)
        rows, token = page_of(found, size, lambda row: [row.position])
        page = pb.ListStatementResponse(next_page_token=token)
        for row in rows:
            line = page.lines.add(position=row.position, time_ms=row.at, kind=row.kind, table_id=row.table_id)
            line.amount, line.balance = row.amount, row.balance
            line.tournament_id = row.entered or tournament_paid_by(row.key)
            if caller.role in STAFF:
                line.who, line.why = row.who, row.why
        return page

    @allow(Role.PLAYER)
    async def claim_daily_grant(
        self, request: pb.ClaimDailyGrantRequest, caller: Caller
    ) -> pb.ClaimDailyGrantResponse:
        now, player = now_ms(), checked_id("player_id", caller.id)
        granted = await self._ledger.submit(DailyGrant(player, _day_of(now), self._runtime.settings.money))
        return pb.ClaimDailyGrantResponse(
            granted=granted,
            balance=await self._balance(player, caller),
            next_ms=_next_day(now),
        )

    @allow(Role.PLAYER)
    async def claim_top_up(self, request: pb.ClaimTopUpRequest, caller: Caller) -> pb.ClaimTopUpResponse:
        player = checked_id("player_id", caller.id)
        granted = await self._ledger.submit(TopUp(player))
        next_ms = (await self._grants_of(player)).top_up_ms
        return pb.ClaimTopUpResponse(
            granted=granted, balance=await self._balance(player, caller), next_ms=next_ms
        )

    @allow(Role.PLAYER)
    async def get_grants(self, request: pb.GetGrantsRequest, caller: Caller) -> pb.GetGrantsResponse:
        return await self._grants_of(checked_id("player_id", caller.id))

    @allow(Role.OPERATOR, Role.BACK_END)
    async def adjust(self, request: pb.AdjustRequest, caller: Caller) -> pb.AdjustResponse:
        order = _adjust(request.adjustment, caller, self._runtime.upgrade)
        return pb.AdjustResponse(balance=await self._ledger.submit(order))

    @allow(Role.OPERATOR, Role.BACK_END)
    async def adjust_many(self, request: pb.AdjustManyRequest, caller: Caller) -> pb.AdjustManyResponse:
        check_batch("adjustments", request.adjustments, LARGEST_BATCH)
        results = await self._results(
            request.adjustments, lambda each: _adjust(each, caller, self._runtime.upgrade)
        )
        return pb.AdjustManyResponse(results=results)

    @allow("lobby")
    async def open_account(self, request: pb.OpenAccountRequest, caller: Caller) -> pb.OpenAccountResponse:
        player = checked_id("player_id", request.player_id)
        check_batch("earlier_player_ids", request.earlier_player_ids, MOST_EARLIER_PLAYERS)
        earlier = [checked_id("earlier_player_ids", each) for each in request.earlier_player_ids]
        await self._ledger.submit(
            OpenAccount(player, earlier, _day_of(now_ms()), self._runtime.settings.money)
        )
        return pb.OpenAccountResponse()

    @allow("lobby")
    async def set_bars(self, request: pb.SetBarsRequest, caller: Caller) -> pb.SetBarsResponse:
        check_batch("bars", request.bars, LARGEST_BATCH)
        await self._ledger.do_all(
            [
                SetBar(checked_id("player_id", each.player_id), Bar(each.barred, each.version))
                for each in request.bars
            ]
        )
        return pb.SetBarsResponse()

    @allow("lobby")
    async def hold(self, request: pb.HoldRequest, caller: Caller) -> pb.HoldResponse:
        check_batch("stakes", request.stakes, LARGEST_BATCH)
        return pb.HoldResponse(results=await self._results(request.stakes, _hold))

    @allow("lobby")
    async def release(self, request: pb.ReleaseRequest, caller: Caller) -> pb.ReleaseResponse:
        check_batch("hold_ids", request.hold_ids, LARGEST_BATCH)
        await self._ledger.do_all([ReleaseHold(checked_id("hold_ids", hold)) for hold in request.hold_ids])
        return pb.ReleaseResponse()

    @allow("lobby")
    async def record_tournament(
        self, request: pb.RecordTournamentRequest, caller: Caller
    ) -> pb.RecordTournamentResponse:
        tournament = checked_id("tournament_id", request.tournament_id)
        check_batch("steps", request.steps, LARGEST_BATCH)
        numbered = enumerate(request.steps, request.first_seq)
        await self._ledger.do_all([_record_step(tournament, seq, text) for seq, text in numbered])
        return pb.RecordTournamentResponse()

    @allow("lobby")
    async def read_play_limits(
        self, request: pb.ReadPlayLimitsRequest, caller: Caller
    ) -> pb.ReadPlayLimitsResponse:
        limits = await self._limits(checked_id("player_id", request.player_id))
        return pb.ReadPlayLimitsResponse(limits=limits.shown(), passed=limits.passed_by(0))

    @allow("lobby")
    async def change_play_limits(
        self, request: pb.ChangePlayLimitsRequest, caller: Caller
    ) -> pb.ChangePlayLimitsResponse:
        player, change = checked_id("player_id", request.player_id), _change_of_limits(request)
        await self._runtime.upgrade.require("limits")
        await self._ledger.submit(ChangeLimits(player, change))
        LIMIT_CHANGES.labels(request.WhichOneof("change")).inc()
        limits = await self._limits(player)
        return pb.ChangePlayLimitsResponse(limits=limits.shown(), passed=limits.passed_by(0))

    @allow(Role.AUDITOR, Role.OPERATOR)
    async def export_ledger(
        self, request: pb.ExportLedgerRequest, caller: Caller
    ) -> AsyncIterator[pb.ExportLedgerResponse]:
        async with aclosing(self._exporter.chunks(request.period, caller)) as chunks:
            async for chunk in chunks:
                yield pb.ExportLedgerResponse(chunk=chunk)

    async def _grants_of(self, player: str) -> pb.GetGrantsResponse:
        now = now_ms()
        key = daily_key(player, _day_of(now))
        async with self._runtime.db.read() as connection:
            found = await store.load_unit_of_work(connection, Wanted({key}, terms=True, received={player}))
        terms, had = found.terms, found.received.get(player, Received())
        grants = pb.GetGrantsResponse(
            daily_grant=(terms or self._runtime.settings.money).daily_grant,
            daily_grant_ms=_next_day(now) if key in found.outcomes else 0,
        )
        if terms:
            grants.top_up, grants.broke_below = terms.top_up, terms.broke_below
            grants.top_up_ms = next_ms if (next_ms := had.next_top_up_at(terms)) > now else 0
            grants.reward, grants.rewards_left = terms.reward, had.rewards_left(terms, now)
        return grants

    async def _limits(self, player: str) -> PlayLimits:
        async with self._runtime.db.read() as connection:
            return await stored_limits.limits_of(connection, player, now_ms())

    async def _balance(self, player: str, caller: Caller) -> pb.Balance:
        """A player who is signed in exists, even if their account is yet to be opened."""
        async with self._runtime.db.read() as connection:
            found = await _balances_of(connection, [player], -1)
        if not found and caller.role is not Role.PLAYER:
            raise errors.unknown_player(player)
        return found.get(player, pb.Balance())

    async def _results(
        self, items: Iterable[Item], order_of: Callable[[Item], Order]
    ) -> list[pb.TransferResult]:
        """An item with a bad field is refused alone too."""
        orders: list[Order | TapeteError] = []
        for item in items:
            try:
                orders.append(order_of(item))
            except TapeteError as error:
                orders.append(error)
        valid = [order for order in orders if not isinstance(order, TapeteError)]
        answers = iter(await self._ledger.submit_all(valid))
        return [_result(order if isinstance(order, TapeteError) else next(answers)) for order in orders]


async def _balances_of(connection: Connection, players: Collection[str], since: int) -> dict[str, pb.Balance]:
    found = await store.accounts_of(connection, players, since)
    return {
        player: pb.Balance(available=each.balance, held=each.held, entered=each.entered)
        for player, each in found.items()
    }


def _day_of(time_ms: int) -> date:
    return datetime.fromtimestamp(time_ms // 1000, UTC).date()


def _next_day(time_ms: int) -> int:
    return (time_ms // DAY_MS + 1) * DAY_MS


def _record_step(tournament: str, seq: int, text: str) -> RecordStep:
    """It is checked before the batch, where a value that the database refuses would fail its neighbours too."""
    try:
        order = RecordStep(tournament, seq, step := step_in(text))
        if isinstance(step, Opened):
            step.terms.check()
    except BadTerms as error:
        raise invalid("steps", str(error)) from None
    except ValueError:
        raise invalid("steps", f"Step {seq} is not a tournament's step, as JSON.") from None
    if not 0 <= (order.caused_at or 0) < NOT_YET:
        raise invalid("steps", f"Step {seq} has a result with no time at which it can have ended.")
    for each in filter(None, [getattr(step, "hold", ""), *order.prizes]):
        checked_id("A step's id of a hold or player", each)
    return order


def _adjust(asked: pb.Adjustment, caller: Caller, upgrade: Upgrade) -> Adjust:
    if not _ADJUSTMENT_KEY.fullmatch(key := asked.key):
        raise invalid("key", "key must be 1 to 255 letters, digits or ASCII punctuation, with no spaces.")
    player = checked_id("player_id", asked.player_id)
    if not 0 < abs(amount := asked.amount) <= MOST_COINS:
        raise invalid("amount", f"amount must be from 1 to {MOST_COINS} coins, above or below zero.")
    return Adjust(
        key, player, amount, caller.id, checked_why(asked.why), tell=upgrade.finished_at is not None
    )


def _hold(stake: pb.Stake) -> PlaceHold:
    if not 0 < stake.amount <= MOST_COINS:
        raise invalid("amount", f"amount must be from 1 to {MOST_COINS} coins.")
    return PlaceHold(
        checked_id("hold_id", stake.hold_id), checked_id("player_id", stake.player_id), stake.amount
    )


def _change_of_limits(request: pb.ChangePlayLimitsRequest) -> Callable[[PlayLimits, int], None]:
    if request.HasField("exclusion"):
        if not 0 < (until := request.exclusion.until_ms) - now_ms() <= LONGEST_EXCLUSION_MS:
            raise invalid("until_ms", "until_ms must be in the next five years, in milliseconds since 1970.")
        return lambda limits, now: limits.exclude(until)
    asked = request.daily_limit
    if not 0 <= asked.coins <= MOST_COINS:
        raise invalid("coins", f"coins must be from 0 to {MOST_COINS}. Leave it out to remove the limit.")
    coins = asked.coins if asked.HasField("coins") else NO_LIMIT
    if asked.kind == DAILY_LIMIT_KIND_STAKE:
        return lambda limits, now: limits.stake.change(coins, now)
    if asked.kind == DAILY_LIMIT_KIND_LOSS:
        return lambda limits, now: limits.loss.change(coins, now)
    raise invalid("kind", "kind must be DAILY_LIMIT_KIND_STAKE or DAILY_LIMIT_KIND_LOSS.")


def _result(answer: int | Exception) -> pb.TransferResult:
    if isinstance(answer, int):
        return pb.TransferResult(balance=answer)
    assert isinstance(answer, TapeteError)
    available = int(answer.metadata.get("available", 0))
    return pb.TransferResult(reason=answer.reason, sentence=answer.sentence, balance=available)
