"""Blackjack's hands: what they count, what may be done with them, and what they are paid."""

from dataclasses import dataclass, field

from tapete.games.v1 import blackjack_pb2 as pb
from tapete_rules.pieces.cards import FRENCH, rank

ACE = 1
TWENTY_ONE = 21
MOST_HANDS = 4

VALUES = {card: int({"a": ACE, "j": 10, "q": 10, "k": 10}.get(rank(card), rank(card))) for card in FRENCH}


@dataclass
class Hand:
    bet: int = 0
    cards: list[str] = field(default_factory=list)
    total: int = 0
    soft: bool = False
    """An ace is counting as 11."""
    split: bool = False
    doubled: bool = False
    stood: bool = False

    def add(self, card: str) -> None:
        self.cards.append(card)
        values = [VALUES[held] for held in self.cards]
        hard = sum(values)
        self.soft = ACE in values and hard + 10 <= TWENTY_ONE
        self.total = hard + 10 * self.soft

    @property
    def is_blackjack(self) -> bool:
        return self.total == TWENTY_ONE and len(self.cards) == 2 and not self.split

    @property
    def is_bust(self) -> bool:
        return self.total > TWENTY_ONE

    @property
    def is_pair(self) -> bool:
        return len(self.cards) == 2 and VALUES[self.cards[0]] == VALUES[self.cards[1]]

    @property
    def is_finished(self) -> bool:
        split_ace = self.split and VALUES[self.cards[0]] == ACE
        return self.stood or self.doubled or split_ace or self.total >= TWENTY_ONE

    def against(self, dealer: "Hand", *, first: bool) -> tuple[pb.BlackjackResult.ValueType, int]:
        """The result, and the chips won or lost. A seat's `first` hand carries its original bet."""
        if dealer.is_blackjack and not self.is_blackjack:
            original = self.bet // 2 if self.doubled else self.bet
            return pb.BLACKJACK_RESULT_DEALER_BLACKJACK, -original if first else 0
        if self.is_blackjack and not dealer.is_blackjack:
            return pb.BLACKJACK_RESULT_BLACKJACK, self.bet * 3 // 2
        if self.is_bust:
            return pb.BLACKJACK_RESULT_BUST, -self.bet
        if dealer.is_bust or self.total > dealer.total:
            return pb.BLACKJACK_RESULT_WON, self.bet
        if self.total == dealer.total:
            return pb.BLACKJACK_RESULT_PUSH, 0
        return pb.BLACKJACK_RESULT_LOST, -self.bet

    def shown(self) -> pb.BlackjackHand:
        return pb.BlackjackHand(
            cards=self.cards, total=self.total, soft=self.soft, bet=self.bet, doubled=self.doubled
        )


class Player:
    """A seat's chips and stakes. The chips change only when a round is paid."""

    def __init__(self, buy_in: int) -> None:
        self.buy_in = self.chips = buy_in
        self.hands: list[Hand] = []
        self.insurance = 0
        self.rounds_missed = 0
        self.exit = pb.BLACKJACK_EXIT_UNSPECIFIED

    @property
    def spare(self) -> int:
        """The chips that are not staked."""
        return self.chips - self.insurance - sum([hand.bet for hand in self.hands])

    @property
    def premium(self) -> int:
        """What insurance costs."""
        return self.hands[0].bet // 2

    def choices(self, hand: Hand) -> list[str]:
        if len(hand.cards) > 2 or self.spare < hand.bet:
            return ["hit", "stand"]
        if hand.is_pair and len(self.hands) < MOST_HANDS:
            return ["hit", "stand", "double", "split"]
        return ["hit", "stand", "double"]

    def split(self, place: int) -> None:
        pair = self.hands[place]
        self.hands[place : place + 1] = [Hand(pair.bet, [card], split=True) for card in pair.cards]

    def settle(self, seat: int, dealer: Hand) -> pb.BlackjackPayout:
        """Pay the round, and clear the seat's place for the next."""
        net = insurance_net = 2 * self.insurance if dealer.is_blackjack else -self.insurance
        hands = [hand.shown() for hand in self.hands]
        for hand, shown in zip(self.hands, hands, strict=True):
            shown.result, shown.net = hand.against(dealer, first=hand is self.hands[0])
            net += shown.net
        self.chips += net
        self.hands, self.insurance = [], 0
        return pb.BlackjackPayout(seat=seat, hands=hands, insurance_net=insurance_net, net=net)

    def shown(self) -> pb.BlackjackSeat:
        return pb.BlackjackSeat(
            buy_in=self.buy_in,
            chips=self.spare,
            hands=[hand.shown() for hand in self.hands],
            insurance=self.insurance,
            rounds_missed=self.rounds_missed,
            exit=self.exit,
        )
