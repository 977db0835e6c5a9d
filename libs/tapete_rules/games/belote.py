"""Belote: the pair that chooses trumps must outscore the other, or lose all. Two pairs play for 501."""

from tapete.games.v1.belote_pb2 import (
    BeloteAnnounced,
    BelotePassed,
    BeloteRebelote,
    BeloteTaken,
    BeloteView,
)
from tapete.games.v1.tricks_pb2 import TrumpCardShown
from tapete_rules.authoring import (
    FOLLOW_SUIT,
    FRENCH_SUITS,
    Duties,
    Flag,
    Game,
    IllegalMove,
    Notation,
    Setup,
    TrickMatch,
    not_now,
    pack,
    ranked,
    side_of,
    suit,
    trump_to_win,
)
from tapete_rules.families.tricks.announcements import RANKS, best_combinations

PARTNER_EXEMPT = Flag(
    "partner_exempt", "There is no duty to trump another suit while the partner is winning."
)
TARGET, CAPOT, BELOTE = 501, 90, 20
PACK = pack(RANKS, FRENCH_SUITS)
PLAIN = ranked(FRENCH_SUITS, "a 10 k q j 9 8 7", points=(11, 10, 4, 3, 2))
RANKINGS = {
    trump: PLAIN.but(ranked([trump], "j 9 a 10 k q 8 7", points=(20, 14, 11, 10, 4, 3)))
    for trump in FRENCH_SUITS
}


class Belote(TrickMatch):
    notation = Notation("take", "take SUIT", "pass", "announce", "play CARD", CARD=PACK, SUIT=FRENCH_SUITS)
    pauses = TrickMatch.pauses | {BeloteAnnounced: 2}
    last_trick_bonus = 10

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.partner_exempt = setup.flag(PARTNER_EXEMPT)
        self.held = 0
        self._start_deal()

    def _start_deal(self) -> None:
        self.trump, self.ranking = "", PLAIN
        self._deal(PACK, each=5)
        self.face_up = self.deal.turn_up()
        self._tell(TrumpCardShown(card=self.face_up))
        self.passes = 0
        self.taker = self.deal.first_seat
        self.announced: dict[int, BeloteAnnounced] = {}
        self.played_king_or_queen: list[int] = []
        self.belote: BeloteRebelote | None = None

    def _turn_moves(self) -> list[str]:
        if not self.trump:
            return [*self._takes(), "pass"]
        plays = super()._turn_moves()
        return [*plays, "announce"] if self._may_announce() else plays

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        if verb not in (("play", "announce") if self.trump else ("take", "pass")):
            return not_now(verb)
        if verb == "take":
            return self._why_not_take()
        return self._why_not_announce() if verb == "announce" else super()._turn_refusal(verb, *args)

    def _turn_default(self) -> str:
        if not self.trump:
            return "pass"
        return "announce" if self._may_announce() else super()._turn_default()

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "pass":
            self._pass(seat)
        elif verb == "take":
            self._take(seat, args[0] if args else suit(self.face_up))
        elif verb == "announce":
            self._announce(seat)
        else:
            super()._do(seat, verb, *args)

    # Bidding.

    @property
    def bidding_round(self) -> int:
        return 0 if self.trump else 1 if self.passes < self.seats else 2

    def _takes(self) -> list[str]:
        if self.bidding_round == 1:
            return ["take"]
        return [f"take {other}" for other in FRENCH_SUITS if other != suit(self.face_up)]

    def _why_not_take(self) -> IllegalMove:
        if self.bidding_round == 1:
            return IllegalMove("must_not_name_suit", "In the first round, take the face-up suit or pass.")
        return IllegalMove("must_name_another_suit", "In the second round, name another suit or pass.")

    def _pass(self, seat: int) -> None:
        self.passes += 1
        self._tell(BelotePassed(seat=seat))
        if self.passes < 2 * self.seats:
            self._give_turn(self._after(seat))
        else:
            self._finish_or(self.tally.outcome(None, last_deal=self.deal.is_last), self._start_deal)

    def _take(self, taker: int, trump: str) -> None:
        self.taker, self.trump, self.ranking = taker, trump, RANKINGS[trump]
        self._tell(BeloteTaken(seat=taker, trump=trump))
        self.deal.draw_shown(taker, self.face_up)
        for seat in self.deal.playing():
            self.deal.draw(seat, 2 if seat == taker else 3)
        self._give_lead(self.deal.first_seat)

    # Announcements.

    def _may_announce(self) -> bool:
        seat = self.turn
        return (
            self.is_first_trick
            and seat not in self.announced
            and bool(best_combinations(self.deal.hands[seat]))
        )

    def _why_not_announce(self) -> IllegalMove:
        if self.turn in self.announced:
            return IllegalMove("already_announced", "You have announced in this deal.")
        if not self.is_first_trick:
            return IllegalMove("too_late_to_announce", "You can announce only before your first card.")
        return IllegalMove("nothing_to_announce", "You hold no brelan and no sequence.")

    def _announce(self, seat: int) -> None:
        announced = self.announced[seat] = BeloteAnnounced(seat=seat)
        for code, cards, points in best_combinations(self.deal.hands[seat]):
            announced.combinations.add(code=code, cards=cards, points=points)
            self.tally.add(code, side_of(seat), points, seat=seat, cards=" ".join(cards))
        self._tell(announced)

    # Play.

    def _duties(self) -> Duties:
        trick = self.trick
        if not trick.cards:
            return ()
        if self.partner_exempt and trick.partner_is_winning and trick.led != self.trump:
            return (FOLLOW_SUIT,)
        return FOLLOW_SUIT, trump_to_win(trick)

    def _card_played(self, seat: int, card: str) -> None:
        if card in (f"k{self.trump}", f"q{self.trump}"):
            if seat in self.played_king_or_queen:
                self.belote = BeloteRebelote(seat=seat, points=BELOTE)
                self._tell(self.belote)
                self.tally.add("belote", side_of(seat), BELOTE, seat=seat)
            self.played_king_or_queen.append(seat)

    # Scoring.

    def _score_deal(self) -> None:
        takers, defenders = side_of(self.taker), side_of(self._after(self.taker))
        for side in (takers, defenders):
            if self._tricks_of_pair(side[0]) == sum(self.tricks_won):
                self.tally.add("capot", side, CAPOT)
        made, against = self.tally.this_deal[takers[0]], self.tally.this_deal[defenders[0]]
        at_risk = made - (BELOTE if self.belote and self.belote.seat in takers else 0)
        if made > against:
            self._collect_held(takers)
        elif made < against:
            self.tally.add("contract_failed", takers, -at_risk)
            self.tally.add("contract_defeated", defenders, at_risk)
            self._collect_held(defenders)
        else:
            self.tally.add("points_held", takers, -at_risk)
            self.held += at_risk

    def _collect_held(self, side: tuple[int, int]) -> None:
        if self.held:
            self.tally.add("held_points_won", side, self.held)
            self.held = 0

    def _winners(self) -> list[int] | None:
        return self._pair_ahead(TARGET)

    def _view(self, seat: int | None) -> BeloteView:
        return BeloteView(
            **self._table(seat),
            target=TARGET,
            scores=self.tally.totals,
            deal=self.deal.number,
            trump=self.trump,
            face_up=self.face_up,
            bidding_round=self.bidding_round,
            passes=self.passes,
            taker=self.taker if self.trump else None,
            announcements=self.announced.values(),
            belote=self.belote,
            deal_points=self.tally.this_deal,
            held=self.held,
        )


GAMES = (Game("belote", "Belote", seats=(4,), rules={1: Belote}, options=(PARTNER_EXEMPT,), in_pairs=True),)
