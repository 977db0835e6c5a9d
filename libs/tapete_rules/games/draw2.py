"""Draw 2: match the top discard by colour or symbol, and be the first with no cards."""

from tapete.games.v1.draw2_pb2 import (
    Draw2CardPlayed,
    Draw2Caught,
    Draw2Kept,
    Draw2LastCalled,
    Draw2PenaltyTaken,
    Draw2Reversed,
    Draw2Skipped,
    Draw2View,
)
from tapete_rules.authoring import (
    Deal,
    Game,
    IllegalMove,
    Notation,
    Setup,
    Shedding,
    TurnMatch,
    must_play,
    not_in_hand,
)
from tapete_rules.pieces.draw2_cards import COLOUR, COLOURS, PACK, PENALTY, SYMBOL, WILDS, longest_colour

MOST_TURNS = 2000
CAUGHT_DRAWS = 2
PLAYS = {
    card: [f"play {card} {hue}" for hue in COLOURS] if card in WILDS else [f"play {card}"] for card in COLOUR
}


class Draw2(TurnMatch):
    notation = Notation(
        *("play CARD", "play wild COLOUR", "play +4 COLOUR", "draw", "keep", "last", "catch SEAT"),
        CARD=list(COLOUR),
        COLOUR=COLOURS,
    )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.deal = Deal(setup, self._events)
        self.shedding = Shedding(self.deal)
        self.direction = 1
        self.deal.start(PACK, each=7)
        self._give_turn(self.deal.first_seat)
        self.discards = [self.deal.turn_up()]
        self.colour = COLOUR[self.discards[-1]]
        self.penalty = 0
        self.drawn: int | None = None  # how many cards the seat on turn got, once it has drawn: 1 or 0
        self.called = [False] * self.seats
        self.catchable: int | None = None
        self.turns = 0

    def _playable(self) -> list[str]:
        """Of the seat on turn, each card once."""
        hand = self.deal.hands[self.turn]
        if self.penalty:
            return [card for card in dict.fromkeys(hand) if card in PENALTY]
        cards = dict.fromkeys(hand) if self.drawn is None else self._drawn_card()
        colour, symbol = self.colour, SYMBOL[self.discards[-1]]
        return [
            card for card in cards if COLOUR[card] in (colour, "") or SYMBOL[card] == symbol or not colour
        ]

    def _drawn_card(self) -> list[str]:
        return self.deal.hands[self.turn][-1:] if self.drawn else []

    def _may_call(self, seat: int) -> bool:
        return not self.called[seat] and len(self.deal.hands[seat]) <= (2 if seat == self.turn else 1)

    def _turn_moves(self) -> list[str]:
        plays = [move for card in self._playable() for move in PLAYS[card]]
        if self.drawn is not None:
            return [*plays, "keep"]
        return [*plays, "draw"] if self.penalty or not plays else plays

    def _moves(self, seat: int) -> list[str]:
        moves = super()._moves(seat)
        if self._may_call(seat):
            moves.append("last")
        if self.catchable not in (None, seat):
            moves.append(f"catch {self.catchable}")
        return moves

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        if verb == "catch":
            sentence = "Only another seat that has just gone down to one card without calling can be caught."
            return IllegalMove("nothing_to_catch", sentence)
        if verb == "last" and self.called[seat]:
            return IllegalMove("already_called", "You have already called last.")
        if verb == "last":
            return IllegalMove("too_many_cards", "Last is called with one card, or with two on your turn.")
        return super()._why_not(seat, verb, *args)

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        if verb == "play" and args[0] not in self.deal.hands[self.turn]:
            return not_in_hand(args[0])
        return self._broken_duty(verb, *args)

    def _broken_duty(self, verb: str, card: str = "", colour: str = "") -> IllegalMove:
        if card in self._playable():
            return IllegalMove("must_name_colour", f"Name a colour with {card}: r, g, b or y.", piece=card)
        if self.penalty:
            sentence = f"You must stack a +2 or a +4, or draw {self.penalty}."
            return IllegalMove("must_stack_or_draw", sentence, penalty=self.penalty)
        if self.drawn is not None and card not in self._drawn_card():
            return IllegalMove("must_play_drawn_or_keep", "You have drawn: play that card, or keep it.")
        if verb == "keep":
            return IllegalMove("nothing_to_keep", "You have not drawn a card.")
        if verb == "draw":
            return must_play()
        top = self.discards[-1]
        sentence = f"{card} matches neither the colour {self.colour} nor the card {top}."
        return IllegalMove("must_match", sentence, piece=card, colour=self.colour, top=top)

    def _turn_default(self) -> str:
        """Call in time, and play the longest-held card that fits, a wild card last."""
        seat = self.turn
        if not (cards := self._playable()):
            return "draw" if self.drawn is None else "keep"
        if len(self.deal.hands[seat]) == 2 and self._may_call(seat):
            return "last"
        card = min(cards, key=WILDS.__contains__)
        return f"play {card} {longest_colour(self.deal.hands[seat])}" if card in WILDS else f"play {card}"

    def _do(self, seat: int, verb: str, *args: str) -> None:
        match verb:
            case "play":
                self._play(seat, *args)
            case "draw" if self.penalty:
                self._tell(Draw2PenaltyTaken(seat=seat, penalty=self.penalty))
                self._pick_up(seat, self.penalty)
                self.penalty = 0
                self._end_turn(self._after(seat))
            case "draw":
                self.drawn = self._pick_up(seat, 1)
            case "keep":
                self._tell(Draw2Kept(seat=seat))
                self._end_turn(self._after(seat))
            case "last":
                self._tell(Draw2LastCalled(seat=seat))
                self.called[seat] = True
                if self.catchable == seat:
                    self.catchable = None
            case "catch":
                self._tell(Draw2Caught(seat=int(args[0]), catcher=seat))
                self._pick_up(int(args[0]), CAUGHT_DRAWS)

    def _play(self, seat: int, card: str, named: str = "") -> None:
        hand = self.deal.hands[seat]
        hand.remove(card)
        self.discards.append(card)
        self.colour = named or COLOUR[card]
        self.penalty += PENALTY.get(card, 0)
        self.catchable = seat if len(hand) == 1 and not self.called[seat] else None
        self._tell(Draw2CardPlayed(seat=seat, card=card, colour=self.colour))
        if not hand:
            self._end()
        elif SYMBOL[card] == "skip" or (SYMBOL[card] == "rev" and self.seats == 2):
            self._tell(Draw2Skipped(seat=self._after(seat)))
            self._end_turn(self._after(self._after(seat)))
        else:
            if SYMBOL[card] == "rev":
                self.direction = -self.direction
                self._tell(Draw2Reversed(reversed=self.direction < 0))
            self._end_turn(self._after(seat))

    def _pick_up(self, seat: int, count: int) -> int:
        if not (cards := self.deal.draw_restocking(seat, count, self.discards, keep=1)):
            self.deal.draw(seat, 0)  # the table still has to hear that the seat drew
        self.called[seat] = False
        self.catchable = None
        return len(cards)

    def _after(self, seat: int) -> int:
        return (seat + self.direction) % self.seats

    def _end_turn(self, following: int) -> None:
        self.drawn = None
        self.turns += 1
        if self.turns < MOST_TURNS:
            self._give_turn(following)
        else:
            self._end()

    def _end(self) -> None:
        self.penalty, self.drawn, self.catchable = 0, None, None
        self._finish(self.shedding.score())

    def _view(self, seat: int | None) -> Draw2View:
        return Draw2View(
            scores=self.deal.hand_sizes(),
            hand=self.deal.hand(seat),
            top=self.discards[-1],
            colour=self.colour,
            stock=len(self.deal.stock),
            discards=len(self.discards),
            dealer=self.deal.dealer,
            turn=self.turn,
            reversed=self.direction < 0,
            penalty=self.penalty,
            has_drawn=self.drawn is not None,
            drawn="".join(self._drawn_card()) if seat == self.turn else "",
            called=self.called,
            catchable=self.catchable,
            turns=self.turns,
            last_deal=self.shedding.last_deal,
        )


GAMES = (Game("draw2", "Draw 2", seats=tuple(range(2, 9)), rules={1: Draw2}),)
