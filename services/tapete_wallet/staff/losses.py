"""What each player lost in a match, from the transfers that paid it. None of that changes once it is settled."""

import json

import sqlalchemy as sa

from tapete.v1.wallet_pb2 import Loss
from tapete_log.accounts import of_player
from tapete_log.rulings import refund_key
from tapete_runtime.db.statements import Connection, among
from tapete_wallet.schema import holds, transfers

_settled_at = sa.select(transfers.c.position).where(transfers.c.key == sa.bindparam("settlement"))
_HOLDS = (
    sa.select(holds.c.player, holds.c.amount, holds.c.closed)
    .where(holds.c.settled == _settled_at.correlate(None).scalar_subquery())
    .order_by(holds.c.opened)
)
_AT = sa.select(transfers.c.postings).where(among(transfers.c.position, "positions"))
_UNDER = sa.select(transfers).where(among(transfers.c.key, "keys"))


async def losses_at(connection: Connection, table: str) -> list[Loss]:
    """A hold is closed by its match's settlement, or before that by a cash-out."""
    staked = await connection.rows(_HOLDS, settlement=f"settle:{table}")
    payments = [
        *await connection.rows(_AT, positions={hold.closed for hold in staked}),
        *await connection.rows(_UNDER, keys=[f"forfeit:{table}"]),
    ]
    paid = [json.loads(payment.postings) for payment in payments]
    losses = {
        refund_key(table, hold.player): Loss(player_id=hold.player, amount=lost)
        for hold in staked
        if (lost := hold.amount - sum(each.get(of_player(hold.player), 0) for each in paid)) > 0
    }
    for refund in await connection.rows(_UNDER, keys=losses):
        losses[refund.key].MergeFrom(Loss(refunded_ms=refund.at, who=refund.who, why=refund.why))
    return list(losses.values())
