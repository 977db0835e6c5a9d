"""A simulated deployment that also holds tournaments, and gives rewards and top-ups."""

from hashlib import sha256

from tapete.v1.table_pb2 import TablePlan
from tapete_log.entries import commitment_to
from tapete_log.export_format import Terms, TournamentStep
from tapete_log.opening import playable_opening
from tapete_log.results import match_ended
from tapete_log.rulings import beat_the_bots
from tapete_log.table_log import TableLog
from tapete_log.tournaments import steps
from tapete_log.tournaments.payments import payment_for
from tapete_log.tournaments.tables import result_of
from tapete_log.tournaments.terms import TournamentTerms
from tapete_log.tournaments.tournament import Tournament
from testkit.simulated_deployment import DAILY_GRANT, GRANT, MINUTE, SimulatedDeployment, seed_of

SECRET = bytes(range(32))
HOUR = 60 * MINUTE
GIVEN = {
    "reward": 50,
    "rewards_per_day": 120,
    "top_up": 1000,
    "broke_below": 100,
    "top_up_every_ms": 4 * HOUR,
}
USUAL_TERMS = {
    "format": 1,
    "name": "The cup",
    "kind": "knockout",
    "game": "cinquillo",
    "rules": 1,
    "options": {},
    "clock_percent": 100,
    "table_sizes": [2],
    "in_pairs": False,
    "entry": 100,
    "rake": 1000,
    "prizes": [7000, 3000],
    "added": 40,
    "fewest_entrants": 2,
    "most_entrants": 4,
    "starts_at": 0,
    "lasts_ms": 0,
    "call_ms": MINUTE,
    "linked_only": False,
}
"""Four entries, less 40 of rake and with 40 added, make prizes of 280 and 120."""


class Club(SimulatedDeployment):
    def __init__(self):
        super().__init__()
        self.tournaments, self.steps = {}, {}
        granted = {"starting_grant": GRANT, "daily_grant": DAILY_GRANT, "by": "settings", "why": ""}
        self.terms = self.add(
            "ledger", Terms(position=0, at=0, rulings=2, since=self.now, **granted, **GIVEN)
        )

    def announce(self, name, **terms):
        terms = TournamentTerms(**USUAL_TERMS | terms)
        opened = steps.Opened(
            at=self.now, terms=terms, commitment=commitment_to(SECRET), by="olga", why="fun"
        )
        self.tournaments[name], self.steps[name] = Tournament(name, opened), []
        self._record(name, opened, ())
        return self.tournaments[name]

    def step(self, name, kind, /, **fields):
        tournament, step = self.tournaments[name], kind(at=self.now, **fields)
        tournament.apply(step)
        self._record(name, step, tournament.named if tournament.end else [fields.get("player")])

    def enter(self, name, *players):
        for player in players:
            self.hold(hold := f"{name}-{player}", player, self.tournaments[name].terms.entry)
            del self.holds[hold]
            self.step(name, steps.Entered, player=player, partner="", hold=hold)

    def begin(self, name):
        self.step(name, steps.Started, secret=SECRET.hex())

    def seat(self, name, players=None):
        """By default, the knockout's next match."""
        tournament = self.tournaments[name]
        players = players or tournament.play.lineup(next(iter(tournament.play.called)))
        self.step(name, steps.Paired, table=(table := tournament.next_table), players=players)
        return self.unstaked(table, players)

    def count(self, name, log):
        self.step(name, steps.Played, table=log.table, result=result_of(match_ended(log)))

    def play_next(self, name, players=None):
        self.count(name, self.finish(self.seat(name, players)))

    def end(self, name):
        self.step(name, steps.Finished, **self.tournaments[name].ending(0, ()).model_dump(exclude={"at"}))

    def unstaked(self, table, players, *, private=False):
        """A match of Cinquillo that has begun. An empty name is a house bot."""
        plan = TablePlan(
            table_id=table, game="cinquillo", clock_percent=100, ready_ms=15_000, private=private
        )
        for player in players:
            seed_hash = sha256(seed_of(table, player)).digest() if player else b""
            plan.seats.add(player_id=player, entry=1, seed_hash=seed_hash)
        secret = seed_of(table, "")
        log = self.live[table] = TableLog(
            table, secret, playable_opening(plan, commitment_to(secret)), self.now
        )
        for seat, player in enumerate(players):
            if player:
                log.append(self.now, "ready", seat, seed_of(table, player).hex())
        log.append(self.now, "start")
        return log

    def play_a_bot(self, player, *, wins):
        """Gives the table of the first match that ends so."""
        self.open_account(player)
        while True:
            self.tables += 1
            log = self.finish(self.unstaked(f"t{self.tables}", [player, ""]))
            if bool(beat_the_bots(match_ended(log))) == wins:
                return log.table

    def reward(self, player, table, coins):
        self.post(f"reward:{table}", "reward", {f"player:{player}": coins, "house": -coins}, table=table)

    def top_up(self, player, coins):
        self.post(f"top_up:{player}:{self.now}", "top_up", {f"player:{player}": coins, "issued": -coins})

    def leave_with(self, player, coins):
        self.open_account(player)
        self.credit(player, coins - self.balances[f"player:{player}"], by="olga")

    def _record(self, name, step, whose):
        tournament = self.tournaments[name]
        record = TournamentStep(position=0, at=0, tournament=name, seq=tournament.seq, step=step)
        self.steps[name].append(self.add("ledger", record))
        if tournament.end:
            del self.steps[name]
        if due := payment_for(name, tournament.seq, step, dict.fromkeys(whose, tournament.terms.entry)):
            self.post(due.key, due.kind, due.postings, due.holds)

    def _state(self, part):
        unfinished = [step for own in self.steps.values() for step in own] if part == "ledger" else []
        return [*super()._state(part), *unfinished]


def a_walkover():
    """The knockout `cup`, with a withdrawal, a voided match, and an absence that decides it."""
    club = Club()
    club.announce("cup", most_entrants=2)
    club.enter("cup", "eva")
    club.step("cup", steps.Withdrawn, player="eva", hold="cup-eva")
    club.enter("cup", "ana", "ben")
    club.begin("cup")
    club.count("cup", club.void(club.seat("cup")))
    club.now += MINUTE
    club.step("cup", steps.Absent, players=["ben"])
    club.end("cup")
    return club


def a_season(cut=lambda club: None):
    """The knockout `cup` of four, the arena `hour`, and `rain`, which is called off. `cut` is called now and then."""
    club = Club()
    cup = club.announce("cup")
    club.announce("rain")
    club.enter("rain", "ana", "eva")
    club.enter("cup", "eva", "ana")
    cut(club)
    club.step("cup", steps.Withdrawn, player="eva", hold="cup-eva")
    club.enter("cup", "ben", "cai", "dee")
    club.begin("cup")
    club.count("cup", club.void(club.seat("cup")))
    log = club.seat("cup")
    cut(club)
    club.finish(log)
    cut(club)
    club.count("cup", log)
    club.step("rain", steps.CalledOff, by="olga", why="rain")
    while cup.play.called:
        club.play_next("cup")
    cut(club)
    club.end("cup")

    club.announce("hour", kind="arena", starts_at=club.now, lasts_ms=HOUR, fewest_entrants=0, added=0)
    club.begin("hour")
    club.enter("hour", "ana", "ben", "cai")
    club.play_next("hour", ["ana", "ben"])
    club.now += HOUR
    cut(club)
    club.end("hour")
    club.now += HOUR
    return club
