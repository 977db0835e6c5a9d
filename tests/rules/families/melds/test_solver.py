import random

import pytest

from tapete_rules.families.melds.solver import Solver
from tapete_rules.games import chinchon, remigio
from tests.rules.families.melds.brute_force import CHINCHON, REMIGIO, less


def check_is_a_true_arrangement(plain, hand, arrangement):
    assert less(hand, [card for meld in arrangement.melds for card in meld.cards]) == less(
        arrangement.unmelded, ()
    )
    assert arrangement.points == plain.points(arrangement.unmelded)
    for cards, is_run in arrangement.melds:
        in_order = any(
            all(card in (step, plain.wild) for card, step in zip(cards, run, strict=True))
            for run in plain.runs_for(cards)
        )
        assert in_order if is_run else plain.is_set(cards)


@pytest.mark.parametrize(
    ("rules", "plain", "size", "hands"),
    [(chinchon.MELDING, CHINCHON, 8, 2000), (remigio.MELDING, REMIGIO, 11, 800)],
    ids=["chinchon", "remigio"],
)
def test_the_solver_agrees_with_brute_force_with_and_without_a_card(rules, plain, size, hands):
    rng = random.Random(size)
    for _ in range(hands):
        hand = plain.crowded(rng, size)
        solver = Solver(rules, hand)
        for without in ((), (hand[0],), (min(hand),)):
            kept, best = less(hand, without), solver.best(*without)
            assert (solver.points(*without), len(best.melds)) == plain.best(kept), kept
            check_is_a_true_arrangement(plain, kept, best)


def chinchon_closing(kept):
    if CHINCHON.runs_for(kept):
        return (
            ("chinchon", 0)
            if sorted(kept) in map(sorted, CHINCHON.runs_for(kept))
            else ("chinchon_with_wild", -25)
        )
    if CHINCHON.best(kept)[0] == 0:
        return "all_melded", -10
    spares = [CHINCHON.value[card] for card in kept if CHINCHON.best(less(kept, [card]))[0] == 0]
    return ("low_card", min(spares)) if min(spares, default=4) <= 3 else None


def test_chinchon_lists_the_closings_that_brute_force_finds():
    rng, codes = random.Random(1), set()
    for _ in range(700):
        hand = CHINCHON.crowded(rng, 8)
        found = chinchon.Chinchon.closings(Solver(chinchon.MELDING, hand))
        expected = {card: way for card in hand if (way := chinchon_closing(less(hand, [card])))}
        assert {card: (way.code, way.points) for card, way in found.items()} == expected, hand
        codes |= {way.code for way in found.values()}
    assert len(codes) == 4


def remigio_multiplier(kept):
    no_joker = "jk" not in kept
    applying = [
        (1 + no_joker) * (REMIGIO.best(kept)[0] == 0),
        (3 + no_joker) * (len({card[-1] for card in REMIGIO.naturals(kept)}) == 1),
        (5 + no_joker) * bool(REMIGIO.runs_for(kept)),
        10 * REMIGIO.is_set(kept),
    ]
    return max(applying)


def test_remigio_lists_the_closings_that_brute_force_finds():
    rng, multipliers = random.Random(2), set()
    for _ in range(150):
        hand = [*REMIGIO.crowded(rng, 10), rng.choice(REMIGIO.naturals(REMIGIO.pack))]
        found = remigio.Remigio.closings(Solver(remigio.MELDING, hand))
        expected = {card: times for card in hand if (times := remigio_multiplier(less(hand, [card])))}
        assert {card: way.multiplier for card, way in found.items()} == expected, hand
        multipliers |= set(expected.values())
    assert multipliers >= {1, 2, 3, 4}


def test_taking_the_longest_meld_first_would_cost_points():
    best = Solver(chinchon.MELDING, ["4c", "5c", "6c", "7c", "7e", "7b", "2o"]).best()
    assert sorted(meld.cards for meld in best.melds) == [("4c", "5c", "6c"), ("7c", "7e", "7b")]
    assert best.points == 2


def test_every_arrangement_that_ties_for_best_is_given():
    solver = Solver(chinchon.MELDING, ["10c", "11c", "12c", "12e", "12b", "2o", "4o"])
    assert sorted(best.unmelded for best in solver.all_best()) == [
        ("2o", "4o", "10c", "11c"),
        ("2o", "4o", "12e", "12b"),
    ]


def test_the_order_of_a_hand_never_changes_its_melds():
    rng = random.Random(3)
    for _ in range(200):
        hand = REMIGIO.crowded(rng, 10)
        assert Solver(remigio.MELDING, hand).best() == Solver(remigio.MELDING, hand[::-1]).best()
