"""The totals of each game on each day, and of each player on each day and in each month."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from tapete.v1.events_pb2 import MatchEnded
from tapete.v1.figures_pb2 import Winner
from tapete_lobby.accounts.names import names_of
from tapete_lobby.figures.schema import game_totals, player_totals
from tapete_lobby.records.feed import Entry
from tapete_lobby.storage.repository import Repository
from tapete_runtime.db.statements import Connection

ALL_GAMES = ""

_WINNERS = (
    sa.select(player_totals)
    .where(player_totals.c.board == sa.bindparam("name"), player_totals.c.net > 0)
    .order_by(player_totals.c.net.desc())
    .limit(sa.bindparam("most"))
)


@dataclass
class GameTotal:
    id: str
    day: str
    game: str
    players: int = 0
    matches: int = 0
    stakes: int = 0
    prizes: int = 0
    forfeits: int = 0
    to_pools: int = 0
    rake: int = 0

    def add(self, match: MatchEnded) -> None:
        self.matches += 1
        self.stakes += sum(seat.held for seat in match.seats)
        self.prizes += sum(seat.paid for seat in match.seats)
        self.to_pools += match.jackpot_share
        self.rake += match.rake


@dataclass
class _PlayerTotal:
    id: str
    """`BOARD/PLAYER`."""
    board: str
    """`PERIOD/GAME`. A day's is also the id of its `GameTotal`."""
    matches: int = 0
    net: int = 0


def day_of(time_ms: int) -> str:
    return datetime.fromtimestamp(time_ms // 1000, UTC).date().isoformat()


async def record(connection: Connection, entries: Sequence[Entry]) -> None:
    games, players = (
        Repository(connection, game_totals, GameTotal),
        Repository(connection, player_totals, _PlayerTotal),
    )
    gains = [gain for entry in entries for gain in _gains(entry)]
    matches = (match for _, event in entries for match in (event.match_ended, event.match_settled.match))
    await games.by_id(f"{day}/{game}" for match in matches for day, game in _days_and_games(match))
    await players.by_id(f"{board}/{player}" for board, player, _, _ in gains)
    for _, event in entries:
        for day, game in _days_and_games(event.match_ended):
            games.add(GameTotal(f"{day}/{game}", day, game)).add(event.match_ended)
        for day, game in _days_and_games(paid := event.match_settled.match):
            games.add(GameTotal(f"{day}/{game}", day, game)).forfeits += sum(
                seat.forfeit for seat in paid.seats
            )
    for board, player, played, coins in gains:
        total = players.add(_PlayerTotal(f"{board}/{player}", board))
        if played and not total.matches and board in games.known:
            games.known[board].players += 1
        total.matches, total.net = total.matches + played, total.net + coins
    await games.save()
    await players.save()


async def of_days(connection: Connection, days: Sequence[str]) -> list[GameTotal]:
    return await Repository(connection, game_totals, GameTotal).having("day", days)


async def winners(connection: Connection, period: str, game: str, most: int) -> list[Winner]:
    rows = await connection.rows(_WINNERS, name=f"{period}/{game}", most=most)
    totals = {row.id.rpartition("/")[2]: row for row in rows}
    names = await names_of(connection, totals)
    return [
        Winner(player_id=player, display_name=names.get(player, ""), matches=row.matches, net=row.net)
        for player, row in totals.items()
    ]


def _days_and_games(match: MatchEnded) -> list[tuple[str, str]]:
    return [(day_of(match.ended_ms), game) for game in (match.game, ALL_GAMES) if match.table_id]


def _gains(entry: Entry) -> Iterator[tuple[str, str, int, int]]:
    """Each board and player, with the matches and the coins that this entry adds."""
    event = entry[1]
    if event.HasField("pool_moved"):
        at, game = event.pool_moved.time_ms, event.pool_moved.pool.partition(":")[0]
        gains = [(prize.player_id, 0, prize.amount) for prize in event.pool_moved.prizes]
    elif event.HasField("match_ended"):
        at, game = event.match_ended.ended_ms, event.match_ended.game
        gains = [
            (seat.player_id, 1, seat.paid - seat.held) for seat in event.match_ended.seats if seat.player_id
        ]
    else:
        at, game = event.match_settled.match.ended_ms, event.match_settled.match.game
        gains = [
            (seat.player_id, 0, seat.forfeit) for seat in event.match_settled.match.seats if seat.forfeit
        ]
    day = day_of(at)
    for board in (f"{period}/{each}" for period in (day, day[:7]) for each in (game, ALL_GAMES)):
        yield from ((board, *gain) for gain in gains)
