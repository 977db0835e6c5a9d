"""The part of WalletService about refunds and the totals of each day."""

from tapete.v1 import wallet_pb2 as pb
from tapete_log.rulings import DAY_MS
from tapete_rpc.errors import invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.clock import now_ms
from tapete_runtime.rpc.access import STAFF, Caller, allow
from tapete_runtime.rpc.fields import checked_id, checked_why
from tapete_runtime.service import ServiceRuntime
from tapete_wallet import errors, store
from tapete_wallet.ledger import Ledger
from tapete_wallet.orders.refunds import Refund
from tapete_wallet.staff.day_totals import DayTotals
from tapete_wallet.staff.losses import losses_at
from tapete_wallet.unit_of_work import Refunded

_MOST_DAYS = 1000


class StaffApi:
    def __init__(self, runtime: ServiceRuntime, ledger: Ledger) -> None:
        self._runtime = runtime
        self._ledger = ledger

    @allow(*STAFF)
    async def refund_seat(self, request: pb.RefundSeatRequest, caller: Caller) -> pb.RefundSeatResponse:
        table, player = checked_id("table_id", request.table_id), checked_id("player_id", request.player_id)
        why = checked_why(request.why)
        await self._runtime.upgrade.require("refunds")
        async with self._runtime.db.read() as connection:
            lost = {each.player_id: each.amount for each in await losses_at(connection, table)}
        if player not in lost:
            raise errors.nothing_to_refund()
        refund = Refund(table, player, lost[player], caller.id, why, self._most_a_day(caller))
        return pb.RefundSeatResponse(amount=refund.amount, balance=await self._ledger.submit(refund))

    @allow(*STAFF)
    async def list_losses(self, request: pb.ListLossesRequest, caller: Caller) -> pb.ListLossesResponse:
        table = checked_id("table_id", request.table_id)
        async with self._runtime.db.read() as connection:
            listed = pb.ListLossesResponse(losses=await losses_at(connection, table))
            if (most := self._most_a_day(caller)) is not None:
                own = (await store.refunded_by(connection, [caller.id])).get(caller.id, Refunded())
                listed.left_today = max(0, most - own.on(now_ms() // DAY_MS))
        return listed

    @allow("lobby")
    async def list_day_totals(
        self, request: pb.ListDayTotalsRequest, caller: Caller
    ) -> pb.ListDayTotalsResponse:
        if not 0 <= request.last_day - request.first_day < _MOST_DAYS:
            raise invalid("last_day", f"Ask for 1 to {_MOST_DAYS} days.")
        return await DayTotals(self._runtime.db).between(request.first_day, request.last_day)

    def _most_a_day(self, caller: Caller) -> int | None:
        return self._runtime.settings.limits.support_refunds_per_day if caller.role is Role.SUPPORT else None
