"""Remigio: meld ten cards from two packs. The finer the closer's hand, the more the others pay."""

from collections.abc import Sequence

from tapete.games.v1.remigio_pb2 import RemigioView
from tapete_rules.authoring import FRENCH, FRENCH_RANKS, Game, Notation, Number, Setup, suit
from tapete_rules.families.melds.meld_rules import MeldRules
from tapete_rules.families.melds.melding_match import TURN_FORMS, MeldingMatch
from tapete_rules.families.melds.showdown import Closing
from tapete_rules.families.melds.solver import Solver

LIMIT = Number("limit", "A seat with more points than this is out.", default=100, low=10, high=1000)

JOKER = "jk"
MELDING = MeldRules(
    pack=FRENCH * 2 + (JOKER,) * 4,
    ladder=("a", *FRENCH_RANKS),
    values={rank: int(rank) if rank.isdigit() else 10 for rank in FRENCH_RANKS} | {"a": 1},
    wild=JOKER,
    wild_value=20,
    largest_set=12,
)
MULTIPLIERS = {
    "plain": 1,
    "no_joker": 2,
    "flush": 3,
    "flush_no_joker": 4,
    "straight_flush": 5,
    "straight_flush_no_joker": 6,
    "ten_of_a_rank": 10,
}


def suits_in(cards: Sequence[str]) -> int:
    return len({suit(card) for card in cards if card != JOKER})


def closing(hand: Solver, thrown: str) -> Closing | None:
    kept = list(hand.cards)
    kept.remove(thrown)
    is_flush, has_joker = suits_in(kept) == 1, JOKER in kept
    if not is_flush and hand.points(thrown):
        return None
    if MELDING.is_set(kept):
        code = "ten_of_a_rank"
    elif MELDING.run_starts(kept):
        code = "straight_flush" if has_joker else "straight_flush_no_joker"
    elif is_flush:
        code = "flush" if has_joker else "flush_no_joker"
    else:
        code = "plain" if has_joker else "no_joker"
    return Closing(code, hand.best(thrown), multiplier=MULTIPLIERS[code])


class Remigio(MeldingMatch):
    notation = Notation(*TURN_FORMS, CARD=(*FRENCH, JOKER))
    melding = MELDING
    hand_size = 10

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, setup.number(LIMIT), rejoining=False)

    @staticmethod
    def closings(hand: Solver) -> dict[str, Closing]:
        # All but one card must meld or share a suit, and a joker that is left over could join any meld.
        if suits_in(hand.cards) > 2 and (len(hand.stranded) > 1 or hand.points() > 10):
            return {}
        return {card: way for card in dict.fromkeys(hand.cards) if (way := closing(hand, card))}

    def _view(self, seat: int | None) -> RemigioView:
        return RemigioView(**self._view_fields(seat))


GAMES = (Game("remigio", "Remigio", seats=(2, 3, 4, 5, 6), rules={1: Remigio}, options=(LIMIT,)),)
