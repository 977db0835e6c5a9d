"""Loading and saving players' limits. A batch in which nobody has any runs none of these statements."""

from collections.abc import Collection

import sqlalchemy as sa

from tapete_log.accounts import of_player
from tapete_log.rulings import DAY_MS
from tapete_runtime.db.statements import Connection, among
from tapete_wallet.play_limits import PlayLimits
from tapete_wallet.schema import accounts, entries, holds, lines, play_limits, transfers
from tapete_wallet.unit_of_work import NOT_YET, UnitOfWork

_LOOK_BACK_MS = 2 * DAY_MS
"""A loss counts from when its match was paid, and the stake came before that."""
_PAGE = 200

_BY_ID = sa.select(play_limits).where(among(play_limits.c.id, "ids"))
_OF_ACCOUNT = (
    sa.select(play_limits.c.state)
    .join(accounts, accounts.c.limits_id == play_limits.c.id)
    .where(accounts.c.account == sa.bindparam("name"))
)
_MOVE = (
    accounts.update().where(accounts.c.limits_id == sa.bindparam("old")).values(limits_id=sa.bindparam("new"))
)
_DELETE = play_limits.delete().where(play_limits.c.id == sa.bindparam("old"))
_ASSIGN = (
    accounts.update().where(accounts.c.account == sa.bindparam("name")).values(limits_id=sa.bindparam("new"))
)
_closing = transfers.alias()
_LINES = (
    sa.select(*lines.c["position", "amount"], *transfers.c["at", "kind"], holds.c.closed)
    .add_columns(
        _closing.c.at.label("closed_at"), entries.c.paid, entries.c.closed_at.label("entry_closed_at")
    )
    .join_from(lines, transfers, transfers.c.position == lines.c.position)
    .outerjoin(holds, holds.c.hold == transfers.c.holds)
    .outerjoin(_closing, _closing.c.position == holds.c.closed)
    .outerjoin(entries, entries.c.hold == transfers.c.holds)
    .where(lines.c.account == sa.bindparam("name"), lines.c.position < sa.bindparam("before"))
    .order_by(lines.c.position.desc())
    .limit(sa.bindparam("most"))
)


async def limits_of(connection: Connection, player: str, now: int) -> PlayLimits:
    state = await connection.value(_OF_ACCOUNT, name=of_player(player))
    return _as_of(state, now) if state else PlayLimits()


async def load(connection: Connection, uow: UnitOfWork, counted: Collection[str]) -> None:
    """Those of the loaded accounts. Each account in `counted` that has none begins with its past day's play."""
    if ids := {each.limits_id for each in uow.accounts.values() if each.limits_id}:
        uow.limits = {row.id: _as_of(row.state, uow.now) for row in await connection.rows(_BY_ID, ids=ids)}
    for name in counted:
        if (account := uow.accounts.get(name)) and not account.limits_id:
            limits = await _from_the_ledger(connection, name, uow.now)
            limits.at_stake = account.held + account.entered
            uow.begin_limits(name, limits)


async def save(connection: Connection, uow: UnitOfWork) -> None:
    """After the accounts, some of which may be new."""
    for name in uow.newly_limited:
        await connection.run(_ASSIGN, name=name, new=uow.accounts[name].limits_id)
    for old, new in uow.merged_limits:
        await connection.run(_MOVE, old=old, new=new)
        await connection.run(_DELETE, old=old)
    await connection.upsert(
        play_limits, [{"id": key, "state": each.model_dump_json()} for key, each in uow.limits.items()]
    )


def _as_of(state: str, now: int) -> PlayLimits:
    limits = PlayLimits.model_validate_json(state)
    limits.move_on(now)
    return limits


async def _from_the_ledger(connection: Connection, account: str, now: int) -> PlayLimits:
    """It is done once in an account's life. Lines come newest first, so what a hold paid is known before it."""
    limits, paid, before = PlayLimits(), dict[int, int](), NOT_YET
    while True:
        rows = await connection.rows(_LINES, name=account, before=before, most=_PAGE)
        for row in rows:
            if row.kind == "hold":
                limits.count_stake(-row.amount, row.at)
                if row.entry_closed_at:
                    limits.count_result(-row.amount, row.at, row.paid, row.entry_closed_at)
                elif row.closed != NOT_YET and row.entry_closed_at is None:
                    limits.count_result(-row.amount, row.at, paid.pop(row.closed, 0), row.closed_at)
            else:
                closing = row.position - (row.kind == "forfeit")  # which comes right after its settlement
                paid[closing] = paid.get(closing, 0) + row.amount
        if len(rows) < _PAGE or rows[-1].at < now - _LOOK_BACK_MS:
            limits.move_on(now)
            return limits
        before = rows[-1].position
