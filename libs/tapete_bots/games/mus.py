"""Mus: cut with a made hand, bet on good odds, bluff now and then, and risk the match only when sure."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, combinations_with_replacement
from math import comb, prod

from tapete.games.v1.mus_pb2 import MusBetting, MusView
from tapete_bots.bot import Bot
from tapete_rules.core.seating import pair_of
from tapete_rules.families.mus.betting import ROUND_CODES
from tapete_rules.families.mus.hands import LOWEST_GAME, Round, holding, ranks_of, total
from tapete_rules.pieces.cards import SPANISH

ROUNDS = {code: round_ for round_, code in ROUND_CODES.items()}
BLUFFS = 0.08


class MusBot(Bot[MusView]):
    @property
    def _traditional(self) -> bool:
        return bool(self.options["traditional"])

    def choose(self, view: MusView, legal: Sequence[str]) -> str:
        ranks = ranks_of(view.hand, self._traditional)
        if "cut" in legal:
            pairs, game = (holding(each, ranks, self._traditional) for each in (Round.PAIRS, Round.GAME))
            return "cut" if pairs.worth + game.worth >= 2 else "mus"
        if "pass" not in legal:
            return self._discard(view.hand, ranks)
        betting = view.rounds[-1]
        odds = self._odds(betting, ranks)
        return self._answer(view, betting, odds, legal) if "see" in legal else self._open(view, odds)

    def _discard(self, hand: Sequence[str], ranks: tuple[int, ...]) -> str:
        """Keep kings and whatever is paired."""
        rank = {card: ranks_of([card], self._traditional)[0] for card in hand}
        spare = [card for card in hand if rank[card] < 12 and ranks.count(rank[card]) == 1]
        return f"discard {' '.join(sorted(spare or [min(hand, key=rank.__getitem__)], key=SPANISH.index))}"

    def _odds(self, betting: MusBetting, ranks: tuple[int, ...]) -> float:
        """The chance that this hand beats every opponent in the round."""
        round_ = ROUNDS[betting.round]
        strength = holding(round_, ranks, self._traditional).strength
        worse, level = _standings(round_, self._traditional)[strength]
        place = list(betting.seats).index(self.seat)
        return prod(
            worse + level * (place < other_place)
            for other_place, other in enumerate(betting.seats)
            if pair_of(other) != pair_of(self.seat)
        )

    def _needs(self, view: MusView) -> tuple[int, int]:
        """The points that we lack, and that they do."""
        return view.target - view.scores[self.seat], view.target - view.scores[(self.seat + 1) % 4]

    def _open(self, view: MusView, odds: float) -> str:
        ours, theirs = self._needs(view)
        if theirs <= 5 < ours - theirs and odds > 0.5:
            return "ordago"
        if odds > 0.9:
            return "bet 5"
        return "bet 2" if odds > 0.6 or self.rng.random() < BLUFFS else "pass"

    def _answer(self, view: MusView, betting: MusBetting, odds: float, legal: Sequence[str]) -> str:
        ours, theirs = self._needs(view)
        if betting.if_refused >= theirs:
            return "see"
        at_risk = 1 if betting.ordago else min(1, betting.stake / theirs)
        # Whoever bets has a better hand than most, and a pair that leads has more to lose.
        standing = (theirs - betting.if_refused) / (ours + theirs - betting.if_refused)
        if odds < 0.45 + at_risk * 0.7 * standing:
            return "pass"
        if odds > 0.97 and "ordago" in legal and betting.stake >= 10:
            return "ordago"
        return "raise 4" if odds > 0.9 and betting.stake < 10 and "raise 4" in legal else "see"


@cache
def _standings(round_: Round, traditional: bool) -> dict[tuple[int, ...], tuple[float, float]]:
    """For each strength, the share of the hands in a round that are worse, and that are level."""
    ways: Counter[tuple[int, ...]] = Counter()
    for ranks, count in _hands(traditional).items():
        strength = holding(round_, ranks, traditional).strength
        if strength and not (round_ is Round.POINT and total(ranks) >= LOWEST_GAME):
            ways[strength] += count
    order, every = sorted(ways), ways.total()
    below = accumulate((ways[strength] for strength in order), initial=0)
    return {each: (worse / every, ways[each] / every) for each, worse in zip(order, below, strict=False)}


@cache
def _hands(traditional: bool) -> dict[tuple[int, ...], int]:
    """Every hand by its ranks, and the number of ways to be dealt it."""
    copies = Counter(ranks_of(SPANISH, traditional))
    return {
        ranks: prod(comb(copies[rank], ranks.count(rank)) for rank in set(ranks))
        for ranks in combinations_with_replacement(copies, 4)
    }


BOTS = {"mus": MusBot}
