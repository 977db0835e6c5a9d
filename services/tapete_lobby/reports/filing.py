"""Making a report. It needs the reporter's scope."""

import sqlalchemy as sa
from prometheus_client import Counter

from tapete.v1 import reports_pb2 as pb
from tapete.v1.friends_pb2 import FRIEND_STATE_FRIEND, FRIEND_STATE_REQUEST_RECEIVED
from tapete_lobby.chat import messages
from tapete_lobby.chat.seats import ticket_at
from tapete_lobby.errors import refused
from tapete_lobby.friends.schema import friendships
from tapete_lobby.model.players import in_good_standing, known, new_id
from tapete_lobby.notifications.schema import notifications
from tapete_lobby.records.feed import ended_match
from tapete_lobby.reports.schema import report_quotes, reports
from tapete_lobby.storage.allowances import Allowances, Limit
from tapete_lobby.storage.schema import standings
from tapete_lobby.storage.unit_of_work import UnitOfWork, one_of

_FILED = Counter("tapete_reports", "Reports that players have made.", ["reason"])

_reporter, _player = sa.bindparam("reporter", type_=sa.Text), sa.bindparam("player", type_=sa.Text)
_EARLIER = sa.select(reports.c.id).where(
    reports.c.reporter == _reporter, reports.c.player == _player, reports.c.table_id == sa.bindparam("table")
)
_HAS_SEEN = sa.select(
    sa.exists().where(notifications.c.player == _reporter, notifications.c.sender == _player)
    | sa.exists().where(
        friendships.c.player == _reporter,
        friendships.c.other == _player,
        one_of(friendships.c.state, FRIEND_STATE_FRIEND, FRIEND_STATE_REQUEST_RECEIVED),
    )
    | sa.exists().where(standings.c.player == _player)
)


async def file_report(uow: UnitOfWork, reporter: str, asked: pb.ReportPlayerRequest, limit: Limit) -> str:
    """Of a request whose fields have been checked. Gives the report's id."""
    connection, player, table_id = uow.connection, asked.player_id, asked.table_id
    found = await uow.players.by_id([reporter, player])
    in_good_standing(found.get(reporter))
    if earlier := await connection.value(_EARLIER, reporter=reporter, player=player, table=table_id):
        return str(earlier)
    name = known(found.get(player)).name
    if not await _have_met(uow, reporter, player, table_id):
        raise refused(
            "NOT_MET", "You can report only a player whom you have met. Name the table where you did."
        )
    await Allowances(connection).spend(limit, reporter)

    report_id = new_id()
    row = {
        "id": report_id,
        "reporter": reporter,
        "player": player,
        "name": name,
        "table_id": table_id,
        "reason": asked.reason,
        "comment": asked.comment,
        "state": pb.REPORT_STATE_OPEN,
        "created_at": uow.now,
        "closed_by": "",
        "why": "",
    }
    await connection.insert(reports, [row])
    if table_id:
        await _quote_chat(uow, report_id, table_id, player)
    reason = pb.ReportReason.Name(asked.reason).removeprefix("REPORT_REASON_").lower()
    connection.after_commit.append(_FILED.labels(reason).inc)
    return report_id


async def _have_met(uow: UnitOfWork, reporter: str, player: str, table_id: str) -> bool:
    if not table_id:
        return bool(await uow.connection.value(_HAS_SEEN, reporter=reporter, player=player))
    if await ticket_at(uow, table_id, reporter) and await ticket_at(uow, table_id, player):
        return True
    match = await ended_match(uow.connection, table_id)
    return match is not None and {reporter, player} <= {seat.player_id for seat in match.seats}


async def _quote_chat(uow: UnitOfWork, report_id: str, table_id: str, player: str) -> None:
    """The player's own last messages are added, so that others' talk cannot push them out of the copy."""
    said = await messages.newest(uow.connection, table_id)
    said += await messages.newest_by(uow.connection, table_id, player)
    quotes = {each.position: {"report": report_id, **messages.columns_of(each)} for each in said}
    await uow.connection.insert(report_quotes, list(quotes.values()))
