"""The course of every trick game: cards make tricks, tricks make a deal, and deals make a match."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import TypedDict

from tapete.games.v1.common_pb2 import DealScore
from tapete.games.v1.tricks_pb2 import CardPlayed, MarriageDeclared, TrickWon, TrumpCardShown
from tapete_rules.core.options import Setup
from tapete_rules.core.outcome import highest
from tapete_rules.core.refusal import IllegalMove, not_in_hand
from tapete_rules.core.seating import side_of
from tapete_rules.core.turn_taking import TurnMatch
from tapete_rules.families.deal import Deal
from tapete_rules.families.tally import Tally
from tapete_rules.families.tricks.duties import Duties, duty_broken, playable
from tapete_rules.families.tricks.trick import Ranking, Trick
from tapete_rules.pieces.cards import suit


class TableFields(TypedDict):
    """What the view of every trick game has."""

    hand: list[str]
    hand_sizes: list[int]
    dealer: int
    leader: int
    trick: list[str]
    tricks_won: list[int]
    last_trick: TrickWon | None
    last_deal: DealScore | None


class TrickMatch(TurnMatch):
    """Knows `play CARD`. A game with other moves handles those, and hands the rest on to this class."""

    ranking: Ranking
    trump = ""
    last_trick_bonus = 0
    last_trick: TrickWon | None = None
    pauses = TurnMatch.pauses | {TrickWon: 1.5, MarriageDeclared: 2}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.deal = Deal(setup, self._events)
        self.tally = Tally(self.seats)

    # What each game writes.

    @abstractmethod
    def _start_deal(self) -> None:
        """Deal the cards with `_deal`. The game calls this itself for the first deal."""

    @abstractmethod
    def _winners(self) -> Iterable[int] | None:
        """Asked when a deal has been scored. None means another deal."""

    @abstractmethod
    def _duties(self) -> Duties:
        """What binds the seat whose turn it is."""

    # What only some games write.

    def _card_played(self, seat: int, card: str) -> None:
        """The card is on the table, and the trick has not yet been taken."""

    def _score_trick(self, won: TrickWon) -> None:
        self.tally.add("cards", side_of(won.seat), won.points)
        if self.last_trick_bonus and not any(self.deal.hands):
            self.tally.add("last_trick", side_of(won.seat), self.last_trick_bonus)

    def _score_deal(self) -> None:
        """Add the lines that can only be told once the last card is played."""

    def _between_tricks(self, winner: int) -> None:
        """A trick has been taken, and another follows."""

    def _deal_is_over(self) -> bool:
        return not any(self.deal.hands)

    # Moves.

    def _turn_moves(self) -> list[str]:
        return [f"play {card}" for card in self._playable()]

    def _playable(self) -> list[str]:
        return playable(self.deal.hands[self.turn], self.trick, self._duties())

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        if args[0] not in self.deal.hands[self.turn]:
            return not_in_hand(args[0])
        return duty_broken(args[0], self.deal.hands[self.turn], self.trick, self._duties())

    def _turn_default(self) -> str:
        return f"play {min(self._playable(), key=self._cost)}"

    def _cost(self, card: str) -> tuple[int, bool, int]:
        return self.ranking.worth[card], suit(card) == self.trump, self.ranking.strength[card]

    def _do(self, seat: int, verb: str, *args: str) -> None:
        card = args[0]
        self.deal.hands[seat].remove(card)
        self.trick.add(card)
        self._tell(CardPlayed(seat=seat, card=card))
        self._card_played(seat, card)
        if len(self.trick.cards) < self.seats:
            self._give_turn(self._after(seat))
        else:
            self._take_trick(self.trick)

    # The course of a deal.

    def _deal(self, cards: Iterable[str], each: int) -> None:
        self.deal.start(cards, each)
        self._give_lead(self.deal.first_seat)
        self.tricks_won = [0] * self.seats

    def _show_trumps(self, card: str) -> None:
        self.trump = self.trick.trump = suit(card)
        self._tell(TrumpCardShown(card=card))

    def _give_lead(self, seat: int) -> None:
        self.trick = Trick(seat, self.trump, self.ranking, self.seats)
        self._give_turn(seat)

    def _take_trick(self, trick: Trick) -> None:
        winner, points = trick.winner, self.ranking.points(trick.cards)
        self.tricks_won[winner] += 1
        self.last_trick = TrickWon(seat=winner, cards=trick.cards, points=points, leader=trick.leader)
        self._tell(self.last_trick)
        self._score_trick(self.last_trick)
        self._give_lead(winner)
        if self._deal_is_over():
            self._end_deal()
        else:
            self._between_tricks(winner)

    def _end_deal(self) -> None:
        self._score_deal()
        self._tell(self.tally.close(self.deal.number))
        self._finish_or(self.tally.outcome(self._winners(), last_deal=self.deal.is_last), self._start_deal)

    # What a game calls.

    @property
    def is_first_trick(self) -> bool:
        return not any(self.tricks_won)

    def _pair_ahead(self, target: int) -> list[int] | None:
        """The pair with the higher total, if that has reached the target."""
        totals = self.tally.totals
        return highest(totals) if max(totals) >= target and totals[0] != totals[1] else None

    def _pair_with_last_trick(self) -> tuple[int, ...]:
        """The seats of the pair that took the latest trick of this deal."""
        return () if self.is_first_trick else side_of(self.trick.leader)

    def _tricks_of_pair(self, seat: int) -> int:
        return sum(self.tricks_won[member] for member in side_of(seat))

    def _table(self, seat: int | None) -> TableFields:
        return {
            "hand": self.deal.hand(seat),
            "hand_sizes": self.deal.hand_sizes(),
            "dealer": self.deal.dealer,
            "leader": self.trick.leader,
            "trick": self.trick.cards,
            "tricks_won": self.tricks_won,
            "last_trick": self.last_trick,
            "last_deal": self.tally.last_deal,
        }
