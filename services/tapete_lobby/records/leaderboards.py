"""Each game's leaderboards: by day, by week, of all time, and by rating.

But for ratings, they come out the same in whatever order results arrive.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from tapete.v1 import records_pb2 as pb
from tapete.v1.events_pb2 import MatchEnded
from tapete_lobby.accounts.names import names_of
from tapete_lobby.records import ratings
from tapete_lobby.records.feed import Entry
from tapete_lobby.records.results import has_won, is_ranked, is_ranked_by_score
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.schema import players, standings, value_counts
from tapete_runtime.db.statements import Connection, among

_DAY_MS = 24 * 3_600_000
_SPANS = {pb.LEADERBOARD_PERIOD_DAY: ("day", _DAY_MS), pb.LEADERBOARD_PERIOD_WEEK: ("week", 7 * _DAY_MS)}
_A_MONDAY_MS = 4 * _DAY_MS

_HIDDEN = "barred/"
"""Before the name of the board on which a barred player's standing waits, unseen, for their reinstatement."""

Place = Sequence[int | str]
TOP: Place = (-(2**62), 0, "")

_order = (standings.c.negated, standings.c.reached_at, standings.c.player)
_place = sa.tuple_(*(sa.bindparam(column.name, type_=column.type) for column in _order))
_lines = sa.select(standings).where(standings.c.board == sa.bindparam("board")).limit(sa.bindparam("most"))
_BELOW = _lines.where(sa.tuple_(*_order) > _place).order_by(*_order)
_ABOVE = _lines.where(sa.tuple_(*_order) < _place).order_by(*(column.desc() for column in _order))
_BARRED = sa.select(players.c.id).where(among(players.c.id, "ids"), players.c.suspended | players.c.deleted)
_VALUE_COUNTS = (
    sa.select(value_counts.c.negated, value_counts.c.players)
    .where(value_counts.c.board == sa.bindparam("board"))
    .order_by(value_counts.c.negated)
)


class Board(NamedTuple):
    name: str
    game: str
    starts_ms: int = 0
    ends_ms: int = 0


@dataclass
class Standing:
    id: str
    board: str
    player: str
    negated: int
    """Minus the value, so that the whole order is ascending, and one comparison finds a page."""
    reached_at: int

    @property
    def place(self) -> Place:
        return self.negated, self.reached_at, self.player


@dataclass
class _ValueCount:
    id: str
    board: str
    negated: int
    players: int = 0


def board_of(game: str, period: pb.LeaderboardPeriod.ValueType, at_ms: int) -> Board:
    if period not in _SPANS:
        return Board(f"{game}/all", game)
    span, length = _SPANS[period]
    starts = at_ms - (at_ms - _A_MONDAY_MS) % length
    return Board(f"{game}/{span}/{starts // _DAY_MS}", game, starts, starts + length)


def rating_board_of(game: str) -> Board:
    return Board(f"{game}/rating", game)


async def record(connection: Connection, entries: Sequence[Entry]) -> None:
    matches = [event.match_ended for _, event in entries if is_ranked(event.match_ended)]
    marks = [
        (mark, _keep_best if is_ranked_by_score(each.game) else _add_win)
        for each in matches
        for mark in _marks(each)
    ]
    for match, player, points in await ratings.record(connection, matches):
        board = rating_board_of(match.game).name
        marks.append((Standing(f"{board}/{player}", board, player, -points, match.ended_ms), _replace))
    lines = Repository(connection, standings, Standing)
    await lines.by_id(mark.id for mark, _ in marks)
    barred = await connection.rows(_BARRED, ids={mark.player for mark, _ in marks}) if marks else []
    hidden = {row.id for row in barred}
    moves: Counter[tuple[str, int]] = Counter()
    for mark, combine in marks:
        mark.board = _HIDDEN * (mark.player in hidden) + mark.board
        line = lines.add(mark)
        if line is not mark:
            moves[line.board, line.negated] -= 1
            combine(line, mark)
        moves[line.board, line.negated] += 1
    await lines.save()
    await _recount(connection, moves)


def _add_win(line: Standing, mark: Standing) -> None:
    line.negated, line.reached_at = line.negated - 1, max(line.reached_at, mark.reached_at)


def _keep_best(line: Standing, mark: Standing) -> None:
    if (mark.negated, mark.reached_at) < (line.negated, line.reached_at):
        _replace(line, mark)


def _replace(line: Standing, mark: Standing) -> None:
    line.negated, line.reached_at = mark.negated, mark.reached_at


async def hide_barred(connection: Connection, is_barred: Mapping[str, bool]) -> None:
    """Take these players' standings off their boards, or put them back."""
    lines = Repository(connection, standings, Standing)
    moves: Counter[tuple[str, int]] = Counter()
    for line in await lines.having("player", is_barred):
        moves[line.board, line.negated] -= 1
        line.board = _HIDDEN * is_barred[line.player] + line.board.removeprefix(_HIDDEN)
        moves[line.board, line.negated] += 1
    await lines.save()
    await _recount(connection, {place: change for place, change in moves.items() if change})


async def _recount(connection: Connection, moves: Mapping[tuple[str, int], int]) -> None:
    """`moves` is the change in how many players have each value, by board and negated value."""

    totals = Repository(connection, value_counts, _ValueCount)
    await totals.by_id(f"{board}/{negated}" for board, negated in moves)
    for (board, negated), change in moves.items():
        totals.add(_ValueCount(f"{board}/{negated}", board, negated)).players += change
    await totals.save(without={total.id for total in totals.known.values() if not total.players})


async def below(connection: Connection, board: Board, place: Place, most: int) -> list[Standing]:
    return await _read(connection, _BELOW, board, place, most)


async def around(connection: Connection, board: Board, player: str, each_side: int) -> list[Standing]:
    own = await Repository(connection, standings, Standing).get(f"{board.name}/{player}")
    if own is None or own.board != board.name:
        return []
    above = await _read(connection, _ABOVE, board, own.place, each_side)
    return [*reversed(above), own, *await below(connection, board, own.place, each_side)]


async def shown(connection: Connection, board: Board, lines: Sequence[Standing]) -> pb.Leaderboard:
    totals = await connection.rows(_VALUE_COUNTS, board=board.name)
    names = await names_of(connection, [line.player for line in lines])
    ahead = passed = 0
    listed = []
    for line in lines:
        while passed < len(totals) and totals[passed].negated < line.negated:
            ahead, passed = ahead + totals[passed].players, passed + 1
        name = names.get(line.player, "")
        listed.append(
            pb.Standing(rank=ahead + 1, player_id=line.player, display_name=name, value=-line.negated)
        )
    return pb.Leaderboard(
        standings=listed,
        by_score=is_ranked_by_score(board.game),
        players=sum(total.players for total in totals),
        starts_ms=board.starts_ms,
        ends_ms=board.ends_ms,
    )


async def _read(
    connection: Connection, query: sa.Executable, board: Board, place: Place, most: int
) -> list[Standing]:
    bounds = {column.name: value for column, value in zip(_order, place, strict=True)}
    return await Repository(connection, standings, Standing).load(
        query, board=board.name, most=most, **bounds
    )


def _marks(match: MatchEnded) -> Iterator[Standing]:
    """The lines that this match would make on empty boards."""
    by_score = is_ranked_by_score(match.game)
    for period in pb.LeaderboardPeriod.values():
        board = board_of(match.game, period, match.ended_ms).name
        for seat in match.seats:
            if by_score or has_won(seat):
                value = seat.score if by_score else 1
                yield Standing(f"{board}/{seat.player_id}", board, seat.player_id, -value, match.ended_ms)
