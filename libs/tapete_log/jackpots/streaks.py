"""Wins in a row, counted in the order that each player's matches started, whatever order results come in."""

from collections import deque
from collections.abc import Iterable
from typing import Literal

from tapete.v1 import events_pb2 as events
from tapete_log.jackpots.pools import pool_of
from tapete_log.record import Record
from tapete_log.rulings import FIRST_RULINGS, dodgers


class Tally(Record):
    """One player's count."""

    type: Literal["tally"] = "tally"
    player: str
    counted: int = 0
    """Every staked match of theirs up to this number has been counted."""
    streaks: dict[str, list[list[str]]] = {}
    """By pool: for each win in a row, its opponents."""


class Waiting(Record):
    """A result that has arrived, and has seats that are yet to be counted."""

    type: Literal["waiting"] = "waiting"
    table: str
    numbers: dict[str, int]
    """The match number of each player who is yet to be counted. While a winner is, the others stay here too,
    as the winner's opponents."""
    pool: str
    """Empty unless the match counts for a streak."""
    winners: list[str]
    wins_needed: int
    opponents_needed: int
    dodgers: list[str] | None = None
    """Only in a match that was dodged: whose streaks it resets. The others' stay as they are."""

    def stored(self) -> str:
        """Its JSON. Without dodgers it is the record that 0.1.0 reads."""
        return self.model_dump_json(exclude_none=True)


def waiting_of(match: events.MatchEnded, rulings: int) -> Waiting:
    is_streak = match.jackpot == events.JACKPOT_KIND_STREAK
    counts = is_streak and match.kind == events.END_KIND_FINISHED
    dodged_by = dodgers(match) if is_streak and rulings > FIRST_RULINGS else []
    won = (
        seat for seat in match.seats if seat.winner and seat.jackpot_eligible and not (seat.away or seat.left)
    )
    return Waiting(
        table=match.table_id,
        numbers={seat.player_id: seat.match_number for seat in match.seats},
        pool=pool_of(match, rulings) if counts or dodged_by else "",
        winners=[seat.player_id for seat in won] if counts else [],
        wins_needed=match.streak_wins,
        opponents_needed=match.streak_opponents,
        dodgers=dodged_by or None,
    )


class Streaks:
    """It needs the tally of every player of a result that it is given or holds, and each waiting result that a
    player's count can reach.

    A player waits only for their own earlier matches, so that one missing result does not hold up everyone who
    meets them. The exception is a win that completes a streak: it waits for the match's other winners, who may
    share the prize.
    """

    def __init__(self, tallies: Iterable[Tally] = (), waiting: Iterable[Waiting] = ()) -> None:
        self.tallies = {tally.player: tally for tally in tallies}
        self.waiting: dict[str, Waiting] = {}
        self._by_number: dict[tuple[str, int], Waiting] = {}
        for result in waiting:
            self._keep(result)

    def tally(self, player: str) -> Tally:
        if player not in self.tallies:
            self.tallies[player] = Tally(player=player)
        return self.tallies[player]

    def has_heard_of(self, player: str, number: int) -> bool:
        return number <= self.tally(player).counted or (player, number) in self._by_number

    def arrive(self, result: Waiting) -> list[tuple[Waiting, list[str]]]:
        """Count all that can now be counted. Gives each match in which streaks were completed, and by whom."""
        for player, number in result.numbers.items():
            if self.has_heard_of(player, number):
                raise ValueError(f"Player {player} has two matches with the number {number}.")
        return self.resume(result)

    def resume(self, result: Waiting) -> list[tuple[Waiting, list[str]]]:
        """As `arrive`, for a result that may have been counted in part."""
        self._keep(result)
        completed, to_try = [], deque([result])
        while to_try:
            result = to_try.popleft()
            players, champions = self._countable(result)
            if champions:
                completed.append((result, champions))
            for player in players:
                self._count(result, player, is_champion=player in champions)
                if following := self._by_number.get((player, result.numbers[player] + 1)):
                    to_try.append(following)
            self._forget_counted(result)
        return completed

    def _uncounted(self, result: Waiting) -> dict[str, int]:
        return {player: n for player, n in sorted(result.numbers.items()) if n > self.tally(player).counted}

    def _keep(self, result: Waiting) -> None:
        self.waiting[result.table] = result
        self._by_number.update(dict.fromkeys(self._uncounted(result).items(), result))

    def _countable(self, result: Waiting) -> tuple[list[str], list[str]]:
        """Who can be counted now, and which of them complete a streak."""
        uncounted = self._uncounted(result)
        due = [player for player, number in uncounted.items() if self.tally(player).counted + 1 == number]
        champions = [player for player in due if self._completes(result, player)]
        if any(winner in uncounted and winner not in due for winner in result.winners):
            return [player for player in due if player not in champions], []
        return due, champions

    def _wins_with(self, result: Waiting, player: str) -> list[list[str]]:
        """The player's latest wins in a row, this match included. Older ones no longer matter."""
        if player not in result.winners:
            return []
        earlier = self.tally(player).streaks.get(result.pool, [])
        return [*earlier, sorted(set(result.numbers) - {player})][-result.wins_needed :]

    def _completes(self, result: Waiting, player: str) -> bool:
        wins = self._wins_with(result, player)
        is_long_enough = bool(wins) and len(wins) >= result.wins_needed
        return is_long_enough and len(set().union(*wins)) >= result.opponents_needed

    def _count(self, result: Waiting, player: str, *, is_champion: bool) -> None:
        tally, wins = self.tally(player), self._wins_with(result, player)
        if is_champion or not wins:
            if result.dodgers is None or player in result.dodgers:
                tally.streaks.pop(result.pool, None)
        else:
            # With too few opponents a streak stays one win short: the next is judged on the last five.
            tally.streaks[result.pool] = wins if len(wins) < result.wins_needed else wins[1:]
        tally.counted = result.numbers[player]
        del self._by_number[player, tally.counted]

    def _forget_counted(self, result: Waiting) -> None:
        uncounted = self._uncounted(result)
        if uncounted.keys().isdisjoint(result.winners):
            result.numbers = uncounted
        if not uncounted:
            self.waiting.pop(result.table, None)
