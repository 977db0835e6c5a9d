"""Reading and closing reports, and what becomes of them when an account is deleted."""

import functools
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from google.protobuf.json_format import MessageToDict
from prometheus_client import Gauge

from tapete.v1 import reports_pb2 as pb
from tapete_lobby.chat.messages import message_in
from tapete_lobby.errors import not_found
from tapete_lobby.reports.schema import report_quotes, reports
from tapete_lobby.storage.repository import deleting
from tapete_lobby.storage.unit_of_work import UnitOfWork, one_of
from tapete_rpc.errors import TapeteError
from tapete_runtime.db.database import Database
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.db.schema import changes
from tapete_runtime.db.statements import AnyRow, Connection, among

_CLOSING = "close report"
_OPEN_REPORTS = Gauge("tapete_open_reports", "Players' reports that no operator has closed.")

_id, _player = sa.bindparam("report_id", type_=sa.Text), sa.bindparam("player", type_=sa.Text)
_order = (reports.c.created_at, reports.c.id)
_ONE = sa.select(reports).where(reports.c.id == _id)
_QUOTES = sa.select(report_quotes).where(report_quotes.c.report == _id).order_by(report_quotes.c.position)
COUNT_OPEN = sa.select(sa.func.count()).where(one_of(reports.c.state, pb.REPORT_STATE_OPEN))
_FILED_BY = sa.select(reports).where(reports.c.reporter == _player).order_by(*_order)
_WAS_CLOSED = sa.select(sa.exists().where(changes.c.action == _CLOSING, changes.c.target == _id))
_CLOSE = (
    reports.update()
    .where(reports.c.id == _id)
    .values(
        state=pb.REPORT_STATE_CLOSED,
        closed_at=sa.bindparam("now"),
        closed_by=sa.bindparam("who"),
        why=sa.bindparam("because"),
    )
)
_CLOSE_QUOTES = (
    report_quotes.update().where(report_quotes.c.report == _id).values(closed_at=sa.bindparam("now"))
)
_CLOSED_WITH = sa.select(reports.c.id).where(
    (reports.c.reporter == _player) | (reports.c.player == _player), reports.c.closed_at.is_not(None)
)
_DELETE_QUOTES = report_quotes.delete().where(among(report_quotes.c.report, "ids"))
_DELETE_OWN_QUOTES = report_quotes.delete().where(
    report_quotes.c.player == _player, report_quotes.c.closed_at.is_not(None)
)


async def listed(
    connection: Connection, after: Sequence[int | str], most: int, **wanted: int | str
) -> list[pb.Report]:
    """After a time and an id. `wanted` are by column, and one that is 0 or empty is any."""
    filters = {name: value for name, value in wanted.items() if value}
    rows = await connection.rows(_listing(*filters), at=after[0], report_id=after[1], most=most, **filters)
    return [_report_in(row) for row in rows]


async def with_chat(connection: Connection, report_id: str) -> pb.GetReportResponse:
    if (row := await connection.row(_ONE, report_id=report_id)) is None:
        raise _unknown()
    quotes = await connection.rows(_QUOTES, report_id=report_id)
    return pb.GetReportResponse(report=_report_in(row), chat=map(message_in, quotes))


async def close(uow: UnitOfWork, report_id: str, who: str, why: str) -> None:
    """In a write with the whole store. What the report kept of deleted players goes now, and may be all of it."""
    connection = uow.connection
    if (row := await connection.row(_ONE, report_id=report_id)) is None:
        if await connection.value(_WAS_CLOSED, report_id=report_id):
            return
        raise _unknown()
    if row.state == pb.REPORT_STATE_CLOSED:
        return
    await connection.run(_CLOSE, report_id=report_id, now=uow.now, who=who, because=why)
    await connection.run(_CLOSE_QUOTES, report_id=report_id, now=uow.now)
    await record_change(connection, who, _CLOSING, report_id, why)
    speakers = [quote.player for quote in await connection.rows(_QUOTES, report_id=report_id)]
    for player in (await uow.players.by_id([row.reporter, row.player, *speakers])).values():
        if player.deleted:
            await erase(uow, player.id)


async def erase(uow: UnitOfWork, player: str) -> None:
    """The closed reports by or of the player, and their words in other closed reports. Open ones stay whole."""
    if ids := [row.id for row in await uow.connection.rows(_CLOSED_WITH, player=player)]:
        await uow.connection.run(_DELETE_QUOTES, ids=ids)
        await uow.connection.run(deleting(reports), ids=ids)
    await uow.connection.run(_DELETE_OWN_QUOTES, player=player)


async def own_data(connection: Connection, player: str) -> dict[str, Any]:
    """The reports that the player has made, without others' words or the operator's. Never those made of them."""
    filed = [_report_in(row) for row in await connection.rows(_FILED_BY, player=player)]
    for report in filed:
        report.display_name = report.closed_by = report.why = ""
    return {"filed": [MessageToDict(report, preserving_proto_field_name=True) for report in filed]}


async def count_open(db: Database) -> None:
    async with db.read() as connection:
        _OPEN_REPORTS.set(await connection.value(COUNT_OPEN))


@functools.cache
def _listing(*filters: str) -> sa.Executable:
    after = sa.tuple_(*_order) > sa.tuple_(sa.bindparam("at", type_=sa.BigInteger), _id)
    wanted = [reports.c[name] == sa.bindparam(name) for name in filters]
    return sa.select(reports).where(after, *wanted).order_by(*_order).limit(sa.bindparam("most"))


def _report_in(row: AnyRow) -> pb.Report:
    return pb.Report(
        id=row.id,
        state=row.state,
        created_ms=row.created_at,
        reporter_id=row.reporter,
        player_id=row.player,
        display_name=row.name,
        reason=row.reason,
        table_id=row.table_id,
        comment=row.comment,
        closed_ms=row.closed_at,
        closed_by=row.closed_by,
        why=row.why,
    )


def _unknown() -> TapeteError:
    return not_found("UNKNOWN_REPORT", "There is no such report.")
