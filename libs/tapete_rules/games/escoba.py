"""Escoba: capture table cards that make 15 with the card played."""

from collections.abc import Callable

from tapete.games.v1.escoba_pb2 import (
    EscobaCaptured,
    EscobaCardLaid,
    EscobaLeftoversTaken,
    EscobaPile,
    EscobaTableDealt,
    EscobaView,
)
from tapete_rules.authoring import (
    SPANISH,
    Deal,
    Game,
    IllegalMove,
    Notation,
    Number,
    Setup,
    Tally,
    TurnMatch,
    highest,
    not_in_hand,
    rank,
    repeated_card,
    suit,
)
from tapete_rules.families.captures import FIFTEEN, VALUE, captures

TARGET = Number("target", "The score that wins.", default=15, low=1, high=100)
HAND, TABLE = 3, 4

MAJORITIES: dict[str, Callable[[str], bool]] = {
    "most_sevens": lambda card: rank(card) == "7",
    "most_golds": lambda card: suit(card) == "o",
    "most_cards": lambda card: True,
}


class Escoba(TurnMatch):
    notation = Notation("play CARD", "play CARD take CARD...", CARD=SPANISH)
    pauses = TurnMatch.pauses | {EscobaCaptured: 1}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.deal = Deal(setup, self._events)
        self.tally = Tally(self.seats)
        self.target = setup.number(TARGET)
        self._start_deal()

    def _start_deal(self) -> None:
        self.deal.start(SPANISH, each=HAND)
        self._give_turn(self.deal.first_seat)
        self.table = self.chance.take_many(self.deal.stock, TABLE)
        self._tell(EscobaTableDealt(cards=self.table))
        self.piles: list[list[str]] = [[] for _ in range(self.seats)]
        self.sweeps = [0] * self.seats
        self.last_capturer: int | None = None

    def _turn_moves(self) -> list[str]:
        return [move for card in self.deal.hands[self.turn] for move in self._plays(card)]

    def _plays(self, card: str) -> list[str]:
        """A card that can make 15 must capture."""
        return [f"play {card} take {taken}" for taken in captures(card, self.table)] or [f"play {card}"]

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        card, taken = args[0], args[2:]
        if card not in self.deal.hands[self.turn]:
            return not_in_hand(card)
        if not taken:
            return IllegalMove("must_capture", f"{card} can make 15, so it must capture.", piece=card)
        for other in taken:
            if other not in self.table:
                return IllegalMove("not_on_table", f"{other} is not on the table.", piece=other)
            if taken.count(other) > 1:
                return repeated_card(other)
        total = sum(VALUE[each] for each in (card, *taken))
        return IllegalMove("must_make_fifteen", f"Those cards make {total}, not {FIFTEEN}.", total=total)

    def _turn_default(self) -> str:
        """Take as many cards as possible, with the lowest card that does."""
        return min(self._turn_moves(), key=lambda move: (-move.count(" "), VALUE[move.split()[1]]))

    def _do(self, seat: int, verb: str, *args: str) -> None:
        card, taken = args[0], args[2:]
        self.deal.hands[seat].remove(card)
        if taken:
            self._capture(seat, card, taken)
        else:
            self.table.append(card)
            self._tell(EscobaCardLaid(seat=seat, card=card))
        if self.deal.stock and not any(self.deal.hands):
            for each in self.deal.playing():
                self.deal.draw(each, HAND)
        if any(self.deal.hands):
            self._give_turn(self._after(seat))
        else:
            self._take_leftovers()
            self._end_deal()

    def _capture(self, seat: int, card: str, taken: tuple[str, ...]) -> None:
        self.table = [other for other in self.table if other not in taken]
        self.piles[seat] += [card, *taken]
        self.sweeps[seat] += not self.table
        self.last_capturer = seat
        self._tell(EscobaCaptured(seat=seat, card=card, taken=taken, sweep=not self.table))

    def _take_leftovers(self) -> None:
        assert self.last_capturer is not None, "36 cards cannot be laid without one making 15"
        self._tell(EscobaLeftoversTaken(seat=self.last_capturer, cards=self.table))
        self.piles[self.last_capturer] += self.table
        self.table = []

    def _end_deal(self) -> None:
        self._score_deal()
        self._tell(self.tally.close(self.deal.number))
        self._finish_or(self.tally.outcome(self._winners(), last_deal=self.deal.is_last), self._start_deal)

    def _score_deal(self) -> None:
        for seat, pile in enumerate(self.piles):
            if self.sweeps[seat]:
                self.tally.add("sweeps", (seat,), self.sweeps[seat])
            if "7o" in pile:
                self.tally.add("seven_of_golds", (seat,), 1)
        for code, counts in MAJORITIES.items():
            held = [sum(map(counts, pile)) for pile in self.piles]
            if len(most := highest(held)) == 1:
                self.tally.add(code, tuple(most), 1, count=max(held))

    def _winners(self) -> list[int] | None:
        """A lead that is shared wins nothing yet."""
        leaders = highest(self.tally.totals)
        return leaders if len(leaders) == 1 and max(self.tally.totals) >= self.target else None

    def _view(self, seat: int | None) -> EscobaView:
        return EscobaView(
            scores=self.tally.totals,
            hand=self.deal.hand(seat),
            hand_sizes=self.deal.hand_sizes(),
            table=self.table,
            stock=len(self.deal.stock),
            deal=self.deal.number,
            dealer=self.deal.dealer,
            turn=self.turn,
            piles=[
                EscobaPile(cards=pile, sweeps=sweeps)
                for pile, sweeps in zip(self.piles, self.sweeps, strict=True)
            ],
            last_capturer=self.last_capturer,
            target=self.target,
            last_deal=self.tally.last_deal,
        )


GAMES = (Game("escoba", "Escoba", seats=(2, 3, 4), rules={1: Escoba}, options=(TARGET,)),)
