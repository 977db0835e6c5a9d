"""The judgement of the bots for Ludo, Horses, Solitaire, Kitty Memory, Simon and Dobble."""

import random

import pytest

from tapete.games.v1.memory_pb2 import MemoryCard, MemoryView
from tapete_bots import new_bot, play_out
from tapete_rules.testing import seeded
from tests.rules.layouts import solitaire
from tests.rules.races import race


def choice(game, match):
    return new_bot(game, 0, seed=0).choose(match.view(0), match.legal_moves(0))


def played(game, seats, seed):
    match = seeded(game, seats, seed)
    steps = play_out(
        match, [new_bot(game, seat, seed=seed + seat) for seat in range(seats)], random.Random(0)
    )
    return match, steps


def test_ludo_captures_a_rival():
    assert choice("ludo", race("ludo", "3-1", [20, 50], [6])) == "move 0 3"


def test_ludo_takes_a_hunted_piece_to_a_safe_square():
    assert choice("ludo", race("ludo", "2-6", [27, 41], [7])) == "move 0 2"


def test_horses_captures_the_rival_that_has_come_furthest():
    assert choice("horses", race("horses", "3", [20, 30], [19], [51])) == "move 0"


def test_horses_does_not_run_in_front_of_a_rival():
    assert choice("horses", race("horses", "4", [3, 30], [18])) == "move 0"


def test_solitaire_uncovers_the_deepest_column_first():
    assert choice("solitaire", solitaire("10c", "2c / 9h", "3c 4c / 9d")) == "move t3 t1"


def test_solitaire_splits_a_run_only_to_free_a_card_for_a_foundation():
    assert choice("solitaire", solitaire("9h 8s", "9d", stock="2c")) == "draw"
    assert choice("solitaire", solitaire("9h 8s", "9d", stock="2c", h=8)) == "move t1 t2"


def test_solitaire_resigns_once_it_has_gone_round_the_stock_for_nothing():
    match = solitaire("9h 8s", "9d", stock="2c 4d 4h")
    steps = play_out(match, [new_bot("solitaire", 0)], random.Random(0))
    assert [step.move for step in steps] == ["draw"] * 4 + ["resign"]


def test_solitaire_wins_some_deals_and_never_drags_on():
    matches = [played("solitaire", 1, seed) for seed in range(20)]
    assert any(match.outcome().winners for match, _ in matches)
    assert max(len(steps) for _, steps in matches) < 400


def table(turns, **face_up):
    cards = [MemoryCard(place=int(place[2:]), kitten=kitten) for place, kitten in face_up.items()]
    return MemoryView(face_up=cards, turns=turns)


def recalls_the_match(seed, turns_later):
    bot = new_bot("memory", 0, seed=seed)
    bot.see(table(1, at3=7, at4=2))
    return bot.choose(table(1 + turns_later, at0=7), [f"flip {place}" for place in range(1, 24)]) == "flip 3"


def test_memory_recalls_a_card_just_seen_and_often_forgets_an_old_one():
    assert all(recalls_the_match(seed, 0) for seed in range(50))
    assert 3 < sum(recalls_the_match(seed, 20) for seed in range(50)) < 25


@pytest.mark.parametrize("seed", range(5))
def test_memory_with_nothing_seen_tries_a_card_that_is_not_showing(seed):
    move = new_bot("memory", 0, seed=seed).choose(table(9, at0=1, at1=2), ["flip 0", "flip 1", "flip 2"])
    assert move == "flip 2"


def test_simon_slips_where_a_person_would():
    scores = {played("simon", 1, seed)[0].outcome().scores[0] for seed in range(20)}
    assert scores <= set(range(8, 21))
    assert len(scores) > 4


def test_dobble_is_nearly_always_right():
    match, steps = played("dobble", 4, 0)
    assert sum(match.outcome().scores) == 51
    assert len(steps) < 60
