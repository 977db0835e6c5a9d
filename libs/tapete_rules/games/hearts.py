"""Hearts: four seats, each for itself, avoid hearts and the queen of spades, or take them all."""

from itertools import combinations

from tapete.games.v1.hearts_pb2 import HeartsCardsChosen, HeartsCardsPassed, HeartsView
from tapete.games.v1.tricks_pb2 import TrickWon
from tapete_rules.authoring import (
    ACE_HIGH,
    FOLLOW_SUIT,
    FRENCH,
    FRENCH_RANKS,
    Duties,
    Duty,
    Flag,
    Game,
    IllegalMove,
    Notation,
    Ranking,
    Setup,
    TrickMatch,
    lowest,
    not_in_hand,
    not_now,
    pack,
    suit,
)

HEARTS_MUST_BREAK = Flag("hearts_must_break", "A heart cannot be led until one has been played.")
LIMIT, ALL_POINTS = 50, 26
PASS_OFFSETS = (1, 3, 2, 0)
PASS_SECONDS = 30
PENALTIES = dict.fromkeys(pack(FRENCH_RANKS, "h"), 1) | {"qs": 13}
RANKING = ACE_HIGH.but(Ranking({}, PENALTIES))

LEAD_THE_TWO = Duty("must_lead_two_of_clubs", "You must lead the two of clubs.", lambda card, _: card == "2c")
NO_PENALTY = Duty(
    "no_penalty_on_first_trick",
    "You cannot play a heart or the queen of spades on the first trick.",
    lambda card, _: card not in PENALTIES,
)
NO_HEART_LEAD = Duty(
    "hearts_not_broken",
    "You cannot lead a heart until one has been played.",
    lambda card, _: suit(card) != "h",
)


class Hearts(TrickMatch):
    notation = Notation("pass CARD...", "play CARD", CARD=FRENCH)
    ranking = RANKING

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.hearts_must_break = setup.flag(HEARTS_MUST_BREAK)
        self._start_deal()

    def _start_deal(self) -> None:
        self._deal(FRENCH, each=13)
        self.broken = False
        self.passed: list[list[str]] = [[] for _ in range(self.seats)]
        self.pass_offset = PASS_OFFSETS[(self.deal.number - 1) % len(PASS_OFFSETS)]
        self.passing = bool(self.pass_offset)
        if self.passing:
            self._restart_clock(PASS_SECONDS)
        else:
            self._give_lead(self.deal.holder("2c"))

    def _waiting(self) -> list[int]:
        if self.passing:
            return [seat for seat, cards in enumerate(self.passed) if not cards]
        return super()._waiting()

    def _moves(self, seat: int) -> list[str]:
        if not self.passing:
            return super()._moves(seat)
        hand = [] if self.passed[seat] else sorted(self.deal.hands[seat], key=FRENCH.index)
        return [f"pass {one} {two} {three}" for one, two, three in combinations(hand, 3)]

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        if verb != ("pass" if self.passing else "play"):
            return not_now(verb)
        return self._why_not_pass(seat, args) if self.passing else super()._why_not(seat, verb, *args)

    def _default(self, seat: int) -> str | None:
        if not self.passing:
            return super()._default(seat)
        dangerous = sorted(self.deal.hands[seat], key=lambda card: (card != "qs", -RANKING.strength[card]))[
            :3
        ]
        return None if self.passed[seat] else f"pass {' '.join(sorted(dangerous, key=FRENCH.index))}"

    def _turn_default(self) -> str:
        """Discard the costliest card, and otherwise play low."""
        if self.trick.cards and not self.deal.hands[self.turn].of_suit(self.trick.led):
            return f"play {max(self._playable(), key=self._cost)}"
        return super()._turn_default()

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "pass":
            self._pass(seat, list(args))
        else:
            super()._do(seat, verb, *args)

    # Passing.

    def _why_not_pass(self, seat: int, cards: tuple[str, ...]) -> IllegalMove:
        if self.passed[seat]:
            return IllegalMove("already_passed", "You have passed your cards.")
        if missing := [card for card in cards if card not in self.deal.hands[seat]]:
            return not_in_hand(missing[0])
        return IllegalMove("must_pass_three", "You must pass three different cards.")

    def _pass(self, seat: int, cards: list[str]) -> None:
        self.passed[seat] = cards
        for card in cards:
            self.deal.hands[seat].remove(card)
        self._tell_only((seat,), HeartsCardsChosen(seat=seat, cards=cards), HeartsCardsChosen(seat=seat))
        if all(self.passed):
            self._exchange()

    def _exchange(self) -> None:
        for receiver in range(self.seats):
            giver = self._giver_to(receiver)
            self.deal.hands[receiver] += self.passed[giver]
            self._tell_only(
                (giver, receiver),
                HeartsCardsPassed(giver=giver, receiver=receiver, cards=self.passed[giver]),
                HeartsCardsPassed(giver=giver, receiver=receiver),
            )
        self.passing = False
        self._give_lead(self.deal.holder("2c"))

    def _giver_to(self, seat: int) -> int:
        return (seat - self.pass_offset) % self.seats

    # Play.

    def _duties(self) -> Duties:
        if self.is_first_trick:
            return (FOLLOW_SUIT, NO_PENALTY) if self.trick.cards else (LEAD_THE_TWO,)
        if self.trick.cards:
            return (FOLLOW_SUIT,)
        return (NO_HEART_LEAD,) if self.hearts_must_break and not self.broken else ()

    def _card_played(self, seat: int, card: str) -> None:
        self.broken |= suit(card) == "h"

    # Scoring.

    def _score_trick(self, won: TrickWon) -> None:
        for card in won.cards:
            if card in PENALTIES:
                self.tally.add("queen_of_spades" if card == "qs" else "hearts", (won.seat,), PENALTIES[card])

    def _score_deal(self) -> None:
        if ALL_POINTS in self.tally.this_deal:
            shooter = self.tally.this_deal.index(ALL_POINTS)
            self.tally.add("shot_the_moon", (shooter,), -ALL_POINTS)
            for seat in range(self.seats):
                if seat != shooter:
                    self.tally.add("moon_penalty", (seat,), ALL_POINTS, seat=shooter)

    def _winners(self) -> list[int] | None:
        return lowest(self.tally.totals) if max(self.tally.totals) >= LIMIT else None

    def _view(self, seat: int | None) -> HeartsView:
        return HeartsView(
            **self._table(seat),
            limit=LIMIT,
            scores=self.tally.totals,
            deal=self.deal.number,
            deal_points=self.tally.this_deal,
            hearts_broken=self.broken,
            passing=self.passing,
            pass_offset=self.pass_offset,
            passed=None if seat is None else self.passed[seat],
            received=None if seat is None or self.passing else self.passed[self._giver_to(seat)],
        )


GAMES = (Game("hearts", "Hearts", seats=(4,), rules={1: Hearts}, options=(HEARTS_MUST_BREAK,)),)
