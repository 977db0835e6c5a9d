"""Bingo, on three kinds of card: the house calls balls at its own pace, and waits for nobody."""

from collections.abc import Mapping, Sequence
from functools import partial

from tapete.games.v1 import bingo_pb2
from tapete.games.v1.bingo_pb2 import BingoAutoMarkSet, BingoAward, BingoBallCalled, BingoMarked, BingoView
from tapete_rules.authoring import (
    TIMEOUT,
    WHOLE,
    CallOdds,
    Game,
    IllegalMove,
    JackpotKind,
    Match,
    Notation,
    Number,
    Outcome,
    Setup,
    Share,
)
from tapete_rules.pieces.bingo_cards import NINETY, SEVENTY_FIVE, SIXTY, Book, Layout

COUNTDOWN_SECONDS = 10
BALL_SECONDS = 4

CARDS = Number("cards", "How many cards a seat buys, each for the stake.", default=1, low=1, high=4)
SHARES = (
    Number("line_share", "The line's share of the pot, in basis points.", 1_500, 0, WHOLE),
    Number("double_line_share", "The double line's share of the pot, in basis points.", 2_500, 0, WHOLE),
    Number("bingo_share", "The full card's share of the pot, in basis points.", 6_000, 1, WHOLE),
)
NO_PRIZE = bingo_pb2.BINGO_PRIZE_UNSPECIFIED
PRIZES = {
    bingo_pb2.BINGO_PRIZE_LINE: "line",
    bingo_pb2.BINGO_PRIZE_DOUBLE_LINE: "double_line",
    bingo_pb2.BINGO_PRIZE_BINGO: "bingo",
}


class Bingo(Match):
    notation = Notation("mark N", "auto on", "auto off")
    pauses = Match.pauses | {BingoAward: 2}

    def __init__(self, layout: Layout, jackpot_call: Number, setup: Setup) -> None:
        super().__init__(setup)
        self.layout = layout
        self.jackpot_call = setup.number(jackpot_call)
        self.awards = [
            BingoAward(prize=prize, basis_points=setup.number(share))
            for prize, share in zip(PRIZES, SHARES, strict=True)
        ]
        self.prizes_won = 0
        self.books = [
            Book([layout.draw(self.chance) for _ in range(cards)], layout.patterns[0])
            for cards in setup.entries
        ]
        self.drum = list(range(1, layout.balls + 1))
        self.called: list[int] = []
        self.holders: dict[int, list[int]] = {number: [] for number in self.drum}
        for seat, book in enumerate(self.books):
            for number in {number for card in book.cards for number in card.numbers if number}:
                self.holders[number].append(seat)
        self._publish()
        self._restart_clock(COUNTDOWN_SECONDS)

    def _waiting(self) -> list[int]:
        return []

    def _moves(self, seat: int) -> list[str]:
        book = self.books[seat]
        return [*(f"mark {number}" for number in book.due), "auto off" if book.auto else "auto on"]

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        if verb == "auto":
            sentence = f"Automatic marking is already {args[0]}."
            return IllegalMove("auto_already_on" if args[0] == "on" else "auto_already_off", sentence)
        number = int(args[0])
        if number not in self.called:
            return IllegalMove("not_called", f"{number} has not been called.", number=number)
        if number in self.books[seat].marked:
            return IllegalMove("already_marked", f"You have already marked {number}.", number=number)
        return IllegalMove("not_on_card", f"{number} is on none of your cards.", number=number)

    def _default(self, seat: int) -> str | None:
        due = self.books[seat].due
        return f"mark {due[0]}" if due else None

    def _do(self, seat: int, verb: str, *args: str) -> None:
        book = self.books[seat]
        if verb == "mark":
            self._mark(seat, [int(args[0])])
            return
        book.auto = args[0] == "on"
        self._tell_only((seat,), BingoAutoMarkSet(on=book.auto))
        if book.auto:
            self._mark(seat, book.due.copy())

    def _mark(self, seat: int, numbers: Sequence[int]) -> None:
        for number in numbers:
            self.books[seat].mark(number)
        if numbers:
            self._public.scores[seat] = self.books[seat].lacking
            self._tell_only((seat,), BingoMarked(numbers=numbers))

    def _house_step(self) -> str:
        if not self.drum:
            for seat, book in enumerate(self.books):
                self._mark(seat, book.due.copy())
        self._judge()
        move = TIMEOUT if self._outcome else f"ball {self._call()}"
        self._publish()
        return move

    def _judge(self) -> None:
        """Award every prize that the marks have reached, as the latest ball's time runs out."""
        while seats := [seat for seat, book in enumerate(self.books) if not book.lacking]:
            award = self.awards[self.prizes_won]
            self.prizes_won += 1
            is_full = self.prizes_won == len(self.awards)
            award.seats.extend(seats)
            award.call = len(self.called)
            award.jackpot = is_full and award.call <= self.jackpot_call
            self._tell(award)
            if is_full:
                self._end(tuple(seats), jackpot=award.jackpot)
                return
            for book in self.books:
                book.aim_at(self.layout.patterns[self.prizes_won])

    def _end(self, winners: tuple[int, ...], *, jackpot: bool) -> None:
        shares = (Share(PRIZES[award.prize], award.basis_points, tuple(award.seats)) for award in self.awards)
        scores = tuple(book.lacking for book in self.books)
        self._finish(Outcome(winners, scores, tuple(shares), winners if jackpot else ()))

    def _call(self) -> int:
        number = self.chance.take(self.drum)
        self.called.append(number)
        self._tell(BingoBallCalled(number=number, call=len(self.called)))
        for seat in self.holders[number]:
            self.books[seat].due.append(number)
        if automatic := [seat for seat in self.holders[number] if self.books[seat].auto]:
            for seat in automatic:
                self.books[seat].mark(number)
            # One event for them all: a host looks through a step's events once for every seat.
            self._tell_only(frozenset(automatic), BingoMarked(numbers=[number]))
        self._restart_clock(BALL_SECONDS)
        return number

    def _publish(self) -> None:
        """What everyone sees is built once a ball. A mark in between changes only its seat's count."""
        self._public = BingoView(
            scores=[book.lacking for book in self.books],
            balls=self.layout.balls,
            rows=self.layout.rows,
            columns=len(self.layout.columns),
            called=self.called,
            jackpot_call=self.jackpot_call,
            awards=self.awards,
            next_prize=next((award.prize for award in self.awards if not award.seats), NO_PRIZE),
        )

    def _view(self, seat: int | None) -> BingoView:
        view = BingoView()
        view.CopyFrom(self._public)
        if seat is not None:
            book = self.books[seat]
            view.marked.extend(book.marked)
            view.auto_mark = book.auto
            for card in book.cards:
                view.cards.add(numbers=card.numbers, lacking=card.lacking)
        return view


def _check_shares(options: Mapping[str, int]) -> None:
    if (total := sum(options[share.name] for share in SHARES)) != WHOLE:
        raise ValueError(
            f"line_share, double_line_share and bingo_share must add up to {WHOLE}, not {total}."
        )


def _bingo(layout: Layout, *, jackpot_call: int) -> Game:
    last_call = Number(
        "jackpot_call",
        "The last call on which a full card wins the jackpot.",
        default=jackpot_call,
        low=layout.size,
        high=layout.balls,
    )
    return Game(
        f"bingo{layout.balls}",
        f"Bingo {layout.balls}",
        seats=tuple(range(2, 201)),
        rules={1: partial(Bingo, layout, last_call)},
        options=(last_call, *SHARES),
        entry=CARDS,
        jackpot=JackpotKind.CALL,
        room=True,
        check_options=_check_shares,
        call_odds=CallOdds(last_call, layout.chance_of_full_card),
        prizes=tuple(zip(PRIZES.values(), SHARES, strict=True)),
    )


GAMES = (
    _bingo(NINETY, jackpot_call=59),
    _bingo(SEVENTY_FIVE, jackpot_call=44),
    _bingo(SIXTY, jackpot_call=41),
)
