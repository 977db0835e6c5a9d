"""Blackjack: each seat against the house, from six decks shuffled before every round."""

from tapete.games.v1 import blackjack_pb2 as pb
from tapete_rules.authoring import (
    FRENCH,
    Game,
    IllegalMove,
    Notation,
    Setup,
    StakeKind,
    not_now,
    not_your_turn,
)
from tapete_rules.families.blackjack.betting_table import (
    BUY_IN,
    MAX_BET,
    MIN_BET,
    ROUNDS,
    BettingTable,
    check_limits,
    too_few_chips,
)
from tapete_rules.families.blackjack.hands import ACE, MOST_HANDS, VALUES, Hand

SHOE = FRENCH * 6
DEALER_STANDS = 17
INSURANCE_SECONDS = 10
PLAY_SECONDS = 30


class Blackjack(BettingTable):
    notation = Notation("bet N", "leave", "insure", "decline", "hit", "stand", "double", "split")
    pauses = BettingTable.pauses | {pb.BlackjackRound: 4}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.shoe: list[str] = []
        self.dealer = Hand()
        self.hole: list[str] = []
        """Kept out of the dealer's hand, and read by nothing, until all seats have played."""
        self.hand_in_play = 0
        self.last_round: pb.BlackjackRound | None = None

    def _moves(self, seat: int) -> list[str]:
        player = self.players[seat]
        if seat not in self.asked:
            return [] if player.exit or player.hands else ["leave"]
        if self.phase == pb.BLACKJACK_PHASE_BETTING:
            return [*self._bets(seat), "leave"]
        if self.phase == pb.BLACKJACK_PHASE_INSURANCE:
            return ["insure", "decline"] if player.spare >= player.premium else ["decline"]
        return player.choices(player.hands[self.hand_in_play])

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        player = self.players[seat]
        if player.exit:
            return IllegalMove("cashed_out", "You are out of this match.")
        if verb == "bet":
            return self._why_not_bet(seat, int(args[0]))
        if verb == "leave":
            return IllegalMove("must_finish_round", "You cannot leave until your bet is settled.")
        insuring = verb in ("insure", "decline")
        if self.phase != (pb.BLACKJACK_PHASE_INSURANCE if insuring else pb.BLACKJACK_PHASE_PLAYING):
            return not_now(verb)
        if seat not in self.asked:
            return not_your_turn()
        return too_few_chips(player.premium, player) if insuring else self._why_not_raise(seat, verb)

    def _why_not_raise(self, seat: int, verb: str) -> IllegalMove:
        player = self.players[seat]
        hand = player.hands[self.hand_in_play]
        if len(hand.cards) > 2:
            return IllegalMove("first_two_cards_only", f"You can {verb} only on two cards.", verb=verb)
        if verb == "split" and not hand.is_pair:
            return IllegalMove("not_a_pair", "You can split only two cards of equal value.")
        if verb == "split" and len(player.hands) == MOST_HANDS:
            return IllegalMove("too_many_hands", f"You can have {MOST_HANDS} hands at most.", most=MOST_HANDS)
        return too_few_chips(hand.bet, player)

    def _default(self, seat: int) -> str | None:
        if seat not in self.asked or self.phase == pb.BLACKJACK_PHASE_BETTING:
            return None
        return "decline" if self.phase == pb.BLACKJACK_PHASE_INSURANCE else "stand"

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "bet":
            self._bet(seat, int(args[0]))
        elif verb == "leave":
            self._leave(seat)
        elif verb in ("insure", "decline"):
            self._insure(seat, self.players[seat].premium if verb == "insure" else 0)
        else:
            self._play_hand(seat, verb)

    def _deal(self) -> None:
        self.shoe = list(SHOE)
        bettors = self._bettors()
        for seat in bettors:
            self._card_to(seat, 0)
        self._card_to_dealer()
        for seat in bettors:
            self._card_to(seat, 0)
        self.hole = [self.chance.take(self.shoe)]
        self._tell(pb.BlackjackCardDealt())
        if VALUES[self.dealer.cards[0]] == ACE:
            self._ask(pb.BLACKJACK_PHASE_INSURANCE, bettors, INSURANCE_SECONDS)
        else:
            self._next_hand()

    def _card_to(self, seat: int, place: int) -> None:
        card = self.chance.take(self.shoe)
        self.players[seat].hands[place].add(card)
        self._tell(pb.BlackjackCardDealt(seat=seat, hand=place, card=card))

    def _card_to_dealer(self) -> None:
        card = self.chance.take(self.shoe)
        self.dealer.add(card)
        self._tell(pb.BlackjackCardDealt(card=card))

    def _insure(self, seat: int, amount: int) -> None:
        self.players[seat].insurance = amount
        self._tell(pb.BlackjackInsuranceChosen(seat=seat, amount=amount))
        self.asked.remove(seat)
        if not self.asked:
            self._next_hand()

    def _play_hand(self, seat: int, verb: str) -> None:
        place = self.hand_in_play
        hand = self.players[seat].hands[place]
        self._tell(pb.BlackjackHandPlayed(seat=seat, hand=place, move=verb))
        if verb == "stand":
            hand.stood = True
        elif verb == "hit":
            self._card_to(seat, place)
        elif verb == "double":
            hand.bet, hand.doubled = 2 * hand.bet, True
            self._card_to(seat, place)
        else:
            self.players[seat].split(place)
            self._card_to(seat, place)
            self._card_to(seat, place + 1)
        self._next_hand()

    def _next_hand(self) -> None:
        """The first unfinished hand is played, and after the last the dealer's."""
        for seat, player in enumerate(self.players):
            for place, hand in enumerate(player.hands):
                if not hand.is_finished:
                    self.hand_in_play = place
                    if self.asked != [seat]:
                        self._ask(pb.BLACKJACK_PHASE_PLAYING, [seat], PLAY_SECONDS)
                    return
        self._play_dealer()
        self._pay()

    def _play_dealer(self) -> None:
        self.dealer.add(self.hole.pop())
        self._tell(pb.BlackjackHoleShown(card=self.dealer.cards[1]))
        if any(not (hand.is_bust or hand.is_blackjack) for player in self.players for hand in player.hands):
            while self.dealer.total < DEALER_STANDS:
                self._card_to_dealer()

    def _pay(self) -> None:
        payouts = [self.players[seat].settle(seat, self.dealer) for seat in self._bettors()]
        self.last_round = pb.BlackjackRound(round=self.round, dealer=self.dealer.shown(), payouts=payouts)
        self._tell(self.last_round)
        self.dealer, self.hand_in_play = Hand(), 0
        self._next_round()

    def _view(self, seat: int | None) -> pb.BlackjackView:
        return pb.BlackjackView(
            scores=[player.chips for player in self.players],
            round=self.round,
            rounds=self.rounds,
            min_bet=self.min_bet,
            max_bet=self.max_bet,
            phase=self.phase,
            seats=[player.shown() for player in self.players],
            dealer_card=self.dealer.cards[0] if self.dealer.cards else "",
            turn=self.asked[0] if self.phase == pb.BLACKJACK_PHASE_PLAYING else None,
            hand_in_play=self.hand_in_play,
            last_round=self.last_round,
        )


GAMES = (
    Game(
        "blackjack",
        "Blackjack",
        seats=tuple(range(1, 8)),
        rules={1: Blackjack},
        options=(MIN_BET, MAX_BET, ROUNDS),
        entry=BUY_IN,
        stake=StakeKind.BANKED,
        check_options=check_limits,
        lowest_entry=MIN_BET,
        house_risk=(MAX_BET,),
        house_edge=0.0039,  # measured in docs/odds.md; no option changes it
    ),
)
