"""What Ludo and Horses share."""

import random

import pytest

from tapete.games.v1.race_pb2 import RacePieceCaptured, RacePieceMoved, RaceThirdDouble
from tapete_rules.core.chance import Chance
from tapete_rules.testing import copy_of, positions, random_steps, seeded
from tests.rules.races import steps_of

both = pytest.mark.parametrize("game", ["ludo", "horses"])


@both
def test_nothing_depends_on_a_roll_before_it_is_thrown(game):
    spent = 0
    for match in positions(game, 4, 0, count=60):
        for seat in match.waiting_for():
            for move in set(match.legal_moves(seat)) - {"roll"}:
                one, other = copy_of(match), copy_of(match)
                other.chance = Chance(b"other dice")
                assert one.play(seat, move) == other.play(seat, move)
                assert (one.view(seat), one.legal_moves(seat)) == (other.view(seat), other.legal_moves(seat))
                spent += 1
    assert spent > 20


@both
def test_the_events_alone_keep_a_board_up_to_date(game):
    match = seeded(game, 4, 1)
    board = [steps_of(match, seat) for seat in range(4)]
    for steps in random_steps(match, random.Random(1)):
        for event in (event.message for step in steps for event in step.events):
            punished = isinstance(event, RaceThirdDouble) and event.HasField("piece")
            if punished or isinstance(event, RacePieceMoved | RacePieceCaptured):
                assert board[event.seat][event.piece] == event.from_step
                board[event.seat][event.piece] = getattr(event, "to_step", -1)
        assert board == match.pieces
