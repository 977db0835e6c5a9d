"""The end of a deal: the melds that each seat shows, its lay-offs, and its score."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tapete.games.v1.common_pb2 import ScoreLine
from tapete.games.v1.melds_pb2 import CardMeld, MeldedHand, MeldLayOff, MeldShowdown, ShownMelds
from tapete_rules.core.score_sheet import score_line
from tapete_rules.families.melds.lay_offs import best_lay_offs
from tapete_rules.families.melds.meld_rules import Meld, MeldRules
from tapete_rules.families.melds.solver import Arrangement, Solver


class Closing(NamedTuple):
    """A way to close a deal, and what it does to the score."""

    code: str
    shown: Arrangement
    points: int = 0
    multiplier: int = 1
    lay_offs: bool = False
    wins_match: bool = False


def best_closing(closings: Mapping[str, Closing]) -> str:
    """The card to close with. Of equal ones, the first."""
    merits = {card: (way.wins_match, -way.points, way.multiplier) for card, way in closings.items()}
    return max(merits, key=merits.__getitem__)


def melded_hand(arrangement: Arrangement) -> MeldedHand:
    melds = map(_card_meld, arrangement.melds)
    return MeldedHand(melds=melds, unmelded=arrangement.unmelded, points=arrangement.points)


def _card_meld(meld: Meld) -> CardMeld:
    return CardMeld(cards=meld.cards, run=meld.run)


class Showdown:
    """`hands` are in the order of showing. If there is a `closing`, the first is the closer's."""

    def __init__(self, rules: MeldRules, hands: Mapping[int, Sequence[str]], closing: Closing | None) -> None:
        self._rules = rules
        self._closing = closing
        self._closer = next(iter(hands)) if closing else None
        self._shown: dict[int, Arrangement] = {}
        for seat, hand in hands.items():
            self._shown[seat] = self._show(seat, hand)
        self._laid = {seat: self._lay_off(seat, shown) for seat, shown in self._shown.items()}

    def message(self) -> MeldShowdown:
        hands = [
            ShownMelds(seat=seat, hand=melded_hand(shown), lay_offs=self._laid[seat])
            for seat, shown in self._shown.items()
        ]
        code = self._closing.code if self._closing else ""
        return MeldShowdown(closer=self._closer, closing=code, hands=hands)

    def lines(self) -> list[ScoreLine]:
        return [line for seat in self._shown for line in self._lines_of(seat)]

    def winners(self) -> list[int]:
        """The lowest score of the deal. The closer wins a tie."""
        scores = {seat: sum(line.points for line in self._lines_of(seat)) for seat in self._shown}
        best = [seat for seat, score in scores.items() if score == min(scores.values())]
        return best[:1] if best[0] == self._closer else best

    def _show(self, seat: int, hand: Sequence[str]) -> Arrangement:
        if self._closing and seat == self._closer:
            return self._closing.shown
        solver = Solver(self._rules, hand)
        if not (self._closing and self._closing.lay_offs):
            return solver.best()
        # Equal arrangements can leave different cards over, and the seat can see the melds shown before it.
        return max(
            solver.all_best(), key=lambda shown: self._rules.points(_cards(self._lay_off(seat, shown)))
        )

    def _lay_off(self, seat: int, shown: Arrangement) -> list[MeldLayOff]:
        if not (self._closing and self._closing.lay_offs) or seat == self._closer:
            return []
        others = {owner: theirs.melds for owner, theirs in self._shown.items() if owner != seat}
        places = [(owner, index) for owner, melds in others.items() for index in range(len(melds))]
        melds = [others[owner][index] for owner, index in places]
        return [
            MeldLayOff(owner=places[at][0], meld=places[at][1], cards=cards, extended=_card_meld(extended))
            for at, cards, extended in best_lay_offs(self._rules, shown.unmelded, melds)
        ]

    def _lines_of(self, seat: int) -> Iterator[ScoreLine]:
        closing, shown = self._closing, self._shown[seat]
        if closing and seat == self._closer:
            yield score_line(closing.code, [seat], closing.points)
            return
        yield score_line("unmelded", [seat], shown.points, cards=" ".join(shown.unmelded))
        if laid := _cards(self._laid[seat]):
            yield score_line("laid_off", [seat], -self._rules.points(laid), cards=" ".join(laid))
        if closing and (times := closing.multiplier) > 1:
            yield score_line("multiplied", [seat], shown.points * (times - 1), times=times)


def _cards(lay_offs: Sequence[MeldLayOff]) -> list[str]:
    return [card for lay_off in lay_offs for card in lay_off.cards]
