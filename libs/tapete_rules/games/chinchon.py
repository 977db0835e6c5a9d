"""Chinchón: meld seven cards and close, until the others are over 50. Chinchón Express is one deal."""

from functools import partial

from tapete.games.v1.chinchon_pb2 import ChinchonView
from tapete_rules.authoring import SPANISH, SPANISH_RANKS, Game, Notation, Setup
from tapete_rules.families.elimination import ANSWERS
from tapete_rules.families.melds.meld_rules import MeldRules
from tapete_rules.families.melds.melding_match import TURN_FORMS, MeldingMatch
from tapete_rules.families.melds.showdown import Closing
from tapete_rules.families.melds.solver import Arrangement, Solver

MELDING = MeldRules(
    pack=SPANISH,
    ladder=SPANISH_RANKS,
    values={rank: min(int(rank), 10) for rank in SPANISH_RANKS},
    wild="1o",
    wild_value=1,
    largest_set=4,
)
HIGHEST_SPARE, LIMIT = 3, 50
NOTATION = Notation(*TURN_FORMS, *ANSWERS, CARD=SPANISH)
EXPRESS_NOTATION = Notation(*TURN_FORMS, CARD=SPANISH)


def all_seven(shown: Arrangement) -> Closing:
    if len(shown.melds) > 1:
        return Closing("all_melded", shown, points=-10)
    run = shown.melds[0].cards
    if MELDING.wild not in run or run == SPANISH[:7]:
        return Closing("chinchon", shown, wins_match=True)
    return Closing("chinchon_with_wild", shown, points=-25)


def six_and_a_low_card(hand: Solver, thrown: str) -> Closing | None:
    """These need not be the lowest-scoring melds: five melded and two aces score 2, but do not close."""
    spares = [card for card in hand.cards if card != thrown and MELDING.values[card] <= HIGHEST_SPARE]
    ways = [
        Arrangement(hand.best(thrown, spare).melds, (spare,), MELDING.values[spare])
        for spare in sorted(spares, key=SPANISH.index)
        if hand.points(thrown, spare) == 0
    ]
    if not ways:
        return None
    shown = min(ways, key=lambda way: (way.points, len(way.melds)))
    return Closing("low_card", shown, points=shown.points, lay_offs=True)


class Chinchon(MeldingMatch):
    melding = MELDING
    hand_size = 7

    def __init__(self, setup: Setup, *, express: bool = False) -> None:
        super().__init__(setup, None if express else LIMIT, rejoining=True)
        self.notation = EXPRESS_NOTATION if express else NOTATION

    @staticmethod
    def closings(hand: Solver) -> dict[str, Closing]:
        if len(hand.stranded) > 2:
            return {}
        ways = {
            card: all_seven(hand.best(card)) if left == 0 else six_and_a_low_card(hand, card)
            for card in hand.cards
            if (left := hand.points(card)) <= HIGHEST_SPARE
        }
        return {card: way for card, way in ways.items() if way}

    @property
    def closing_allowed(self) -> bool:
        return self.turns >= self.seats - len(self.deal.out)

    def _view(self, seat: int | None) -> ChinchonView:
        return ChinchonView(**self._view_fields(seat), closing_allowed=self.closing_allowed)


GAMES = (
    Game("chinchon", "Chinchón", seats=(2, 3, 4), rules={1: Chinchon}),
    Game("chinchon-express", "Chinchón Express", seats=(2, 3, 4), rules={1: partial(Chinchon, express=True)}),
)
