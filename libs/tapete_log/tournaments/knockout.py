"""A knockout's bracket: one side goes on from each match, until one is left."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tapete_log.faults import LogFault
from tapete_log.tournaments.draw import first_round
from tapete_log.tournaments.standings import Standing
from tapete_log.tournaments.steps import Absent, Paired, Played
from tapete_log.tournaments.tables import best_seats
from tapete_log.tournaments.terms import TournamentTerms

MOST_VOIDS = 10
"""Of one match. Something is then wrong that playing it again will not mend."""


@dataclass(eq=False)
class Side:
    players: tuple[str, ...]
    place: int
    """In the draw, from 1."""
    played: int = 0
    is_out: bool = False
    has_forfeited: bool = False


@dataclass(eq=False)
class BracketMatch:
    round: int
    index: int
    sides: list[Side] = field(default_factory=list)
    """In the order of the draw."""
    awaited: int = 0
    """How many matches of the round before it has yet to hear from."""
    called_at: int = 0
    table: str = ""
    """Its latest."""
    voids: int = 0
    is_decided: bool = False
    winner: Side | None = None

    @property
    def contenders(self) -> list[Side]:
        return [side for side in self.sides if not side.is_out]

    @property
    def players(self) -> list[str]:
        return [player for side in self.contenders for player in side.players]


class Knockout:
    def __init__(self, terms: TournamentTerms, drawn: Sequence[tuple[str, ...]], at: int) -> None:
        self._terms = terms
        self._a_table = 2 if terms.in_pairs else terms.seats
        self.sides = [Side(players, place) for place, players in enumerate(drawn, 1)]
        self.match_of: dict[str, BracketMatch] = {}
        """By player: their next match, or the last that they had."""
        self.called: dict[BracketMatch, None] = {}
        """The matches that wait for their players, oldest first."""
        self.is_stuck = False
        groups = first_round(len(drawn), self._a_table)
        self.rounds = [[BracketMatch(1, index) for index in range(len(groups))]]
        while (count := len(self.rounds[-1])) > 1:
            number, indexes = len(self.rounds) + 1, range(count // self._a_table)
            self.rounds.append([BracketMatch(number, index, awaited=self._a_table) for index in indexes])
        for match, places in zip(self.rounds[0], groups, strict=True):
            for place in places:
                self._place(self.sides[place], match)
            self._call(match, at)

    def is_done(self, at: int) -> bool:
        return self.rounds[-1][0].is_decided

    def lineup(self, match: BracketMatch) -> list[str]:
        """By seat. Where the game has no table for so few, house bots fill the next larger, and can win nothing."""
        players = match.players
        if self._terms.in_pairs:
            return players[::2] + players[1::2]
        size = next(size for size in self._terms.table_sizes if size >= len(players))
        return players + [""] * (size - len(players))

    def pair(self, step: Paired) -> None:
        match = self._called_match(step.players)
        if step.players != (lineup := self.lineup(match)):
            sentence = "These are not the seats that the bracket gives."
            raise LogFault("wrong_pairing", sentence, expected=lineup, found=step.players)
        del self.called[match]
        match.table = step.table

    def take_result(self, step: Played, players: Sequence[str]) -> None:
        match, result = self.match_of[players[0]], step.result
        absent = {players[seat] for seat in result.absent}
        if not result.finished:
            self._forfeit(match, absent)
            match.voids += not absent
            self.is_stuck |= match.voids >= MOST_VOIDS
            self._call(match, step.at)
            return
        best, contenders = {players[seat] for seat in best_seats(players, result)}, match.contenders
        for side in contenders:
            side.played += 1
            side.has_forfeited = absent.issuperset(side.players)
        self._decide(
            match, next((side for side in contenders if best.intersection(side.players)), None), step.at
        )

    def take_absence(self, step: Absent) -> None:
        match = self._called_match(step.players)
        if not set(match.players).issuperset(step.players):
            raise LogFault("wrong_pairing", "The absent players are not of one match.", found=step.players)
        if step.at < (until := match.called_at + self._terms.call_ms):
            sentence = "A player forfeits before their call has run out."
            raise LogFault("early_timeout", sentence, expected=until, found=step.at)
        self._forfeit(match, set(step.players))
        if len(match.contenders) < 2:
            self._call(match, step.at)

    def standings(self) -> Iterator[Standing]:
        """By the round reached. Within it, a side that lost is ahead of one that forfeited."""
        for side in self.sides:
            reached = self.match_of[side.players[0]].round
            merit = reached, not side.is_out, not side.has_forfeited
            never_came = side.has_forfeited and not side.played
            yield Standing(side.players, None if never_came else merit, reached, side.played, side.is_out)

    def _called_match(self, players: Sequence[str]) -> BracketMatch:
        match = self.match_of.get(players[0]) if players else None
        if match is None or match not in self.called:
            raise LogFault(
                "wrong_pairing", "No match of the bracket is due for these players.", found=players
            )
        return match

    def _forfeit(self, match: BracketMatch, absent: set[str]) -> None:
        for side in match.contenders:
            if absent.intersection(side.players):
                side.is_out = side.has_forfeited = True

    def _place(self, side: Side, match: BracketMatch) -> None:
        match.sides = sorted([*match.sides, side], key=lambda each: each.place)
        self.match_of |= dict.fromkeys(side.players, match)

    def _call(self, match: BracketMatch, at: int) -> None:
        if len(contenders := match.contenders) > 1:
            match.called_at, self.called[match] = at, None
        else:
            self._decide(match, contenders[0] if contenders else None, at)

    def _decide(self, match: BracketMatch, winner: Side | None, at: int) -> None:
        self.called.pop(match, None)
        match.is_decided, match.winner = True, winner
        for side in match.sides:
            side.is_out = side is not winner
        if match.round < len(self.rounds):
            following = self.rounds[match.round][match.index // self._a_table]
            following.awaited -= 1
            if winner:
                self._place(winner, following)
            if not following.awaited:
                self._call(following, at)
