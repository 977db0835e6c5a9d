"""Wins in a row, counted in the order that each player's matches started, whatever order results come in."""

from collections.abc import Iterable
from typing import Literal

from tapete.v1 import events_pb2 as events
from tapete_log.record import Record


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
    """The match number of each player who is yet to be counted."""
    pool: str
    """Empty unless the match counts for a streak."""
    winners: list[str]
    wins_needed: int
    opponents_needed: int


def waiting_of(match: events.MatchEnded) -> Waiting:
    counts = match.jackpot == events.JACKPOT_KIND_STREAK and match.kind == events.END_KIND_FINISHED
    won = (
        seat for seat in match.seats if seat.winner and seat.jackpot_eligible and not (seat.away or seat.left)
    )
    return Waiting(
        table=match.table_id,
        numbers={seat.player_id: seat.match_number for seat in match.seats},
        pool=match.pool if counts else "",
        winners=[seat.player_id for seat in won] if counts else [],
        wins_needed=match.streak_wins,
        opponents_needed=match.streak_opponents,
    )


class Streaks:
    """It needs the tally of every player of a result that it is given or holds, and all their waiting results."""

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

    def arrive(self, result: Waiting) -> list[tuple[Waiting, list[str]]]:
        """Count all that can now be counted. Gives each match in which streaks were completed, and by whom."""
        for player, number in result.numbers.items():
            if number <= self.tally(player).counted or (player, number) in self._by_number:
                raise ValueError(f"Player {player} has two matches with the number {number}.")
        self._keep(result)
        completed, to_try = [], [result]
        while to_try:
            result = to_try.pop(0)
            players = self._countable(result)
            if players and result.pool and (champions := self._count_streaks(result)):
                completed.append((result, champions))
            for player in players:
                to_try += self._advance(result, player)
        return completed

    def _keep(self, result: Waiting) -> None:
        self.waiting[result.table] = result
        self._by_number.update(dict.fromkeys(result.numbers.items(), result))

    def _countable(self, result: Waiting) -> list[str]:
        """A streak match waits for all its seats, so that two streaks completed in it share one prize."""
        due = sorted(
            player for player, number in result.numbers.items() if self.tally(player).counted + 1 == number
        )
        return [] if result.pool and len(due) < len(result.numbers) else due

    def _advance(self, result: Waiting, player: str) -> list[Waiting]:
        number = self.tally(player).counted = result.numbers.pop(player)
        del self._by_number[player, number]
        if not result.numbers:
            del self.waiting[result.table]
        following = self._by_number.get((player, number + 1))
        return [following] if following else []

    def _count_streaks(self, result: Waiting) -> list[str]:
        champions = []
        for player in sorted(result.numbers):
            streaks = self.tally(player).streaks
            earlier = streaks.pop(result.pool, [])
            if player not in result.winners:
                continue
            wins = [*earlier, sorted(set(result.numbers) - {player})]
            if len(wins) < result.wins_needed:
                streaks[result.pool] = wins
            elif len(set().union(*wins)) >= result.opponents_needed:
                champions.append(player)
            else:
                streaks[result.pool] = wins[1:]  # too few opponents: the next win is judged on the last five
        return champions
