import random
import re

import pytest

from tapete.games.v1 import solitaire_pb2 as pb
from tapete_bots import new_bot
from tapete_rules import GAMES, IllegalMove, Outcome
from tapete_rules.pieces.cards import FRENCH
from tapete_rules.testing import Stacked, play, refusal, seeded, told
from tests.rules.layouts import solitaire


def face_up(match, column):
    return " ".join(match.view(0).columns[column - 1].face_up)


def test_seven_columns_of_one_to_seven_cards_show_only_their_tops():
    match = GAMES["solitaire"].start(1, Stacked(FRENCH))
    view = match.view(0)
    assert [column.face_down for column in view.columns] == [0, 1, 2, 3, 4, 5, 6]
    assert [face_up(match, column) for column in range(1, 8)] == ["2c", "4c", "7c", "jc", "3d", "9d", "3h"]
    assert (view.stock, view.waste, view.waste_top) == (24, 0, "")
    assert told(play(match, "draw"), 0, pb.SolitaireDrew) == [pb.SolitaireDrew(card="4h")]


def test_draw_turns_one_card_and_then_turns_the_waste_over_without_limit():
    match = solitaire(stock="ac 9d 5s")
    tops = []
    for _ in range(20):
        play(match, "draw")
        tops.append(match.view(0).waste_top)
    assert tops == ["5s", "9d", "ac", ""] * 5


def test_with_no_stock_and_no_waste_there_is_nothing_to_draw():
    assert refusal(solitaire("ac"), 0, "draw") == "nothing_to_draw"


def test_a_card_goes_on_the_next_higher_rank_of_the_other_colour():
    match = solitaire("9h", "10c", "10s", "10d", "jc", "8s", "9c")
    assert [move for move in match.legal_moves(0) if "move t1" in move] == ["move t1 t2", "move t1 t3"]
    assert {refusal(match, 0, f"move t1 t{to}") for to in (4, 5, 6, 7)} == {"must_build_down"}


def test_an_ace_goes_on_a_two_and_a_king_not_on_an_ace():
    match = solitaire("2h", "as", "kd")
    assert ("move t2 t1" in match.legal_moves(0), refusal(match, 0, "move t3 t2")) == (
        True,
        "must_build_down",
    )


@pytest.mark.parametrize(("onto", "moved", "left"), [("10c", "9h 8s 7d", "2c"), ("9d", "8s 7d", "9h")])
def test_the_destination_decides_how_many_cards_go(onto, moved, left):
    match = solitaire("2c / 9h 8s 7d", onto)
    play(match, "move t1 t2")
    assert (face_up(match, 1), face_up(match, 2)) == (left, f"{onto} {moved}")


def test_only_the_top_of_the_waste_moves():
    match = solitaire("10c", "6s", waste="9h 5d")
    assert refusal(match, 0, "move w t1") == "must_build_down"
    play(match, "move w t2", "move w t1")
    assert (face_up(match, 1), face_up(match, 2)) == ("10c 9h", "6s 5d")


def test_an_uncovered_card_turns_up_by_itself():
    match = solitaire("5d 9s / ac")
    steps = play(match, "move t1 f")
    assert told(steps, 0, pb.SolitaireUncovered) == [pb.SolitaireUncovered(column="t1", card="9s")]
    assert match.view(0).columns[0] == pb.SolitaireColumn(face_down=1, face_up=["9s"])


def test_a_foundation_is_built_from_the_ace_up_in_one_suit():
    match = solitaire("2h", "2d", "4h", waste="ah")
    assert refusal(match, 0, "move t1 f") == "must_build_up"
    play(match, "move w f")
    assert {refusal(match, 0, "move t2 f"), refusal(match, 0, "move t3 f")} == {"must_build_up"}
    play(match, "move t1 f")
    assert (list(match.view(0).foundations), list(match.view(0).scores)) == (["", "", "2h", ""], [2])


def test_a_covered_card_cannot_go_to_a_foundation():
    assert refusal(solitaire("3h 2s", h=2), 0, "move t1 f") == "must_build_up"


def test_nothing_leaves_a_foundation():
    assert refusal(solitaire("6s", h=5), 0, "move f t1") == "stays_on_foundation"


def test_nothing_moves_to_the_waste_onto_itself_or_from_an_empty_pile():
    match = solitaire("6s 5h")
    codes = [refusal(match, 0, f"move {piles}") for piles in ("t1 w", "t1 t1", "t2 t1", "w f")]
    assert codes == ["not_a_destination", "not_a_destination", "empty_pile", "empty_pile"]


def test_only_a_king_or_a_run_from_a_king_fills_a_space():
    match = solitaire("3c / kh qs", "4c / qd", waste="ks")
    assert refusal(match, 0, "move t2 t3") == "needs_king"
    play(match, "move t1 t3", "move w t4")
    assert (face_up(match, 3), face_up(match, 4)) == ("kh qs", "ks")


def test_a_whole_column_never_moves_to_an_empty_one():
    assert refusal(solitaire("kh qs"), 0, "move t1 t2") == "whole_column"


def test_the_last_king_on_its_foundation_wins_even_on_the_2000th_move():
    match = solitaire("ks", c=13, d=13, h=13, s=12)
    match.moves = 1999
    play(match, "move t1 f")
    assert (match.outcome(), match.view(0).ending) == (Outcome((0,), (52,)), pb.SOLITAIRE_ENDING_WON)


def test_resigning_loses_and_scores_the_cards_on_the_foundations():
    match = solitaire("ac", h=3, s=2)
    play(match, "resign")
    assert (match.outcome(), match.view(0).ending) == (Outcome((), (5,)), pb.SOLITAIRE_ENDING_RESIGNED)


def test_the_game_is_lost_after_2000_moves():
    match = solitaire("ac", stock="5d")
    play(match, *["draw"] * 1999)
    assert match.outcome() is None
    play(match, "draw")
    assert (match.outcome(), match.view(0).ending) == (Outcome((), (0,)), pb.SOLITAIRE_ENDING_MOVE_LIMIT)


def test_a_late_seat_loses_and_the_house_plays_nothing_for_it():
    match = solitaire("ac", h=3)
    assert [step[:3] for step in match.expire()] == [(0, "timeout", True)]
    assert (match.outcome(), match.view(0).ending) == (Outcome((), (3,)), pb.SOLITAIRE_ENDING_LATE)


def test_the_game_is_lost_when_no_card_on_the_table_or_in_the_stock_can_move():
    match = solitaire("as 9s / ac", "4c", waste="5c 9d")
    play(match, "move t1 f")
    assert (match.outcome(), match.view(0).ending) == (Outcome((), (1,)), pb.SOLITAIRE_ENDING_BLOCKED)


@pytest.mark.parametrize("buried", ["2c", "8d", "kh"])
def test_a_buried_card_of_the_waste_that_could_move_keeps_the_game_alive(buried):
    match = solitaire("as 9s / ac", "4c", waste=f"{buried} 9d")
    play(match, "move t1 f")
    assert match.outcome() is None


def test_playing_on_tells_nothing_of_a_stock_card_not_yet_seen():
    dead, alive = (solitaire("9s", stock=f"{last} 4d 5c") for last in ("7h", "8h"))
    for _ in range(2):
        assert play(dead, "draw") == play(alive, "draw")
        assert (dead.view(0), dead.legal_moves(0)) == (alive.view(0), alive.legal_moves(0))
    play(dead, "draw")
    play(alive, "draw")
    assert (dead.outcome(), alive.outcome()) == (Outcome((), (0,)), None)


def all_that_is_said(match, steps, rng):
    said = [match.view(0), match.view(None), match.legal_moves(0), *(step.events for step in steps)]
    piles = ["w", "f", "t1", "t2", "t3", "t4", "t5", "t6", "t7"]
    if (move := f"move {rng.choice(piles)} {rng.choice(piles)}") not in match.legal_moves(0):
        with pytest.raises(IllegalMove) as refused:
            match.play(0, move)
        said += [refused.value.sentence, refused.value.params]
    return set(re.findall(r"\w+", repr(said)))


@pytest.mark.parametrize("seed", range(6))
def test_no_card_is_lost_and_none_is_named_before_it_has_been_turned_up(seed):
    match, bot, rng = seeded("solitaire", 1, seed), new_bot("solitaire", 0), random.Random(seed)
    unseen, steps = set(FRENCH), []
    while True:
        shown = [card for column in match.face_up.values() for card in column] + match.waste
        hidden = [card for column in match.face_down.values() for card in column] + match.stock
        assert len({*shown, *hidden}) == len(shown + hidden) == 52 - match.view(0).scores[0]
        unseen -= set(shown)
        assert not unseen & all_that_is_said(match, steps, rng)
        if match.outcome():
            break
        steps = match.play(0, bot.choose(match.view(0), match.legal_moves(0)))
