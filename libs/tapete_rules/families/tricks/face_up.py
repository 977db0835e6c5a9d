"""A stock to draw from after each trick, above a face-up trump that the seven can be swapped for."""

from collections.abc import Iterable

from tapete.games.v1.tricks_pb2 import TrumpSwapped
from tapete_rules.core.refusal import IllegalMove, not_in_hand
from tapete_rules.core.seating import in_turn
from tapete_rules.families.tricks.play import TrickMatch


class FaceUpMatch(TrickMatch):
    """Adds `swap`, which a seat may make in or out of turn."""

    as_a_pair: bool

    def _deal(self, cards: Iterable[str], each: int) -> None:
        super()._deal(cards, each)
        self.face_up = self.chance.take(self.stock)
        self._show_trumps(self.face_up)
        self.seven = f"7{self.trump}"

    def _between_tricks(self, winner: int) -> None:
        for seat in in_turn(winner, self.seats):
            if self.stock:
                self._draw(seat)
            elif self.face_up:
                self._draw_shown(seat, self.face_up)
                self.face_up = ""

    def _may_swap(self, seat: int) -> bool:
        return bool(self.face_up) and self.seven in self.hands[seat] and self._has_trick(seat)

    def _has_trick(self, seat: int) -> bool:
        return bool(self._tricks_of_pair(seat) if self.as_a_pair else self.tricks_won[seat])

    def _moves(self, seat: int) -> list[str]:
        moves = super()._moves(seat)
        return [*moves, "swap"] if self._may_swap(seat) else moves

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        if verb != "swap":
            return super()._why_not(seat, verb, *args)
        if not self.face_up:
            return IllegalMove("nothing_to_swap", "The face-up card has been drawn.")
        if not self._has_trick(seat):
            return IllegalMove("must_win_trick", "You must win a trick before you swap.")
        return not_in_hand(self.seven)

    def _turn_default(self) -> str:
        if self._may_swap(self.turn) and self.trick.beats(self.face_up, self.seven):
            return "swap"
        return super()._turn_default()

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb != "swap":
            super()._do(seat, verb, *args)
            return
        hand = self.hands[seat]
        self._tell(TrumpSwapped(seat=seat, given=self.seven, taken=self.face_up))
        hand[hand.index(self.seven)], self.face_up = self.face_up, self.seven
