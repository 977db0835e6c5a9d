"""The coins that have passed between each two players, to show who may be losing to a friend on purpose."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from tapete.v1 import figures_pb2 as pb
from tapete.v1.events_pb2 import MatchEnded
from tapete_lobby.accounts.names import names_of
from tapete_lobby.figures.schema import pairs
from tapete_lobby.records import feed
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.schema import history
from tapete_log.coin_flows import coins_passed
from tapete_runtime.db.statements import Connection

FEWEST_MATCHES, ONE_WAY_PERCENT = 5, 80

_below = sa.tuple_(sa.bindparam("value", type_=sa.BigInteger), sa.bindparam("last", type_=sa.Text))
_player, _most = sa.bindparam("player", type_=sa.Text), sa.bindparam("most", type_=sa.Integer)


def _ranked_by(coins: sa.ColumnElement[int], chosen: sa.ColumnElement[bool]) -> sa.Executable:
    listed = sa.select(pairs).where(chosen, sa.tuple_(coins, pairs.c.id) < _below)
    return listed.order_by(coins.desc(), pairs.c.id.desc()).limit(_most)


_SUSPECT = _ranked_by(pairs.c.suspect_coins, pairs.c.suspect_coins.is_not(None))
_OF_PLAYER = _ranked_by(
    pairs.c.given - pairs.c.given_back, (pairs.c.giver == _player) | (pairs.c.taker == _player)
)
_other, _when = history.alias(), history.c["ended_at", "table_id"]
_TOGETHER = (
    sa.select(*_when)
    .join(_other, (_other.c.ended_at == history.c.ended_at) & (_other.c.table_id == history.c.table_id))
    .where(history.c.player == _player, _other.c.player == sa.bindparam("other"), sa.tuple_(*_when) < _below)
    .order_by(*(column.desc() for column in _when))
    .limit(_most)
)


@dataclass
class Pair:
    id: str
    giver: str
    """Whichever has lost more to the other so far."""
    taker: str
    matches: int = 0
    private_matches: int = 0
    given: int = 0
    given_back: int = 0
    last_at: int = 0
    suspect_coins: int | None = None
    """What the taker has gained, while the pair is one to look at."""

    def add(self, match: MatchEnded, loser: str, coins: int) -> None:
        self.matches += 1
        self.private_matches += match.private
        self.last_at = max(self.last_at, match.ended_ms)
        if loser == self.giver:
            self.given += coins
        else:
            self.given_back += coins
        if self.given_back > self.given:
            self.giver, self.taker, self.given, self.given_back = (
                self.taker,
                self.giver,
                self.given_back,
                self.given,
            )
        is_one_way = 100 * self.given >= ONE_WAY_PERCENT * (self.given + self.given_back)
        self.suspect_coins = (
            self.given - self.given_back if is_one_way and self.matches >= FEWEST_MATCHES else None
        )


async def record(connection: Connection, entries: Sequence[feed.Entry]) -> None:
    flows = [
        ("/".join(sorted((loser, winner))), match, loser, winner, coins)
        for match in (event.match_settled.match for _, event in entries)
        for loser, winner, coins in _passed_in(match)
    ]
    known = Repository(connection, pairs, Pair)
    await known.by_id(key for key, *_ in flows)
    for key, match, loser, winner, coins in flows:
        known.add(Pair(key, loser, winner)).add(match, loser, coins)
    await known.save()


async def listed(connection: Connection, player: str, coins: int, last: str, most: int) -> list[Pair]:
    """After a place, which is a pair's net coins and its id."""
    statement, chosen = (_OF_PLAYER, {"player": player}) if player else (_SUSPECT, {})
    return await Repository(connection, pairs, Pair).load(
        statement, value=coins, last=last, most=most, **chosen
    )


async def shown(connection: Connection, found: Sequence[Pair]) -> list[pb.Pair]:
    names = await names_of(connection, {player for pair in found for player in (pair.giver, pair.taker)})
    return [
        pb.Pair(
            giver_id=pair.giver,
            giver_name=names.get(pair.giver, ""),
            taker_id=pair.taker,
            taker_name=names.get(pair.taker, ""),
            last_ms=pair.last_at,
            **{name: getattr(pair, name) for name in ("matches", "private_matches", "given", "given_back")},
        )
        for pair in found
    ]


async def matches_of(
    connection: Connection, giver: str, taker: str, at: int, last: str, most: int
) -> list[pb.PairMatch]:
    rows = await connection.rows(_TOGETHER, player=giver, other=taker, value=at, last=last, most=most)
    matches = await feed.paid_matches(connection, [row.table_id for row in rows])
    sign = {(giver, taker): 1, (taker, giver): -1}
    return [
        pb.PairMatch(
            match=match,
            given=sum(sign.get((loser, winner), 0) * coins for loser, winner, coins in _passed_in(match)),
        )
        for match in (matches[row.table_id] for row in rows)
    ]


def _passed_in(match: MatchEnded) -> list[tuple[str, str, int]]:
    return list(coins_passed(match, {seat.player_id: seat.forfeit for seat in match.seats}))
