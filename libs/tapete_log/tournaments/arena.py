"""An arena: for a set time, whoever is free may be seated, and each player scores for themselves."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tapete_log.faults import LogFault
from tapete_log.tournaments.draw import Partners, partner_of
from tapete_log.tournaments.standings import Standing
from tapete_log.tournaments.steps import Paired, Played
from tapete_log.tournaments.tables import best_seats
from tapete_log.tournaments.terms import TournamentTerms

WIN, DRAW = 2, 1


class Arena:
    def __init__(self, terms: TournamentTerms, named: Partners) -> None:
        """`named` grows as players enter."""
        self._terms = terms
        self._named = named
        self.points: Counter[str] = Counter()
        self._played: Counter[str] = Counter()
        self.last_table: dict[str, str] = {}
        self.walked_out_at: dict[str, int] = {}
        """Both by player. The lobby goes by them in pairing."""

    def is_done(self, at: int) -> bool:
        return at >= self._terms.ends_at

    def pair(self, step: Paired) -> None:
        players = step.players
        if self.is_done(step.at):
            raise LogFault(
                "wrong_pairing", "The arena's time is up.", expected=self._terms.ends_at, found=step.at
            )
        if not len(set(players) & self._named.keys()) == len(players) == self._terms.seats:
            raise LogFault("wrong_pairing", "This is not a full table of entrants.", found=players)
        for seat, player in enumerate(players):
            if partner_of(player, self._named) not in ("", players[seat - 2]):
                raise LogFault("wrong_pairing", f"{player} is parted from their partner.", found=players)
        self.last_table |= dict.fromkeys(players, step.table)

    def take_result(self, step: Played, players: Sequence[str]) -> None:
        self.walked_out_at |= {players[seat]: step.at for seat in step.result.absent}
        if step.result.finished:
            best = best_seats(players, step.result)
            sides = {seat % 2 if self._terms.in_pairs else seat for seat in best}
            self._played.update(players)
            self.points.update({players[seat]: WIN if len(sides) == 1 else DRAW for seat in best})

    def standings(self) -> Iterator[Standing]:
        for player in self._named:
            points, played = self.points[player], self._played[player]
            yield Standing((player,), (points,) if played else None, points, played)
