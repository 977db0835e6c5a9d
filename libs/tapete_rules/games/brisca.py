"""Brisca: one deal for two pairs, with no duty to follow suit."""

from tapete.games.v1.brisca_pb2 import BriscaView
from tapete.games.v1.common_pb2 import Drew
from tapete.games.v1.tricks_pb2 import CardPlayed, TrickWon, TrumpSwapped
from tapete_rules.cards import SPANISH, suit
from tapete_rules.deals import DealtMatch
from tapete_rules.game import Game
from tapete_rules.notation import Notation
from tapete_rules.options import Flag, Setup
from tapete_rules.outcome import highest, won_by
from tapete_rules.refusal import IllegalMove, not_in_hand, not_your_turn
from tapete_rules.seating import for_each_seat, in_turn, pair_of, partner
from tapete_rules.tricks import SPANISH_RANKING, Trick

AS_A_PAIR = Flag("as_a_pair", "A partner's trick also entitles a seat to swap.")


class Brisca(DealtMatch):
    notation = Notation("play CARD", "swap", CARD=SPANISH)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.as_a_pair = setup.flag(AS_A_PAIR)
        self._deal(SPANISH, each=3)
        self.face_up = self.chance.take(self.stock)
        self.trump = suit(self.face_up)
        self.trick = Trick(self.turn, self.trump, SPANISH_RANKING)
        self.tricks_won = [0, 0, 0, 0]
        self.points = [0, 0]

    def _moves(self, seat: int) -> list[str]:
        moves = [f"play {card}" for card in self.hands[seat]] if seat == self.turn else []
        return [*moves, "swap"] if self._may_swap(seat) else moves

    def _may_swap(self, seat: int) -> bool:
        return bool(self.face_up) and f"7{self.trump}" in self.hands[seat] and self._has_trick(seat)

    def _has_trick(self, seat: int) -> bool:
        return bool(self.tricks_won[seat] or (self.as_a_pair and self.tricks_won[partner(seat)]))

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        if verb == "play":
            return not_in_hand(args[0]) if seat == self.turn else not_your_turn()
        if not self.face_up:
            return IllegalMove("nothing_to_swap", "The face-up card has been drawn.")
        if not self._has_trick(seat):
            return IllegalMove("must_win_trick", "You must win a trick before you swap.")
        return not_in_hand(f"7{self.trump}")

    def _default(self, seat: int) -> str | None:
        if seat != self.turn:
            return None
        return "swap" if self._may_swap(seat) else f"play {min(self.hands[seat], key=self._worth)}"

    def _worth(self, card: str) -> tuple[int, bool, int]:
        return SPANISH_RANKING.points([card]), suit(card) == self.trump, SPANISH_RANKING.strength(card)

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "swap":
            self._swap(seat)
            return
        self.hands[seat].remove(args[0])
        self.trick.add(seat, args[0])
        self._tell(CardPlayed(seat=seat, card=args[0]))
        if len(self.trick.cards) < self.seats:
            self._give_turn(self._after(seat))
        else:
            self._take_trick(self.trick.winner)

    def _swap(self, seat: int) -> None:
        seven, hand = f"7{self.trump}", self.hands[seat]
        self._tell(TrumpSwapped(seat=seat, given=seven, taken=self.face_up))
        hand[hand.index(seven)], self.face_up = self.face_up, seven

    def _take_trick(self, winner: int) -> None:
        points = SPANISH_RANKING.points(self.trick.cards)
        self.points[pair_of(winner)] += points
        self.tricks_won[winner] += 1
        self._tell(TrickWon(seat=winner, cards=self.trick.cards, points=points))
        self.trick = Trick(winner, self.trump, SPANISH_RANKING)
        for seat in in_turn(winner, self.seats):
            self._refill(seat)
        if self.hands[winner]:
            self._give_turn(winner)
        else:
            scores = for_each_seat(self.points)
            self._finish(won_by(highest(scores), scores))

    def _refill(self, seat: int) -> None:
        if self.stock:
            self._draw(seat)
        elif self.face_up:
            self.hands[seat].append(self.face_up)
            self._tell(Drew(seat=seat, count=1, pieces=[self.face_up]))
            self.face_up = ""

    def _view(self, seat: int | None) -> BriscaView:
        return BriscaView(
            scores=for_each_seat(self.points),
            hand=self._hand(seat),
            hand_sizes=self._hand_sizes(),
            trump=self.trump,
            face_up=self.face_up,
            stock=len(self.stock),
            dealer=self.dealer,
            leader=self.trick.leader,
            trick=self.trick.cards,
            tricks_won=self.tricks_won,
        )


GAMES = (Game("brisca", "Brisca", seats=(4,), rules={1: Brisca}, options=(AS_A_PAIR,), in_pairs=True),)
