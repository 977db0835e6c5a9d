"""The rulings on money that are made beside a log, from its result, so that they hold whichever clients played.

Version 1 is release 0.1.0's. Version 2 adds forfeits, dodging, rewards, top-ups, a pool for each seat count, and
pools that never fall. It applies from the point that ledger and journal each mark when the upgrade is finished.
"""

from typing import NamedTuple

from tapete.v1.events_pb2 import END_KIND_FINISHED, END_KIND_VOIDED, MatchEnded
from tapete_log.export_format import Terms
from tapete_log.table_log import NOT_READY
from tapete_rules import GAMES, Game, StakeKind

FIRST_RULINGS, RULINGS = 1, 2
DAY_MS = 86_400_000


def forfeits_due(match: MatchEnded, terms: Terms | None) -> dict[str, int]:
    """By player, what the wallet adds to a settlement. `terms` are the ledger's latest before it, if it has any.

    A match that ended before the upgrade has none, since its news may have come from a table of 0.1.0.
    """
    if terms is None or match.ended_ms < terms.since:
        return {}
    return {seat.player_id: seat.forfeit for seat in match.seats if seat.forfeit}


def refund_key(table: str, player: str) -> str:
    """Of the transfer that gives a player back what they lost in a match, which can therefore be made only once."""
    return f"loss:{table}:{player}"


def dodgers(match: MatchEnded) -> list[str]:
    """Who stopped a public staked table from starting: those who left it, or else those who were not ready.

    A room starts without them, so it has no dodgers.
    """
    if match.kind != END_KIND_VOIDED or match.void_reason != NOT_READY or match.private or not match.stake:
        return []
    if match.game in GAMES and GAMES[match.game].room:
        return []
    left = [seat.player_id for seat in match.seats if seat.left]
    return left or [seat.player_id for seat in match.seats if not seat.ready]


def is_rewarded(game: Game) -> bool:
    """Not Memory or Dobble, which a script plays perfectly, and not Blackjack, where nobody plays against the bots."""
    return game.stake is StakeKind.POT


def beat_the_bots(match: MatchEnded) -> str:
    """The only person at a public table of a pot game, if they were there at the end and won. Otherwise ""."""
    people = [seat for seat in match.seats if not seat.bot]
    if match.kind != END_KIND_FINISHED or match.private or len(people) != 1:
        return ""
    if (
        match.game not in GAMES
        or not is_rewarded(GAMES[match.game])
        or all(seat.winner for seat in match.seats)
    ):
        return ""
    return people[0].player_id if people[0].winner and not (people[0].left or people[0].away) else ""


class Received(NamedTuple):
    """What limits a player's next reward and top-up."""

    day: int = 0
    """Of their last reward, in days since 1970."""
    rewarded: int = 0
    """The coins of that day's rewards."""
    topped_up_at: int = 0

    def rewards_left(self, terms: Terms, at: int) -> int:
        return max(0, terms.rewards_per_day - self._as_of(at).rewarded)

    def reward_due(self, terms: Terms, at: int) -> int:
        return min(terms.reward, self.rewards_left(terms, at))

    def with_reward(self, coins: int, at: int) -> "Received":
        today = self._as_of(at)
        return today._replace(rewarded=today.rewarded + coins)

    def next_top_up_at(self, terms: Terms) -> int:
        return self.topped_up_at and self.topped_up_at + terms.top_up_every_ms

    def joined(self, other: "Received") -> "Received":
        """For two players who turn out to be one person: the tighter of each."""
        return max(self, other)._replace(topped_up_at=max(self.topped_up_at, other.topped_up_at))

    def _as_of(self, at: int) -> "Received":
        return self._replace(day=at // DAY_MS, rewarded=0) if at // DAY_MS > self.day else self


def top_up_due(terms: Terms, coins: int) -> int:
    """For a player who has so many, counting those that are held and entered."""
    return max(0, terms.top_up - coins) if coins < terms.broke_below else 0
