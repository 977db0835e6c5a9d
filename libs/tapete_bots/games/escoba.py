"""Escoba: take sevens, golds and sweeps, and leave a table that the next seat can do little with."""

from collections import Counter
from collections.abc import Sequence

from tapete.games.v1.escoba_pb2 import EscobaView
from tapete_bots.bot import Bot
from tapete_rules.families.captures import FIFTEEN, VALUE
from tapete_rules.pieces.cards import SPANISH, rank, suit

WORTH = {
    card: 0.07 + 0.13 * (suit(card) == "o") + 0.3 * (rank(card) == "7") + 1.0 * (card == "7o")
    for card in SPANISH
}
"""Roughly the points that a captured card brings."""
CONSIDERED = 12  # a crowded table offers hundreds of captures


class EscobaBot(Bot[EscobaView]):
    def choose(self, view: EscobaView, legal: Sequence[str]) -> str:
        table = list(view.table)
        seen = {*view.hand, *table, *(card for pile in view.piles for card in pile.cards)}
        unseen = Counter(VALUE[card] for card in SPANISH if card not in seen)
        held = view.hand_sizes[(self.seat + 1) % len(view.hand_sizes)] or 3

        def net(move: str) -> float:
            _, card, *taken = move.split()
            left = [other for other in table if other not in taken] if taken else [*table, card]
            return _gain(move) + (not left) - _best_reply(left, unseen, held)

        return max(sorted(legal, key=_gain)[-CONSIDERED:], key=net)


def _gain(move: str) -> float:
    _, card, *taken = move.split()
    return WORTH[card] + sum(WORTH[other] for other in taken[1:]) if taken else 0


def _best_reply(table: list[str], unseen: Counter[int], held: int) -> float:
    """What the next seat can expect to take, holding `held` of the unseen cards."""
    richest = {0: 0.0}
    for card in table:
        for total, worth in list(richest.items()):
            if (more := total + VALUE[card]) < FIFTEEN:
                richest[more] = max(richest.get(more, 0), worth + WORTH[card])
    sweep = FIFTEEN - sum(VALUE[card] for card in table)
    replies = [
        (richest[FIFTEEN - value] + 0.1 + (value == sweep), copies)
        for value, copies in unseen.items()
        if FIFTEEN - value in richest
    ]
    expected, no_better, others = 0.0, 1.0, unseen.total()
    for gain, copies in sorted(replies, reverse=True):
        others -= copies
        nor_this = (others / unseen.total()) ** held
        expected += gain * (no_better - nor_this)
        no_better = nor_this
    return expected


BOTS = {"escoba": EscobaBot}
