"""Each player's matches and totals."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import sqlalchemy as sa

from tapete.v1 import records_pb2 as pb
from tapete.v1.events_pb2 import END_KIND_FINISHED, MatchEnded, SeatResult
from tapete_lobby.catalogue import is_rated
from tapete_lobby.records.feed import Entry, stored_event
from tapete_lobby.records.rating_model import SETTLED_AFTER
from tapete_lobby.records.ratings import ratings_of
from tapete_lobby.records.results import counts, has_won, is_ranked_by_score
from tapete_lobby.storage import schema
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.schema import feed, history, prizes, unsettled
from tapete_log.tournaments.tables import tournament_of
from tapete_rules import GAMES
from tapete_runtime.db.statements import AnyRow, Connection

NEWEST = (2**62, "")

_order = (history.c.ended_at, history.c.table_id)
_jackpot = sa.select(sa.func.sum(prizes.c.amount)).where(
    prizes.c.table_id == history.c.table_id, prizes.c.player == history.c.player
)
_settled = (
    feed.alias()
)  # read from the feed itself, so that a match is never shown as paid without its forfeit
_settlement = sa.select(_settled.c.event).where(_settled.c.key == "settled:" + history.c.table_id)
_MATCHES = (
    sa.select(
        *_order,
        feed.c.event,
        _jackpot.scalar_subquery().label("jackpot"),
        _settlement.scalar_subquery().label("settlement"),
        sa.exists().where(unsettled.c.id == history.c.table_id).label("unsettled"),
    )
    .join(feed, feed.c.position == history.c.position)
    .where(
        history.c.player == sa.bindparam("player"),
        sa.tuple_(*_order) < sa.tuple_(sa.bindparam("at", type_=sa.BigInteger), sa.bindparam("table")),
    )
    .order_by(*(column.desc() for column in _order))
    .limit(sa.bindparam("most"))
)


@dataclass
class _Totals:
    id: str
    """`PLAYER/GAME`."""
    played: int = 0
    won: int = 0
    abandoned: int = 0
    with_bots: int = 0
    staked: int = 0
    paid: int = 0
    jackpots: int = 0
    forfeits: int = 0
    best_score: int | None = None

    def add(self, match: MatchEnded, seat: SeatResult) -> None:
        is_finished = match.kind == END_KIND_FINISHED
        if is_finished or seat.paid != seat.held:  # a void does not undo the rounds played against the bank
            self.staked, self.paid = self.staked + seat.held, self.paid + seat.paid
        if not counts(match):
            self.with_bots += is_finished
            return
        self.played += 1
        self.won += has_won(seat)
        self.abandoned += seat.left
        if is_ranked_by_score(match.game) and (self.best_score is None or seat.score > self.best_score):
            self.best_score = seat.score


async def record(connection: Connection, entries: Sequence[Entry]) -> None:
    seats = [
        (f"{seat.player_id}/{event.match_ended.game}", position, event.match_ended, seat)
        for position, event in entries
        for seat in event.match_ended.seats
        if seat.player_id
    ]
    won = [
        (f"{prize.player_id}/{event.pool_moved.pool.partition(':')[0]}", position, event.pool_moved, prize)
        for position, event in entries
        for prize in event.pool_moved.prizes
    ]
    passed_on = [  # from the settlement, which tells what the wallet did pay
        (f"{seat.player_id}/{event.match_settled.match.game}", seat.forfeit)
        for _, event in entries
        for seat in event.match_settled.match.seats
        if seat.forfeit
    ]
    totals = Repository(connection, schema.statistics, _Totals)
    await totals.by_id([key for key, *_ in (*seats, *won)] + [key for key, _ in passed_on])
    lines, awards = [], []
    for key, position, match, seat in seats:
        totals.add(_Totals(key)).add(match, seat)
        where = {"player": seat.player_id, "table_id": match.table_id, "position": position}
        lines.append({**where, "ended_at": match.ended_ms})
    for key, position, award, prize in won:
        totals.add(_Totals(key)).jackpots += prize.amount
        where = {"player": prize.player_id, "table_id": award.table_id, "position": position}
        awards.append({**where, "amount": prize.amount})
    for key, coins in passed_on:
        totals.add(_Totals(key)).forfeits += coins
    await connection.insert(history, lines)
    await connection.insert(prizes, awards)
    await totals.save()


async def statistics_of(connection: Connection, player: str) -> list[pb.GameStatistics]:
    games = {f"{player}/{game}": game for game in GAMES}
    found = await Repository(connection, schema.statistics, _Totals).by_id(games)
    figures = {key: asdict(found[key]) for key in games if key in found}
    shown = {key: pb.GameStatistics(game=games[each.pop("id")], **each) for key, each in figures.items()}
    rated = [key for key in shown if is_rated(GAMES[games[key]])]
    for key, rating in (await ratings_of(connection, rated)).items():
        if rating.is_settled:
            shown[key].rating = rating.points
        else:
            shown[key].matches_until_rated = SETTLED_AFTER - rating.matches
    return list(shown.values())


async def matches_before(
    connection: Connection, player: str, at: int, table: str, most: int
) -> list[pb.PlayedMatch]:
    rows = await connection.rows(_MATCHES, player=player, at=at, table=table, most=most)
    return [_played(row, player) for row in rows]


def _played(row: AnyRow, player: str) -> pb.PlayedMatch:
    match = stored_event(row.event).match_ended
    players = [seat.player_id for seat in match.seats]
    own = match.seats[players.index(player)]
    settled_seats = stored_event(row.settlement or b"").match_settled.match.seats
    return pb.PlayedMatch(
        table_id=match.table_id,
        game=match.game,
        kind=match.kind,
        void_reason=match.void_reason,
        stake=match.stake,
        private=match.private,
        opened_ms=match.opened_ms,
        ended_ms=match.ended_ms,
        player_ids=players,
        seat=players.index(player),
        score=own.score,
        won=has_won(own),
        left=own.left,
        staked=own.held,
        paid=own.paid,
        jackpot=int(row.jackpot or 0),
        forfeit=settled_seats[players.index(player)].forfeit if settled_seats else 0,
        settled=not row.unsettled,
        tournament_id=tournament_of(match.table_id),
    )
