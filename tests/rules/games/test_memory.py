import pytest

from tapete.games.v1.memory_pb2 import MemoryCard, MemoryFlipped, MemoryPairFound, MemoryTurnedDown
from tapete_rules import GAMES
from tapete_rules.testing import Stacked, play, refusal, seeded, told

IN_ORDER = [*range(8), *range(8)]


def memory(seats=2, kittens=IN_ORDER):
    """Seat 0 starts. Unless told otherwise, the card at N matches the one at N + 8."""
    return GAMES["memory"].start(seats, Stacked(kittens, numbers=[0]), {"pairs": 8})


def flip(match, *places):
    return play(match, *(f"flip {place}" for place in places))


def face_up(match):
    return [(card.place, card.kitten) for card in match.view(None).face_up]


@pytest.mark.parametrize(("options", "pairs"), [({}, 12), ({"pairs": 8}, 8), ({"pairs": 20}, 20)])
def test_two_of_each_kitten_are_laid_face_down(options, pairs):
    match = seeded("memory", 2, 0, options)
    assert sorted(match.kittens) == sorted([*range(pairs)] * 2)
    assert (face_up(match), len(match.legal_moves(match.waiting_for()[0]))) == ([], 2 * pairs)


@pytest.mark.parametrize("seat", [0, 1, None])
def test_everyone_sees_both_cards_of_a_pair_or_a_miss(seat):
    cards = [event.card for event in told(flip(memory(), 1, 9, 2, 3), seat, MemoryFlipped)]
    assert cards == [MemoryCard(place=place, kitten=place % 8) for place in (1, 9, 2, 3)]


def test_a_pair_leaves_the_table_scores_a_point_and_earns_another_turn():
    match = memory()
    clock, steps = match.clock(), flip(match, 3, 11)
    assert told(steps, 1, MemoryPairFound) == [MemoryPairFound(seat=0, places=[3, 11], kitten=3)]
    assert (list(match.view(1).scores), match.waiting_for(), face_up(match)) == ([1, 0], [0], [])
    assert (refusal(match, 0, "flip 11"), match.clock().id) == ("empty_place", clock.id + 1)


def test_a_miss_passes_the_turn_and_stays_up_until_the_next_flip():
    match = memory(seats=3)
    flip(match, 3, 4)
    assert (match.waiting_for(), face_up(match)) == ([1], [(3, 3), (4, 4)])
    assert told(flip(match, 9), 0, MemoryTurnedDown) == [MemoryTurnedDown(places=[3, 4])]
    assert face_up(match) == [(9, 1)]


def test_a_card_of_the_last_miss_may_be_flipped_first():
    match = memory()
    flip(match, 3, 4, 4, 12)
    assert list(match.view(0).scores) == [0, 1]


def test_a_seat_cannot_flip_out_of_turn_off_the_table_or_one_card_twice():
    match = memory()
    flip(match, 3)
    codes = [refusal(match, 1, "flip 4"), refusal(match, 0, "flip 16"), refusal(match, 0, "flip 3")]
    assert codes == ["not_your_turn", "no_such_place", "already_face_up"]


@pytest.mark.parametrize(("first", "winners"), [(3, (1,)), (4, (0, 1)), (5, (0,))])
def test_when_the_table_is_clear_the_most_pairs_win(first, winners):
    match = memory()
    for kitten in range(8):
        if kitten == first:
            flip(match, 6, 7)
        flip(match, kitten, kitten + 8)
    assert (match.outcome().winners, match.outcome().scores) == (winners, (first, 8 - first))


def test_after_1000_turns_the_most_pairs_win():
    match = memory()
    flip(match, 0, 8, *[1, 2] * 998)
    assert match.outcome() is None
    flip(match, 1, 2)
    assert match.outcome().winners == (0,)


def test_a_late_seat_flips_the_lowest_places_whatever_lies_there():
    match = memory()
    flip(match, 5)
    assert [step.move for step in match.expire() + match.expire()] == ["flip 0", "flip 0", "flip 1"]


def test_tables_that_differ_only_in_cards_never_flipped_are_told_the_same():
    one, other = memory(), memory(kittens=[0, 1, 2, 7, 6, 5, 4, 3, 0, 1, 5, 4, 3, 2, 7, 6])
    for place in (0, 1, 2, 9, 0, 8, 1, 9, 2):
        assert flip(one, place) == flip(other, place)
        for seat in (0, 1):
            assert (one.view(seat), one.legal_moves(seat)) == (other.view(seat), other.legal_moves(seat))
            assert refusal(one, seat, "flip 16") == refusal(other, seat, "flip 16")


def test_a_card_turned_down_again_leaves_no_trace_in_the_view():
    one, other = memory(), memory()
    flip(one, 0, 1, 5)
    flip(other, 2, 3, 5)
    assert one.view(0) == other.view(0)
