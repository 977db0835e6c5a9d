"""Loading and saving a batch's unit of work, and reading balances and statements."""

from collections.abc import Collection, Sequence
from dataclasses import fields

import sqlalchemy as sa

from tapete_log.accounts import PLAYER_PREFIX, of_player
from tapete_log.export_format import Terms
from tapete_log.rulings import Received
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import AnyRow, Connection, among
from tapete_wallet import stored_limits, stored_tournaments
from tapete_wallet.schema import (
    accounts,
    bars,
    entries,
    holds,
    lines,
    received,
    refunders,
    refusals,
    terms,
    transfers,
)
from tapete_wallet.unit_of_work import NOT_YET, Account, Bar, Hold, Outcome, Refunded, UnitOfWork, Wanted

LAST_POSITION = sa.select(sa.func.coalesce(sa.func.max(transfers.c.position), 0))
_HOLD_FIELDS = [each.name for each in fields(Hold)]
_HOLDS = sa.select(holds.c.hold, *(holds.c[name] for name in _HOLD_FIELDS)).where(among(holds.c.hold, "ids"))
_OUTCOMES = sa.union_all(
    sa.select(transfers.c.key, transfers.c.request, transfers.c.answer, sa.literal_column("''")).where(
        among(transfers.c.key, "paid")
    ),
    sa.select(refusals.c.key, refusals.c.request, sa.literal_column("0"), refusals.c.error).where(
        among(refusals.c.key, "refused")
    ),
)
_ACCOUNTS = sa.select(accounts).where(among(accounts.c.account, "names"))
_CHANGED_ACCOUNTS = _ACCOUNTS.where(accounts.c.position > sa.bindparam("since"))
_BARS = sa.select(bars).where(among(bars.c.player, "players"))
_RECEIVED = sa.select(received).where(among(received.c.player, "players"))
_REFUNDERS = sa.select(refunders).where(among(refunders.c.who, "names"))
_TERMS_AT = (
    sa.select(terms)
    .where(terms.c.position <= sa.bindparam("then"))
    .order_by(terms.c.position.desc())
    .limit(1)
)
# A stake is held before its table is decided, so its transfer names none. The hold does, once the match is paid.
_table_of_hold = sa.select(holds.c.table_id).where(holds.c.hold == transfers.c.holds).scalar_subquery()
_table = sa.case((transfers.c.kind == "hold", _table_of_hold), else_=transfers.c.table_id)
_entered = sa.select(entries.c.tournament).where(entries.c.hold == transfers.c.holds).scalar_subquery()
_STATEMENT = (
    sa.select(lines, *transfers.c["at", "key", "kind", "who", "why"], _table.label("table_id"))
    .add_columns(_entered.label("entered"))
    .join(transfers, transfers.c.position == lines.c.position)
    .where(lines.c.account == sa.bindparam("name"), lines.c.position < sa.bindparam("before"))
    .order_by(lines.c.position.desc())
    .limit(sa.bindparam("most"))
)


async def load_unit_of_work(connection: Connection, wanted: Wanted) -> UnitOfWork:
    known_holds, outcomes = {}, {}
    if wanted.holds:
        known_holds = {row[0]: Hold(*row[1:]) for row in await connection.rows(_HOLDS, ids=wanted.holds)}
    if wanted.keys:
        rows = await connection.rows(_OUTCOMES, paid=wanted.keys, refused=wanted.keys)
        outcomes = {row[0]: Outcome(*row[1:]) for row in rows}
    names = wanted.accounts | {of_player(hold.player) for hold in known_holds.values() if hold.player}
    tournaments, known_entries = await stored_tournaments.load(connection, wanted)
    names |= {of_player(entry.player) for entry in known_entries.values()}
    known_accounts = {name: Account() for name in names if not name.startswith(PLAYER_PREFIX)}
    for name, *columns in await connection.rows(_ACCOUNTS, names=names):
        known_accounts[name] = Account(*columns)
    rows = await connection.rows(_BARS, players=wanted.bars) if wanted.bars else []
    known_bars = {row.player: Bar(row.barred, row.version) for row in rows}
    latest = await terms_at(connection, NOT_YET) if wanted.terms else None
    position = await connection.value(LAST_POSITION)
    uow = UnitOfWork(position, now_ms(), outcomes, known_accounts, known_holds, known_bars, latest)
    uow.tournaments, uow.entries = tournaments, known_entries
    for player, *columns in (
        await connection.rows(_RECEIVED, players=wanted.received) if wanted.received else ()
    ):
        uow.received[player] = Received(*columns)
    uow.refunders = await refunded_by(connection, wanted.refunders)
    # Until there are terms a replica of 0.1.0 may be running, which would not keep the totals.
    await stored_limits.load(connection, uow, wanted.limits if latest else ())
    return uow


async def save_unit_of_work(connection: Connection, uow: UnitOfWork) -> None:
    await connection.insert(transfers, uow.transfers)
    await connection.insert(refusals, uow.refusals)
    await connection.insert(lines, uow.lines())
    await connection.insert(
        terms, [{"who": each.by, **each.model_dump(include=set(terms.c.keys()))} for each in uow.new_terms]
    )
    await connection.upsert(
        bars, [{"player": player, **bar._asdict()} for player, bar in uow.changed_bars.items()]
    )
    await connection.upsert(
        accounts,
        [
            {
                "account": name,
                "balance": each.balance,
                "held": each.held,
                "entered": each.entered,
                "position": each.position,
            }
            for name, each in uow.changed_accounts.items()
        ],
    )
    await connection.upsert(
        holds,
        [
            {"hold": hold_id, **{name: getattr(hold, name) for name in _HOLD_FIELDS}}
            for hold_id, hold in uow.changed_holds.items()
        ],
    )
    await connection.upsert(
        received, [{"player": key, **each._asdict()} for key, each in uow.received.items()]
    )
    await connection.upsert(
        refunders, [{"who": who, **each._asdict()} for who, each in uow.refunders.items()]
    )
    await stored_tournaments.save(connection, uow)
    await stored_limits.save(connection, uow)


async def refunded_by(connection: Connection, names: Collection[str]) -> dict[str, Refunded]:
    rows = await connection.rows(_REFUNDERS, names=names) if names else []
    return {row.who: Refunded(row.day, row.coins) for row in rows}


async def terms_at(connection: Connection, position: int) -> Terms | None:
    """The latest at or before a position."""
    if (row := await connection.row(_TERMS_AT, then=position)) is None:
        return None
    fields = row._asdict()
    return Terms(rulings=2, by=fields.pop("who"), **fields)


async def accounts_of(
    connection: Connection, players: Collection[str], since: int = -1
) -> dict[str, Account]:
    """By player, those that have changed after the position `since`."""
    rows = await connection.rows(_CHANGED_ACCOUNTS, names=map(of_player, players), since=since)
    return {row.account.removeprefix(PLAYER_PREFIX): Account(*row[1:]) for row in rows}


async def statement_of(connection: Connection, player: str, before: int, most: int) -> Sequence[AnyRow]:
    return await connection.rows(_STATEMENT, name=of_player(player), before=before, most=most)
