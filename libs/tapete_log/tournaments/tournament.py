"""A tournament's state, which is only ever its steps applied in order."""

from collections.abc import Collection

from tapete_log.entries import commitment_to
from tapete_log.faults import LogFault
from tapete_log.tournaments import steps
from tapete_log.tournaments.arena import Arena
from tapete_log.tournaments.draw import drawn, partner_of
from tapete_log.tournaments.knockout import Knockout
from tapete_log.tournaments.standings import Standing, prizes_of, ranked
from tapete_log.tournaments.tables import table_id
from tapete_log.tournaments.terms import BadTerms


class Tournament:
    """The lobby takes each step through `apply`, and the audit takes them again."""

    def __init__(self, tournament_id: str, opened: steps.Step) -> None:
        """Raises LogFault unless the step opens a tournament on terms that are allowed."""
        if not isinstance(opened, steps.Opened) or not opened.by:
            raise _wrong("A tournament must begin with its terms, and who set them.")
        try:
            opened.terms.check()
        except BadTerms as error:
            raise LogFault("wrong_terms", str(error)) from None
        self.id, self.opened, self.terms = tournament_id, opened, opened.terms
        self.seq, self.at = 1, opened.at
        self.named: dict[str, str] = {}
        """Each entrant, in the order of entry, and the partner whom they named."""
        self.holds: dict[str, str] = {}
        """By entrant."""
        self.play: Knockout | Arena | None = None
        """None until it has begun."""
        self.tables: dict[str, steps.Paired] = {}
        """Those in play."""
        self.table_of: dict[str, str] = {}
        """By each player at one of those."""
        self.pairings = 0
        self.end: steps.Finished | steps.CalledOff | None = None

    @property
    def next_table(self) -> str:
        return table_id(self.id, self.pairings + 1)

    @property
    def is_full(self) -> bool:
        return len(self.named) >= self.terms.most_entrants

    def takes_entries(self, at: int) -> bool:
        """A knockout whose time has come takes them until it is started, since that can take a moment."""
        is_closed = at >= self.terms.ends_at if self.terms.kind == "arena" else self.play is not None
        return not (is_closed or self.end)

    def is_due(self, at: int) -> bool:
        """Whether it is to start, or to be called off for having too few."""
        is_filled = self.is_full and self.terms.kind == "knockout"
        return not (self.play or self.end) and (is_filled or 0 < self.terms.starts_at <= at)

    def is_done(self, at: int) -> bool:
        """Whether nothing is left to play."""
        return self.play is not None and self.play.is_done(at) and not self.tables

    def odd_one_out(self) -> str:
        """In a knockout for pairs with an odd number of entrants: the last to enter who has no partner."""
        if self.terms.kind == "knockout" and self.terms.in_pairs and len(self.named) % 2:
            return next(player for player in reversed(self.named) if not partner_of(player, self.named))
        return ""

    def standings(self) -> list[Standing]:
        return self._ranked(self.end.barred if isinstance(self.end, steps.Finished) else ())

    def ending(self, at: int, barred: Collection[str]) -> steps.Finished | steps.CalledOff:
        """The last step, once it is done."""
        terms, entrants = self.terms, len(self.named)
        standings = self._ranked(set(barred))
        if not any(each.rank for each in standings):
            return steps.CalledOff(at=at, by="", why=steps.UNPLAYED)
        return steps.Finished(
            at=at,
            barred=sorted(self.named.keys() & barred),
            prizes=prizes_of(standings, terms.prizes, terms.prize_coins(entrants)),
            rake=terms.rake_on(entrants),
            added=terms.added,
        )

    def apply(self, step: steps.Step) -> None:
        """Take the next step, or raise LogFault and change nothing."""
        if self.end:
            code = "paid_twice" if isinstance(step, steps.Finished | steps.CalledOff) else "wrong_step"
            raise LogFault(code, "The tournament is over already.")
        if step.at < self.at:
            sentence = "The step is dated before the one that it follows."
            raise LogFault("time_runs_back", sentence, expected=self.at, found=step.at)
        self._take(step)
        self.seq, self.at = self.seq + 1, step.at

    def _take(self, step: steps.Step) -> None:
        match step:
            case steps.Entered():
                self._enter(step)
            case steps.Withdrawn():
                self._withdraw(step)
            case steps.Started():
                self._start(step)
            case steps.Paired():
                self._pair(step)
            case steps.Played():
                self._take_result(step)
            case steps.Absent() if isinstance(self.play, Knockout):
                self.play.take_absence(step)
            case steps.Finished():
                self._finish(step)
            case steps.CalledOff():
                self._call_off(step)
            case _:
                raise _wrong(f"A step of the kind {step.kind} cannot come here.")

    def _ranked(self, barred: Collection[str]) -> list[Standing]:
        return ranked(
            self.play.standings() if self.play else (Standing((each,)) for each in self.named), barred
        )

    def _enter(self, step: steps.Entered) -> None:
        if not self.takes_entries(step.at) or self.is_full or step.player in self.named or not step.player:
            raise _wrong("The tournament is closed or full, or the player has entered already.")
        if bool(step.hold) != bool(self.terms.entry):
            raise _wrong("An entry has a hold exactly if it costs coins.")
        if step.partner == step.player or (step.partner and not self.terms.in_pairs):
            raise _wrong("The player cannot have that partner.")
        self.named[step.player], self.holds[step.player] = step.partner, step.hold

    def _withdraw(self, step: steps.Withdrawn) -> None:
        if self.play or self.holds.get(step.player) != step.hold:
            raise _wrong("The tournament has begun, or has no such entry.")
        del self.named[step.player], self.holds[step.player]

    def _start(self, step: steps.Started) -> None:
        terms = self.terms
        if not self.is_due(step.at) or len(self.named) < terms.fewest_entrants or self.odd_one_out():
            raise _wrong(
                "The tournament starts before its time, twice, or without the entrants that it needs."
            )
        secret = _secret_in(step)
        if (actual := commitment_to(secret)) != self.opened.commitment:
            sentence = "The secret is not the one that the tournament committed to."
            raise LogFault("wrong_commitment", sentence, expected=self.opened.commitment, found=actual)
        if terms.kind == "arena":
            self.play = Arena(terms, self.named)
        else:
            self.play = Knockout(terms, drawn(secret, self.id, self.named, in_pairs=terms.in_pairs), step.at)

    def _pair(self, step: steps.Paired) -> None:
        if step.table != self.next_table:
            sentence = "The table is not the tournament's next."
            raise LogFault("missing_match", sentence, expected=self.next_table, found=step.table)
        if self.play is None or not self.table_of.keys().isdisjoint(step.players):
            raise LogFault("wrong_pairing", "The tournament has not begun, or a player is at another table.")
        self.play.pair(step)
        self.pairings += 1
        self.tables[step.table] = step
        self.table_of |= dict.fromkeys(filter(None, step.players), step.table)

    def _take_result(self, step: steps.Played) -> None:
        if self.play is None or step.table not in self.tables:
            raise _wrong("The result is of no table in play.")
        players, result = self.tables[step.table].players, step.result
        seats = set(range(len(players)))
        if len(result.scores) != len(seats) * result.finished or not seats >= {
            *result.winners,
            *result.absent,
        }:
            raise LogFault("wrong_result", "The result does not fit the table's seats.")
        self.play.take_result(step, players)
        del self.tables[step.table]
        for player in filter(None, players):
            del self.table_of[player]

    def _finish(self, step: steps.Finished) -> None:
        if not self.is_done(step.at):
            raise LogFault("missing_match", "The prizes are given before every match has been played.")
        if step != (due := self.ending(step.at, step.barred)):
            sentence = "The prizes or the rake are not those that the standings and the terms give."
            raise LogFault("wrong_prizes", sentence, expected=due.model_dump(), found=step.model_dump())
        self.end = step

    def _call_off(self, step: steps.CalledOff) -> None:
        has_cause = {
            steps.TOO_FEW: self.is_due(step.at) and len(self.named) < self.terms.fewest_entrants,
            steps.UNPLAYED: self.is_done(step.at),  # all who have a rank may have been barred
            steps.VOIDS: isinstance(self.play, Knockout) and self.play.is_stuck,
        }
        if not (step.why if step.by else has_cause.get(step.why)):
            raise _wrong("The tournament is called off for no reason that holds.")
        self.end = step


def _secret_in(step: steps.Started) -> bytes:
    try:
        return bytes.fromhex(step.secret)
    except ValueError:
        return b""


def _wrong(sentence: str) -> LogFault:
    return LogFault("wrong_step", sentence)
