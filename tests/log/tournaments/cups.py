"""Tournaments to try the rules on, and the steps that a lobby would take in them."""

from tapete_log.entries import commitment_to
from tapete_log.tournaments import steps
from tapete_log.tournaments.terms import TournamentTerms
from tapete_log.tournaments.tournament import Tournament

SECRET = bytes(32)
START, CALL_MS, LASTS_MS = 1000, 60_000, 600_000
PAIRS = {"table_sizes": [4], "in_pairs": True}
ARENA = {"kind": "arena", "lasts_ms": LASTS_MS, "fewest_entrants": 0}


def terms(**changes):
    usual = {
        "format": 1,
        "name": "Cup",
        "kind": "knockout",
        "game": "brisca",
        "rules": 2,
        "options": {},
        "clock_percent": 100,
        "table_sizes": [2],
        "in_pairs": False,
        "entry": 100,
        "rake": 0,
        "prizes": [10_000],
        "added": 0,
        "fewest_entrants": 4 if changes.get("in_pairs") else 2,
        "most_entrants": 2048,
        "starts_at": START,
        "lasts_ms": 0,
        "call_ms": CALL_MS,
        "linked_only": False,
    }
    return TournamentTerms(**usual | changes)


def opened(**changes):
    return steps.Opened(
        at=0, terms=terms(**changes), commitment=commitment_to(SECRET), by="olga", why="a test"
    )


def result(seats, winners=(), *, absent=(), scores=None, finished=True):
    scores = (scores or [int(seat in winners) for seat in range(seats)]) if finished else []
    return steps.Result(
        ended_at=0, finished=finished, scores=scores, winners=list(winners), absent=list(absent)
    )


class Cup(Tournament):
    """Players are single letters, unless there are too many."""

    def __init__(self, players="", partners=None, **changes):
        super().__init__("cup", opened(**changes))
        for player in players:
            self.enter(player, (partners or {}).get(player, ""))

    def enter(self, player, partner=""):
        hold = f"hold-{player}" if self.terms.entry else ""
        self.apply(steps.Entered(at=self.at, player=player, partner=partner, hold=hold))

    def start(self):
        self.apply(steps.Started(at=START, secret=SECRET.hex()))
        return self

    @property
    def calls(self):
        return list(self.play.called)

    def seat(self, players):
        self.apply(step := steps.Paired(at=self.at, table=self.next_table, players=list(players)))
        return step.table

    def end_table(self, table, winners=(), **how):
        seats = len(self.tables[table].players)
        self.apply(steps.Played(at=self.at, table=table, result=result(seats, winners, **how)))

    def play_next(self, winners=(), **how):
        """The knockout's oldest call. Gives its players, by seat."""
        lineup = self.play.lineup(self.calls[0])
        self.end_table(self.seat(lineup), winners, **how)
        return lineup

    def miss_call(self, *players):
        self.apply(steps.Absent(at=self.at + CALL_MS, players=list(players)))

    def finish(self, barred=()):
        self.apply(self.ending(max(self.at, self.terms.ends_at), barred))
        return self.end

    def ranks(self):
        return {player: each.rank for each in self.standings() for player in each.players}
