"""What the bots of the trick games share: remembering cards, and judging who will take a trick."""

import random
from collections.abc import Collection, Mapping, Sequence
from typing import Protocol, TypeVar

from tapete.games.v1.tricks_pb2 import TrickWon
from tapete_bots.bot import Bot
from tapete_rules.core.seating import in_turn
from tapete_rules.families.tricks.trick import Ranking, Trick
from tapete_rules.pieces.cards import suit


class TrickView(Protocol):
    @property
    def hand(self) -> Sequence[str]: ...
    @property
    def dealer(self) -> int: ...
    @property
    def leader(self) -> int: ...
    @property
    def trick(self) -> Sequence[str]: ...
    @property
    def tricks_won(self) -> Sequence[int]: ...
    @property
    def last_trick(self) -> TrickWon: ...


View = TypeVar("View", bound=TrickView)


def cards_in(legal: Sequence[str]) -> list[str]:
    return [move.removeprefix("play ") for move in legal if move.startswith("play ")]


class Reading:
    """The trick on the table, with what a seat can work out about the other hands."""

    def __init__(
        self, trick: Trick, hand: Sequence[str], unseen: list[str], voids: Collection[tuple[int, str]]
    ) -> None:
        self.trick = trick
        self.hand = hand
        self.unseen = unseen
        self.voids = voids
        self.still_to_play = in_turn(trick.leader, trick.seats)[len(trick.cards) + 1 :]

    def held(self, letter: str) -> int:
        return sum(suit(card) == letter for card in self.hand)

    def out(self, letter: str) -> int:
        """How many cards of this suit have not been seen."""
        return sum(suit(card) == letter for card in self.unseen)

    def above(self, card: str) -> int:
        """How many unseen cards of its own suit beat this one."""
        return sum(suit(other) == suit(card) and self.trick.beats(other, card) for other in self.unseen)

    def lacks(self, seat: int, letter: str, count: int) -> float:
        """The chance that a seat holds none of `count` unseen cards of one suit."""
        if (seat, letter) in self.voids:
            return 1.0
        chance, others = 1.0, len(self.unseen) - len(self.hand)
        for known in range(count):
            chance *= max(0, others - known) / (len(self.unseen) - known)
        return chance

    def could_beat(self, seat: int, best: str, led: str, *, follows: bool = True) -> float:
        """The chance that a seat still to play holds a card that it may take the trick with."""
        trump = self.trick.trump
        higher = 1 - self.lacks(seat, suit(best), self.above(best))
        if led == trump or not trump:
            return higher
        free = self.lacks(seat, led, self.out(led)) if follows else 1.0
        if suit(best) == trump:
            return free * higher
        ruffs = free * (1 - self.lacks(seat, trump, self.out(trump)))
        return min(1.0, higher + ruffs) if follows else higher + ruffs - higher * ruffs


class TrickBot(Bot[View]):
    """A seat plays to every trick, so the last trick in its own views shows it every card that has gone."""

    def __init__(self, seat: int, options: Mapping[str, int], rng: random.Random) -> None:
        super().__init__(seat, options, rng)
        self._gone: set[str] = set()
        self._voids: set[tuple[int, str]] = set()
        self._dealer: int | None = None

    def read(self, view: View, trump: str, ranking: Ranking, *, follows: bool = True) -> Reading:
        """`follows` says whether suit had to be followed in the last trick and this one."""
        seats = len(view.tricks_won)
        last = view.last_trick.cards if any(view.tricks_won) else ()
        if view.dealer != self._dealer or not last:
            self._gone, self._voids, self._dealer = set(), set(), view.dealer
        for leader, cards in ((view.last_trick.leader, last), (view.leader, view.trick)):
            self._gone.update(cards)
            for seat, card in zip(in_turn(leader, seats), cards, strict=False):
                if follows and suit(card) != suit(cards[0]):
                    self._voids.add((seat, suit(cards[0])))
        trick, hand = Trick(view.leader, trump, ranking, seats), list(view.hand)
        for card in view.trick:
            trick.add(card)
        unseen = [card for card in ranking.strength if card not in self._gone and card not in hand]
        return Reading(trick, hand, unseen, self._voids)
