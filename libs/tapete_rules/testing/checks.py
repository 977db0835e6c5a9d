"""What every game must do. Each check is a function of a `Case`."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

from tapete_rules.catalogue import find_game
from tapete_rules.core.chance import Chance
from tapete_rules.core.game import StakeKind
from tapete_rules.core.match import Match
from tapete_rules.core.steps import Step
from tapete_rules.outcome_check import check_outcome
from tapete_rules.structured_moves import expand, structure
from tapete_rules.testing.case import Case
from tapete_rules.testing.random_play import (
    MOST_STEPS,
    copy_of,
    positions,
    random_match,
    random_steps,
    seeded,
)
from tapete_rules.testing.stacked import refused

_NONSENSE = ["", " ", "timeout", "play", "play 99z", "ball 1", "\0", "pläy 1o", "bet ٣", "x" * 5000, None]


def check_ending(game: str, match: Match) -> None:
    """The match is over, can be paid, and takes nothing more."""
    kind, outcome = find_game(game), match.outcome()
    if outcome is None:
        raise AssertionError("The match has not ended.")
    check_outcome(kind, match.seats, outcome)
    view: Any = match.view(None)
    _same(list(view.scores), list(outcome.scores), "The last view's scores are not the outcome's.")
    _same((match.waiting_for(), match.clock(), match.expire()), ([], None, []), "A finished match waits.")
    _require(not any(map(match.legal_moves, range(match.seats))), "A finished match has legal moves.")
    _require(outcome.winners or kind.stake in (StakeKind.BANKED, StakeKind.NONE), "A pot has no winner.")


def it_ends_under_random_play(case: Case) -> None:
    for seed in range(3):
        _require(not _new(case, seed).outcome(), "The match is over before its first move.")
        check_ending(case.game, random_match(case.game, case.seats, seed, case.options)[0])


def it_ends_under_timeouts_alone(case: Case) -> None:
    match, replayed = _new(case, 0), _new(case, 0)
    for _ in range(MOST_STEPS):
        if not (clock := match.clock()):
            break
        _require(clock.seconds > 0, "A turn has no time.")
        steps, after = match.expire(), match.clock()
        _require(all(step.by_house for step in steps), "A step at a deadline is not the house's.")
        _require(after is None or after.id != clock.id, "A deadline passes and no new turn begins.")
        _same([replayed.apply(step) for step in steps], steps, "The house's steps replay differently.")
    check_ending(case.game, match)


def its_steps_replay_to_the_same_state(case: Case) -> None:
    match, replayed = _new(case, 1), _new(case, 1)
    problem = "The same seed and moves give another match."
    for number, steps in enumerate(random_steps(match, random.Random(1))):
        _same([replayed.apply(Step(step.seat, step.move, step.by_house)) for step in steps], steps, problem)
        if number % 10 == 0:
            _same(_everything(replayed), _everything(match), problem)
    _same(_everything(replayed), _everything(match), problem)


def every_listed_move_is_accepted_in_any_spelling(case: Case) -> None:
    rng = random.Random(2)
    for match in _positions(case, 2):
        for seat in _some_seats(match):
            legal = match.legal_moves(seat)
            _same(len(set(legal)), len(legal), "A move is listed twice.")
            for move in (match.default_move(seat), match.parting_move(seat)):
                _require(move in (None, *legal), f"The house would play {move!r}, which is not legal.")
            spelled = [match.notation.spell(f" {move.upper().replace(' ', '  ')} ") for move in legal]
            _same(spelled, legal, "A listed move is not in its canonical spelling.")
            expanded = [text for move in structure(match.notation, legal) for text in expand(move)]
            _same(sorted(expanded), sorted(legal), "The structured moves are not the legal ones.")
            for move in _sample(rng, legal, 8):
                (step,) = copy_of(match).play(seat, move.upper())
                _same(step[:3], (seat, move, False), "A move gives another step.")


def an_unlisted_move_is_refused_and_changes_nothing(case: Case) -> None:
    rng, moves = random.Random(3), _moves_of_a_match(case)
    for match in _positions(case, 3):
        before = copy_of(match)
        seats: list[Any] = [*_some_seats(match), -1, case.seats, None]
        for seat in seats:
            tried: set[Any] = {*_sample(rng, moves, 25), *_NONSENSE}
            for move in tried - set(match.legal_moves(seat)):
                why = refused(match, seat, move)
                _require(re.fullmatch("[a-z_]+", why.code), f"The code {why.code!r} is not like_this.")
                _require(why.sentence.endswith("."), f"The refusal {why.code} needs a whole sentence.")
        _same(_everything(match), _everything(before), "A refused move has changed the match.")
        _same(match.expire(), before.expire(), "A refused move has changed what comes next.")


def permuting_what_a_seat_cannot_see_changes_nothing_that_it_is_told(case: Case) -> None:
    rng, moves = random.Random(4), _moves_of_a_match(case)
    for match in _positions(case, 4):
        for seat in (None, *_some_seats(match)):
            twin = _disguised(case, match, seat, rng, swaps=100)
            vars(twin.chance).update(vars(Chance(b"another future")))  # in place, as its parts share it
            _same(_visible(twin, seat), _visible(match, seat), f"Seat {seat} is shown something hidden.")
            if seat is not None:
                for move in set(_sample(rng, moves, 15)) - set(match.legal_moves(seat)):
                    one, other = (vars(refused(each, seat, move)) for each in (twin, match))
                    _same(one, other, f"The refusal of {move!r} gives away something hidden.")


def events_give_away_nothing_that_stays_hidden(case: Case) -> None:
    """A deadline passes in a match and its disguise. If the same things stay hidden, the events agree."""
    rng, compared = random.Random(5), 0
    for match in _positions(case, 5, count=30):
        for seat in (None, *_some_seats(match)):
            one, other = copy_of(match), _disguised(case, match, seat, rng, swaps=2)
            if any(one.legal_moves(late) and not other.legal_moves(late) for late in one.waiting_for()):
                continue  # having the turn can prove a card, and this disguise has taken it away
            events = [
                list(filter(None, (event.seen_by(seat) for step in copy.expire() for event in step.events)))
                for copy in (one, other)
            ]
            hidden = [sorted(map(repr, chain(*case.secrets(copy, seat)))) for copy in (one, other)]
            if hidden[0] == hidden[1] and one.view(seat) == other.view(seat):
                _same(events[0], events[1], f"An event tells seat {seat} something hidden.")
                compared += 1
    _require(compared > 1, "No two positions could be compared.")


def a_seat_hears_of_every_step_that_changes_its_choices(case: Case) -> None:
    """A table sends a seat nothing for another's step that has no event for it and leaves the clock alone."""
    match = _new(case, 6)
    for step in random_match(case.game, case.seats, 6, case.options)[1][:1500]:
        clock, waiting = match.clock(), match.waiting_for()
        before = {seat: match.legal_moves(seat) for seat in _some_seats(match) if seat != step.seat}
        match.apply(step)
        for seat, legal in before.items():
            if match.clock() == clock and not any(event.seen_by(seat) for event in step.events):
                now = match.legal_moves(seat), match.waiting_for()
                _same(now, (legal, waiting), f"Seat {seat} is not told of {step.move!r}.")
        if step.seat is not None and step.seat not in waiting and waiting and not match.outcome():
            _same(match.clock(), clock, "A move out of turn restarts the clock.")


CHECKS: tuple[Callable[[Case], None], ...] = (
    it_ends_under_random_play,
    it_ends_under_timeouts_alone,
    its_steps_replay_to_the_same_state,
    every_listed_move_is_accepted_in_any_spelling,
    an_unlisted_move_is_refused_and_changes_nothing,
    permuting_what_a_seat_cannot_see_changes_nothing_that_it_is_told,
    events_give_away_nothing_that_stays_hidden,
    a_seat_hears_of_every_step_that_changes_its_choices,
)


def _require(is_so: object, problem: str) -> None:
    if not is_so:
        raise AssertionError(problem)


def _same(one: object, other: object, problem: str) -> None:
    if one != other:
        raise AssertionError(f"{problem}\n{one!r}\nis not\n{other!r}")


def _new(case: Case, seed: int) -> Match:
    return seeded(case.game, case.seats, seed, case.options)


def _positions(case: Case, seed: int, count: int = 25) -> Iterator[Match]:
    return positions(case.game, case.seats, seed, case.options, count=count)


def _some_seats(match: Match) -> Sequence[int]:
    """Every seat of a table, or a few of a room."""
    return range(match.seats) if match.seats <= 8 else (0, match.seats // 2, match.seats - 1)


def _visible(match: Match, seat: int | None) -> tuple[object, ...]:
    """All that a seat, or a spectator, can learn by looking."""
    own = () if seat is None else (match.legal_moves(seat), match.default_move(seat))
    return match.view(seat), match.waiting_for(), match.clock(), match.outcome(), own


def _everything(match: Match) -> list[tuple[object, ...]]:
    return [_visible(match, seat) for seat in (None, *_some_seats(match))]


def _moves_of_a_match(case: Case) -> list[str]:
    return sorted({step.move for step in random_match(case.game, case.seats, "moves", case.options)[1]})


def _sample(rng: random.Random, moves: Sequence[str], count: int) -> list[str]:
    return rng.sample(moves, min(count, len(moves)))


def _disguised(case: Case, match: Match, seat: int | None, rng: random.Random, *, swaps: int) -> Match:
    """A copy in which some of what the seat cannot see has changed places."""
    twin = copy_of(match)
    places = [(pile, index) for pile in case.secrets(twin, seat) for index in range(len(pile))]
    picks = iter(rng.choices(places, k=2 * swaps) if places else ())
    for (one, here), (other, there) in zip(picks, picks, strict=True):
        one[here], other[there] = other[there], one[here]
    return twin
