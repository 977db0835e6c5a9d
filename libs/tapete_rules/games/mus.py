"""Mus: two pairs exchange cards, then bet on Big, Small, Pairs and Game."""

from itertools import combinations

from tapete.games.v1 import mus_pb2
from tapete.games.v1.mus_pb2 import (
    MusBettingClosed,
    MusDiscarded,
    MusHand,
    MusHandsShown,
    MusRoundBegan,
    MusSpoke,
    MusView,
    MusWord,
)
from tapete_rules.authoring import (
    SPANISH,
    Deal,
    Flag,
    Game,
    IllegalMove,
    Notation,
    Number,
    Setup,
    Tally,
    TurnMatch,
    highest,
    not_in_hand,
    not_now,
    repeated_card,
    seats_of,
)
from tapete_rules.families.mus.betting import OPEN, REFUSED, ROUND_CODES, SEEN, Betting
from tapete_rules.families.mus.hands import Round, ranks_of
from tapete_rules.families.mus.showdown import Showdown

TARGET = Number("target", "The score that wins.", default=40, low=1, high=100)
TRADITIONAL = Flag("traditional", "Threes are kings, twos are aces, and 31 then 32 are the best games.")
HAND = 4
MOST_EXCHANGES = 10
MUS, DISCARD, BETTING = mus_pb2.MUS_PHASE_MUS, mus_pb2.MUS_PHASE_DISCARD, mus_pb2.MUS_PHASE_BETTING


class Mus(TurnMatch):
    notation = Notation(
        *("mus", "cut", "discard CARD...", "pass", "bet N", "raise N", "ordago", "see"), CARD=SPANISH
    )
    pauses = TurnMatch.pauses | {MusHandsShown: 4}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.deal = Deal(setup, self._events)
        self.tally = Tally(self.seats)
        self.target = setup.number(TARGET)
        self.traditional = setup.flag(TRADITIONAL)
        self.last_hands: MusHandsShown | None = None
        self._start_deal()

    def _start_deal(self) -> None:
        self.deal.start(SPANISH, each=HAND)
        self._give_turn(self.deal.first_seat)
        self.phase = MUS
        self.exchanges = 0
        self.discards: list[str] = []
        self.discarded = [0] * self.seats
        self.rounds: list[Betting] = []

    def _turn_moves(self) -> list[str]:
        if self.phase == DISCARD:
            hand = sorted(self.deal.hands[self.turn], key=SPANISH.index)
            return [f"discard {' '.join(cards)}" for n in range(HAND) for cards in combinations(hand, n + 1)]
        return ["mus", "cut"] if self.phase == MUS else self.rounds[-1].moves()

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        if self.phase == BETTING and seat not in self.rounds[-1].seats:
            name = self.rounds[-1].round.value
            return IllegalMove("no_holding", f"Only seats that hold {name} speak in this round.", round=name)
        return super()._why_not(seat, verb, *args)

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        if self.phase == BETTING:
            return self.rounds[-1].why_not(verb)
        if self.phase == MUS or verb != "discard":
            return not_now(verb)
        if missing := [card for card in args if card not in self.deal.hands[self.turn]]:
            return not_in_hand(missing[0])
        return repeated_card(max(args, key=args.count))

    def _turn_default(self) -> str:
        if self.phase == DISCARD:
            lowest = min(self.deal.hands[self.turn], key=lambda card: ranks_of([card], self.traditional))
            return f"discard {lowest}"
        return "cut" if self.phase == MUS else "pass"

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "discard":
            self._discard(seat, args)
            return
        amount = int(args[0]) if args else 0
        self._tell(MusSpoke(seat=seat, word=MusWord.Value(f"MUS_WORD_{verb.upper()}"), amount=amount))
        if verb == "mus":
            self.phase = DISCARD if seat == self.deal.dealer else MUS
            self._give_turn(self._after(seat))
        elif verb == "cut":
            self._next_round()
        else:
            self.rounds[-1].speak(seat, verb, amount)
            self._go_on(self.rounds[-1])

    def _discard(self, seat: int, cards: tuple[str, ...]) -> None:
        for card in cards:
            self.deal.hands[seat].remove(card)
        self.discards += cards
        self.discarded[seat] = count = len(cards)
        self._tell_only(
            (seat,), MusDiscarded(seat=seat, count=count, cards=cards), MusDiscarded(seat=seat, count=count)
        )
        if seat == self.deal.dealer:
            for each in self.deal.playing():
                self.deal.draw_restocking(each, self.discarded[each], self.discards)
            self.exchanges += 1
            self.phase = MUS
        if self.exchanges == MOST_EXCHANGES:
            self._next_round()
        else:
            self._give_turn(self._after(seat))

    def _showdown(self) -> Showdown:
        return Showdown(self.deal.hands, self.traditional)

    def _next_round(self) -> None:
        self.phase = BETTING
        round_, showdown = list(Round)[len(self.rounds)], self._showdown()
        holders = [seat for seat in self.deal.playing() if showdown.holding(seat, round_).strength]
        self.rounds.append(Betting(round_, holders))
        self._tell(MusRoundBegan(round=ROUND_CODES[round_], seats=holders))
        self._go_on(self.rounds[-1])

    def _go_on(self, betting: Betting) -> None:
        if betting.state == OPEN:
            self._give_turn(betting.turn)
            return
        self._tell(MusBettingClosed(betting=betting.message()))
        name = betting.round.value
        if betting.state == REFUSED:
            self.tally.add("bet_refused", seats_of(betting.betting_pair), betting.if_refused, round=name)
        if self._is_won():
            self.last_hands = None
            self._end_deal()
        elif betting.state == SEEN and betting.ordago:
            winners = seats_of(self._showdown().owner(betting))
            self.tally.add("ordago", winners, self.target - self.tally.running[winners[0]], round=name)
            self._show_hands()
        elif betting.round in (Round.GAME, Round.POINT) and betting.seats:
            self._count()
        else:
            self._next_round()

    def _count(self) -> None:
        showdown = self._showdown()
        for betting in self.rounds:
            if not self._is_won():
                showdown.count(betting, self.tally)
        self._show_hands()

    def _is_won(self) -> bool:
        return max(self.tally.running) >= self.target

    def _show_hands(self) -> None:
        self.last_hands = MusHandsShown(hands=[MusHand(cards=hand) for hand in self.deal.hands])
        self._tell(self.last_hands)
        self._end_deal()

    def _end_deal(self) -> None:
        self._tell(self.tally.close(self.deal.number))
        self._finish_or(self.tally.outcome(self._winners(), last_deal=self.deal.is_last), self._start_deal)

    def _winners(self) -> list[int] | None:
        return highest(self.tally.totals) if self._is_won() else None

    def _view(self, seat: int | None) -> MusView:
        return MusView(
            scores=self.tally.running,
            hand=self.deal.hand(seat),
            hand_sizes=self.deal.hand_sizes(),
            stock=len(self.deal.stock),
            deal=self.deal.number,
            dealer=self.deal.dealer,
            turn=self.turn,
            phase=self.phase,
            exchanges=self.exchanges,
            discarded=self.discarded,
            rounds=[betting.message() for betting in self.rounds],
            target=self.target,
            last_deal=self.tally.last_deal,
            last_hands=self.last_hands,
        )


GAMES = (Game("mus", "Mus", seats=(4,), rules={1: Mus}, options=(TARGET, TRADITIONAL), in_pairs=True),)
