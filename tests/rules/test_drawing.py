"""What views and events say so that an app need not know the rules."""

import pytest

from tapete.games.v1 import race_pb2
from tapete.games.v1.common_pb2 import DealScore
from tapete.games.v1.race_pb2 import RaceBoard, RacePieceMoved, RacePlace
from tapete.games.v1.solitaire_pb2 import SolitaireMoved
from tapete_rules import Event
from tapete_rules.testing import copy_of, positions, random_match, seeded
from tests.rules.races import race

OUTSIDE, HOME = RacePlace(area=race_pb2.RACE_AREA_OUTSIDE), RacePlace(area=race_pb2.RACE_AREA_HOME)


def track(square):
    return RacePlace(area=race_pb2.RACE_AREA_TRACK, square=square)


def lane(square):
    return RacePlace(area=race_pb2.RACE_AREA_LANE, square=square)


def told(steps, kind):
    return [event.message for step in steps for event in step.events if isinstance(event.message, kind)]


def test_the_boards_are_those_of_the_rule_books():
    assert seeded("ludo", 4, 0).view(None).board == RaceBoard(
        track_squares=68,
        lane_squares=7,
        starts=[5, 22, 39, 56],
        turnings=[68, 17, 34, 51],
        safe=[5, 12, 17, 22, 29, 34, 39, 46, 51, 56, 63, 68],
    )
    assert seeded("horses", 4, 0).view(None).board == RaceBoard(
        track_squares=56, lane_squares=6, starts=[1, 15, 29, 43], turnings=[56, 14, 28, 42]
    )


def test_each_piece_has_its_place_and_a_move_its_path():
    match = race("ludo", "3-1", [62, 64, 71], [50])
    pieces = match.view(None).pieces
    assert list(pieces[0].places) == [track(67), lane(1), HOME, OUTSIDE]
    assert pieces[1].places[0] == track(4)  # 50 steps from 22, past 68
    (moved,) = told(match.play(0, "move 0 3"), RacePieceMoved)
    assert list(moved.path) == [track(68), lane(1), lane(2)]


@pytest.mark.parametrize("game", ["ludo", "horses"])
def test_a_race_says_where_each_legal_move_would_take_which_piece(game):
    verbs = set()
    for match in positions(game, 4, 0, count=100):
        view = match.view(None)
        assert [each.move for each in view.choices] == [
            m for m in match.legal_moves(view.turn) if m != "roll"
        ]
        for choice in view.choices:
            (moved,) = told(copy_of(match).play(view.turn, choice.move), RacePieceMoved)
            assert (moved.piece, moved.path[-1]) == (choice.piece, choice.to)
            verbs.add(choice.move.split()[0])
    assert verbs == {"enter", "move"}


def test_solitaire_says_which_cards_may_go_where():
    match = seeded("solitaire", 1, 0)
    match.face_up = {
        f"t{number}": [card] for number, card in enumerate(["9s", "9c", "ah", "2d", "2h", "4d", "4h"], 1)
    }
    match.face_up["t2"] = ["9c", "8d", "7s"]
    assert list(match.view(0).choices) == [
        SolitaireMoved(source="t3", target="f", cards=["ah"]),
        SolitaireMoved(source="t2", target="t1", cards=["8d", "7s"]),
    ]
    match.play(0, "resign")
    assert not match.view(0).choices


def test_views_have_the_total_that_ends_the_match():
    targets = {game: seeded(game, 4, 0).view(0).target for game in ("tute", "guinyot", "belote", "spades")}
    assert targets == {"tute": 101, "guinyot": 101, "belote": 501, "spades": 500}
    assert seeded("hearts", 4, 0).view(0).limit == 50


def test_there_is_time_to_look_at_each_trick_and_more_at_the_score():
    match, steps = random_match("brisca", 4, 0)
    assert [seconds for step in steps if (seconds := match.time_to_look(step.events))] == [1.5] * 9 + [5.5]


@pytest.mark.parametrize(
    ("game", "seconds"), [("chinchon-express", 8), ("domino-express", 6), ("mus", 8), ("blackjack", 4)]
)
def test_there_is_time_to_look_at_a_showdown(game, seconds):
    match, steps = random_match(game, 4, 0)
    assert max(match.time_to_look(step.events) for step in steps) == seconds


def test_a_secret_brings_no_pause():
    assert seeded("brisca", 4, 0).time_to_look([Event(DealScore(), seats=(0,))]) == 0
