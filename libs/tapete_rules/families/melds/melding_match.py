"""The turn of a melding game: draw a card, and then discard or close."""

from abc import abstractmethod
from typing import ClassVar, TypedDict

from tapete.games.v1.common_pb2 import DealScore
from tapete.games.v1.elimination_pb2 import EliminationStanding
from tapete.games.v1.melds_pb2 import (
    HandClosed,
    MeldedHand,
    MeldShowdown,
    MeldTable,
    UpcardLaid,
    UpcardTaken,
    UpcardTurned,
)
from tapete_rules.core.options import Setup
from tapete_rules.core.refusal import IllegalMove, not_in_hand
from tapete_rules.core.turn_taking import TurnMatch
from tapete_rules.families.deal import Deal
from tapete_rules.families.elimination import ANSWERS, Elimination
from tapete_rules.families.melds.meld_rules import MeldRules
from tapete_rules.families.melds.showdown import Closing, Showdown, best_closing, melded_hand
from tapete_rules.families.melds.solver import Solver, solver_for

TURN_FORMS = ("draw stock", "draw discard", "discard CARD", "close CARD")
MOST_TURNS = 200


class MeldingFields(TypedDict):
    """What the view of every melding game has."""

    scores: list[int]
    hand: list[str]
    best_melds: MeldedHand | None
    table: MeldTable
    standing: EliminationStanding | None
    last_showdown: MeldShowdown | None
    last_deal: DealScore | None


class MeldingMatch(TurnMatch):
    melding: ClassVar[MeldRules]
    hand_size: ClassVar[int]
    last_showdown: MeldShowdown | None = None
    pauses = TurnMatch.pauses | {MeldShowdown: 4}

    def __init__(self, setup: Setup, limit: int | None, *, rejoining: bool) -> None:
        super().__init__(setup)
        self.deal = Deal(setup, self._events)
        self.elimination = Elimination(self.deal, limit, rejoining=rejoining)
        self.question = self.elimination.question
        self._start_deal()

    @staticmethod
    @abstractmethod
    def closings(hand: Solver) -> dict[str, Closing]:
        """Each card that a hand could close with, once it has drawn, and the best way that applies."""

    @property
    def closing_allowed(self) -> bool:
        return True

    def _start_deal(self) -> None:
        self.deal.start(self.melding.pack, each=self.hand_size)
        self._give_turn(self.deal.first_seat)
        self.discards = [self.deal.turn_up()]
        self._tell(UpcardTurned(card=self.upcard))
        self.turns = 0
        self.drawn = False
        self.taken = ""

    @property
    def upcard(self) -> str:
        return self.discards[-1] if self.discards else ""

    def _solver(self, seat: int, *extra: str) -> Solver:
        return solver_for(self.melding, (*self.deal.hands[seat], *extra))

    def _closings(self, *extra: str) -> dict[str, Closing]:
        return self.closings(self._solver(self.turn, *extra)) if self.closing_allowed else {}

    def _discardable(self) -> list[str]:
        return [card for card in dict.fromkeys(self.deal.hands[self.turn]) if card != self.taken]

    def _turn_moves(self) -> list[str]:
        # The largest table leaves a dozen cards between the piles, so either draw is always possible.
        if not self.drawn:
            return ["draw stock", "draw discard"]
        discards = [f"discard {card}" for card in self._discardable()]
        return discards + [f"close {card}" for card in self._closings()]

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        if verb == "draw":
            return IllegalMove("already_drawn", "You have drawn, and must now discard or close.")
        if not self.drawn:
            return IllegalMove("must_draw", "You must draw a card first.")
        (card,) = args
        if card not in self.deal.hands[self.turn]:
            return not_in_hand(card)
        if verb == "discard":
            sentence = f"You have just taken {card} from the discards, and cannot throw it back."
            return IllegalMove("must_keep_taken_card", sentence, piece=card)
        if not self.closing_allowed:
            return IllegalMove("too_early_to_close", "Nobody may close until every seat has had a turn.")
        return IllegalMove("must_meld_to_close", f"Without {card}, your hand cannot close.", piece=card)

    def _turn_default(self) -> str:
        if not self.drawn:
            return "draw discard" if self._safe_closings(self.upcard) else "draw stock"
        if closings := self._safe_closings():
            return f"close {best_closing(closings)}"
        hand, wild = self._solver(self.turn), self.melding.wild
        return f"discard {min(self._discardable(), key=lambda card: (card == wild, hand.points(card)))}"

    def _safe_closings(self, *extra: str) -> dict[str, Closing]:
        """Those that do not take the closer itself over the limit."""
        total, closings = self.elimination.scores[self.turn], self._closings(*extra).items()
        limit = self.elimination.limit
        return {card: way for card, way in closings if limit is None or total + way.points <= limit}

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb in ANSWERS:
            self.elimination.answer(seat, verb)
            if not self.elimination.question.asked:
                self._start_deal()
        elif verb == "discard":
            self._discard(args[0])
        elif verb == "close":
            self._close(args[0])
        elif args[0] == "stock":
            self.deal.draw_restocking(self.turn, 1, self.discards, keep=1)
            self.drawn = True
        else:
            self._draw_discard()

    def _draw_discard(self) -> None:
        self.drawn, self.taken = True, self.discards.pop()
        self.deal.hands[self.turn].append(self.taken)
        self._tell(UpcardTaken(seat=self.turn, card=self.taken, uncovered=self.upcard))

    def _discard(self, card: str) -> None:
        self._end_turn(card)
        self.discards.append(card)
        self._tell(UpcardLaid(seat=self.turn, card=card))
        if self.turns < MOST_TURNS:
            self._give_turn(self.deal.after(self.turn))
        else:
            self._show_hands(self.deal.first_seat, None)

    def _close(self, card: str) -> None:
        seat, closing = self.turn, self._closings()[card]
        self._end_turn(card)
        self._tell_only((seat,), HandClosed(seat=seat, card=card), HandClosed(seat=seat))
        self._show_hands(seat, closing)

    def _end_turn(self, card: str) -> None:
        self.deal.hands[self.turn].remove(card)
        self.turns += 1
        self.drawn, self.taken = False, ""

    def _show_hands(self, first: int, closing: Closing | None) -> None:
        showdown = Showdown(
            self.melding, {seat: self.deal.hands[seat] for seat in self.deal.seats_from(first)}, closing
        )
        self.last_showdown = showdown.message()
        self._tell(self.last_showdown)
        outcome = self.elimination.score(
            showdown.lines(), winners=showdown.winners(), outright=bool(closing and closing.wins_match)
        )
        self._finish_or(outcome, self._start_deal)

    def _view_fields(self, seat: int | None) -> MeldingFields:
        return {
            "scores": self.elimination.scores,
            "hand": self.deal.hand(seat),
            "best_melds": None if seat is None else melded_hand(self._solver(seat).best()),
            "table": self._table(),
            "standing": self.elimination.standing(),
            "last_showdown": self.last_showdown,
            "last_deal": self.elimination.last_deal,
        }

    def _table(self) -> MeldTable:
        return MeldTable(
            deal=self.deal.number,
            dealer=self.deal.dealer,
            turn=self.turn,
            drawn=self.drawn,
            taken=self.taken,
            turns_left=MOST_TURNS - self.turns,
            hand_sizes=self.deal.hand_sizes(),
            stock=len(self.deal.stock),
            upcard=self.upcard,
            discards=len(self.discards),
        )
