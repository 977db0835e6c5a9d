"""Spades: each pair bids the tricks that it will take, with spades always trumps, and plays for 500."""

from tapete.games.v1.spades_pb2 import SpadesBid, SpadesView
from tapete.games.v1.tricks_pb2 import TrickWon
from tapete_rules.authoring import (
    ACE_HIGH,
    FOLLOW_SUIT,
    FRENCH,
    Duties,
    Duty,
    Game,
    IllegalMove,
    Notation,
    Setup,
    TrickMatch,
    for_each_seat,
    not_now,
    partner,
    rank,
    seats_of,
    side_of,
    suit,
)

TARGET, TRICKS, A_TRICK_BID = 500, 13, 10
MOST_BAGS, BAG_PENALTY = 10, 100
BONUS_BIDS = {0: ("nil", 100), TRICKS: ("grand_slam", 200)}

NO_SPADE_LEAD = Duty(
    "spades_not_broken",
    "You cannot lead a spade until one has been played on another suit.",
    lambda card, _: suit(card) != "s",
)


class Spades(TrickMatch):
    notation = Notation("bid N", "play CARD", CARD=FRENCH)
    ranking = ACE_HIGH
    trump = "s"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.bags = [0, 0]
        self._start_deal()

    def _start_deal(self) -> None:
        self._deal(FRENCH, each=TRICKS)
        self.bids: dict[int, int] = {}
        self.broken = False

    @property
    def bidding(self) -> bool:
        return len(self.bids) < self.seats

    def _turn_moves(self) -> list[str]:
        if self.bidding:
            return [f"bid {tricks}" for tricks in range(self._highest_bid() + 1)]
        return super()._turn_moves()

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        if verb != ("bid" if self.bidding else "play"):
            return not_now(verb)
        if self.bidding:
            most = self._highest_bid()
            return IllegalMove(
                "bid_too_high", f"You can bid {most} at most: a pair has 13 tricks.", most=most
            )
        return super()._turn_refusal(verb, *args)

    def _turn_default(self) -> str:
        """Bid a trick for each ace and king, and never Nil by choice."""
        if self.bidding:
            honours = sum(rank(card) in ("a", "k") for card in self.deal.hands[self.turn])
            return f"bid {min(max(honours, 1), self._highest_bid())}"
        return super()._turn_default()

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "bid":
            self._bid(seat, int(args[0]))
        else:
            super()._do(seat, verb, *args)

    # Bidding.

    def _highest_bid(self) -> int:
        return TRICKS - self.bids.get(partner(self.turn), 0)

    def _bid(self, seat: int, tricks: int) -> None:
        self.bids[seat] = tricks
        self._tell(SpadesBid(seat=seat, tricks=tricks))
        if self.bidding:
            self._give_turn(self._after(seat))
        else:
            self._give_lead(self.deal.holder("2c"))

    # Play.

    def _duties(self) -> Duties:
        if self.trick.cards:
            return (FOLLOW_SUIT,)
        return () if self.broken else (NO_SPADE_LEAD,)

    def _card_played(self, seat: int, card: str) -> None:
        self.broken |= suit(card) == self.trump != self.trick.led

    # Scoring.

    def _score_trick(self, won: TrickWon) -> None:
        """A trick counts only against the bids, when the deal is over."""

    def _score_deal(self) -> None:
        for pair in (0, 1):
            self._score_contract(pair)
            for seat in seats_of(pair):
                self._score_bonus(seat)

    def _score_contract(self, pair: int) -> None:
        side = seats_of(pair)
        bid, tricks = sum(self.bids[seat] for seat in side), self._tricks_of_pair(pair)
        if tricks < bid:
            self.tally.add("bid_failed", side, -A_TRICK_BID * bid, bid=bid, tricks=tricks)
            return
        self.tally.add("bid_made", side, A_TRICK_BID * bid, bid=bid, tricks=tricks)
        if bags := tricks - bid:
            self.tally.add("bags", side, bags)
        penalties, self.bags[pair] = divmod(self.bags[pair] + bags, MOST_BAGS)
        if penalties:
            self.tally.add("bag_penalty", side, -BAG_PENALTY * penalties)

    def _score_bonus(self, seat: int) -> None:
        if self.bids[seat] in BONUS_BIDS:
            name, points = BONUS_BIDS[self.bids[seat]]
            if self.tricks_won[seat] == self.bids[seat]:
                self.tally.add(f"{name}_made", side_of(seat), points, seat=seat)
            else:
                self.tally.add(f"{name}_failed", side_of(seat), -points, seat=seat)

    def _winners(self) -> list[int] | None:
        return self._pair_ahead(TARGET)

    def _view(self, seat: int | None) -> SpadesView:
        return SpadesView(
            **self._table(seat),
            target=TARGET,
            scores=self.tally.totals,
            deal=self.deal.number,
            trump=self.trump,
            bids=[SpadesBid(seat=bidder, tricks=tricks) for bidder, tricks in self.bids.items()],
            bags=for_each_seat(self.bags),
            spades_broken=self.broken,
        )


GAMES = (Game("spades", "Spades", seats=(4,), rules={1: Spades}, in_pairs=True),)
