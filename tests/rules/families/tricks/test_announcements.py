import pytest

from tapete_rules.families.tricks.announcements import best_combinations


def points(hand):
    return [combination.points for combination in best_combinations(hand.split())]


@pytest.mark.parametrize(
    ("rank", "worth"),
    [
        ("j", [200]),
        ("9", [150]),
        ("a", [100]),
        ("10", [100]),
        ("k", [100]),
        ("q", [100]),
        ("8", []),
        ("7", []),
    ],
)
def test_what_four_of_a_rank_are_worth(rank, worth):
    assert points(" ".join(rank + suit for suit in "cdhs")) == worth


@pytest.mark.parametrize(
    ("hand", "worth"),
    [
        ("7c 8c", []),
        ("9c 10c jc", [20]),
        ("jc qc kc ac", [50]),
        ("7c 8c 9c 10c jc", [100]),
        ("7c 8c 9c 10c jc qc", [100]),
        ("8c 9c 10c jc qc kc ac", [100]),
        ("7c 8c 9c 10c jc qc kc ac", [20, 100]),
        ("7c 8c 9c jc qc kc ac", [20, 50]),
    ],
)
def test_what_sequences_are_worth(hand, worth):
    assert points(hand) == worth


@pytest.mark.parametrize("hand", ["kc ac 10c", "kc ac 7c", "7c 8d 9c", "ac 7d 8d"])
def test_a_sequence_keeps_to_one_suit_in_its_natural_order(hand):
    assert points(hand) == []


def test_a_card_in_a_brelan_is_not_also_in_a_sequence():
    assert points("9c 9d 9h 9s 8c 10c") == [150]


def test_what_a_brelan_leaves_of_a_sequence_still_counts():
    assert points("ac ad ah as 10c jc qc kc") == [100, 50]


def test_two_brelans_both_count():
    assert points("jc jd jh js 9c 9d 9h 9s") == [200, 150]


def test_four_eights_leave_their_cards_to_sequences():
    assert points("8c 8d 8h 8s 7c 9c 7d 9d") == [20, 20]
