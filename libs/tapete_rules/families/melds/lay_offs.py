"""The exact search for the best way to put a seat's unmelded cards on other seats' melds."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from tapete_rules.families.melds.meld_rules import Meld, MeldRules


class LayOff(NamedTuple):
    meld: int
    """Its index among the melds on offer."""
    cards: tuple[str, ...]
    extended: Meld


def best_lay_offs(rules: MeldRules, cards: Sequence[str], melds: Sequence[Meld]) -> list[LayOff]:
    """The lay-offs that shed the most points. A card that fits two melds may open a chain on only one."""
    # Each remainder that can be reached so far, with the first way found to reach it.
    reached: dict[tuple[str, ...], list[LayOff]] = {tuple(cards): []}
    for index, meld in enumerate(melds):
        for held, so_far in list(reached.items()):
            for laid, extended in _extensions(rules, meld, held):
                reached.setdefault(_less(held, laid), [*so_far, LayOff(index, laid, extended)])
    return reached[min(reached, key=rules.points)]


def _extensions(
    rules: MeldRules, meld: Meld, held: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Meld]]:
    for count in range(1, min(len(held), rules.largest_set - len(meld.cards)) + 1):
        for laid in combinations(held, count):
            if rules.is_set(meld.cards + laid):
                yield laid, Meld(meld.cards + laid, run=False)
    # A wild card at the end of a run may be read at either end, but stays there while cards go on.
    for start in rules.run_starts(meld.cards):
        ladder, run = rules.ladder_of(meld.cards), rules.run_from(start, meld.cards).cards
        for below in _chains(rules, ladder[:start][::-1], held):
            for above in _chains(rules, ladder[start + len(run) :], _less(held, below)):
                if len(run) < len(cards := below[::-1] + run + above) <= rules.longest_run:
                    yield below + above, Meld(cards, run=True)


def _chains(rules: MeldRules, steps: Sequence[str], held: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Every way to fill some of these steps, from the first on with no gap."""
    yield ()
    for card in dict.fromkeys((steps[0], rules.wild) if steps else ()):
        if card in held:
            yield from ((card, *rest) for rest in _chains(rules, steps[1:], _less(held, (card,))))


def _less(held: tuple[str, ...], laid: Sequence[str]) -> tuple[str, ...]:
    left = list(held)
    for card in laid:
        left.remove(card)
    return tuple(left)
