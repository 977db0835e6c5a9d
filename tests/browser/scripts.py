"""Finding deals, and ways to play them, in which one seat makes every kind of move that a game has."""

import random
from dataclasses import dataclass, field

from tapete_rules import GAMES, new_match

MOST_DEALS, MOST_STEPS = 5000, 3000


@dataclass
class Script:
    game: str
    seats: int
    options: dict
    seed: bytes
    seat: int = 0
    """The one that the browser plays."""
    steps: list = field(default_factory=list)
    """Each a seat and its move. The house's own step has no seat."""
    firsts: dict = field(default_factory=dict)
    """By form of move: the step at which the browser first makes it."""

    def deal(self):
        version = GAMES[self.game].version
        return new_match(self.game, seats=self.seats, seed=self.seed, options=self.options, version=version)

    def first_pauses(self):
        """Seconds, by the step that first gives a pause of that length. Each is another thing to look at."""
        match, firsts = self.deal(), {}
        for number, (seat, move) in enumerate(self.steps):
            events = (event for step in take_step(match, seat, move) for event in step.events)
            firsts.setdefault(match.time_to_look(events), number)
        return {number: seconds for seconds, number in firsts.items() if seconds}


def take_step(match, seat, move):
    return match.expire() if seat is None else match.play(seat, move)


def at_random(match, seat, chance):
    return chance.choice(match.legal_moves(seat))


def scripts_for(game, seats, options=None, *, choose=at_random, last=(), without=()):
    """The first is a whole match. Any others stop once they have made the moves that it lacks.

    `last` are the forms that end a seat's match, which the first script leaves alone. `without` cannot be made here.
    """
    found, wanted = [], None
    for number in range(MOST_DEALS):
        script = Script(game, seats, options or {}, f"{game} {number}".encode())
        match = script.deal()
        wanted = set(match.notation.forms) - set(without) if wanted is None else wanted
        firsts = _play(script, match, wanted - set(() if found else last), choose, () if found else last)
        script.seat = max(range(seats), key=lambda seat: len(firsts[seat]))
        script.firsts = firsts[script.seat]
        if script.firsts and (found or match.outcome()):
            if found:
                del script.steps[max(script.firsts.values()) + 1 :]
            found.append(script)
            if not (wanted := wanted - script.firsts.keys()):
                return found
    raise AssertionError(f"No deal of {game} lets a seat play {wanted}.")


def _play(script, match, wanted, choose, avoided):
    chance, firsts = random.Random(script.seed), [{} for _ in range(script.seats)]
    form_of, verbs = match.notation.form_of, {form.split()[0] for form in wanted}
    while not match.outcome() and len(script.steps) < MOST_STEPS:
        new = (
            (seat, move)
            for seat in range(script.seats)
            if len(firsts[seat]) < len(wanted)
            for move in match.legal_moves(seat)
            if move.split()[0] in verbs and form_of(move) in wanted - firsts[seat].keys()
        )
        seat, move = next(new, (None, "")) if chance.random() < 0.7 else (None, "")
        if seat is None and (waiting := match.waiting_for()):
            seat, move = waiting[0], choose(match, waiting[0], chance)
            move = match.default_move(seat) if form_of(move) in avoided else move
        if seat is not None and form_of(move) in wanted:
            firsts[seat].setdefault(form_of(move), len(script.steps))
        take_step(match, seat, move)
        script.steps.append((seat, move))
    return firsts
