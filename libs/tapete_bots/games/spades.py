"""Spades: bid the likely tricks, win them cheaply, cover a partner's Nil, and then keep clear of bags."""

from collections.abc import Sequence

from tapete.games.v1.spades_pb2 import SpadesView
from tapete_bots.tricks import Reading, TrickBot, cards_in
from tapete_rules.core.seating import partner
from tapete_rules.families.tricks.trick import ACE_HIGH
from tapete_rules.pieces.cards import FRENCH_SUITS, Hand, suit

STRENGTH = ACE_HIGH.strength


class SpadesBot(TrickBot[SpadesView]):
    def choose(self, view: SpadesView, legal: Sequence[str]) -> str:
        bids = {bid.seat: bid.tricks for bid in view.bids}
        if len(bids) < 4:
            wanted = f"bid {_bid(Hand(view.hand), bids.get(partner(self.seat)))}"
            return wanted if wanted in legal else legal[-1]
        return f"play {self._card(view, bids, self.read(view, view.trump, ACE_HIGH), cards_in(legal))}"

    def _card(self, view: SpadesView, bids: dict[int, int], reading: Reading, cards: list[str]) -> str:
        trick, mate = reading.trick, partner(self.seat)
        nils = [seat for seat, bid in bids.items() if bid == 0 == view.tricks_won[seat]]
        short = [bids[seat] - view.tricks_won[seat] for seat in range(4)]
        ours, theirs = short[self.seat] + short[mate], short[self.seat - 1] + short[mate - 1]
        if self.seat in nils:
            return _duck(reading, cards)
        if mate in nils and (trick.partner_is_winning or mate in reading.still_to_play):
            return _cover(reading, cards)
        if trick.cards and trick.winner in nils:
            return _duck(reading, cards)
        can_set_them = theirs > 0 and len(view.hand) - theirs <= 1
        return _contest(reading, cards) if ours > 0 or can_set_them else _duck(reading, cards)


def _bid(hand: Hand, partners_bid: int | None) -> int:
    suits = {letter: hand.of_suit(letter) for letter in FRENCH_SUITS}
    if partners_bid != 0 and len(suits["s"]) <= 3 and all(map(_can_duck, suits.values())):
        return 0
    spades = suits.pop("s")
    tricks = sum(STRENGTH[card] + len(spades) > STRENGTH["as"] for card in spades if STRENGTH[card] > 10)
    length = max(0, len(spades) - 3)
    ruffs = min(
        max(0, len(spades) - tricks - length), sum(max(0, 2 - len(cards)) for cards in suits.values())
    )
    aces = sum(f"a{letter}" in cards for letter, cards in suits.items())
    kings = sum(f"k{letter}" in cards and 2 <= len(cards) <= 5 for letter, cards in suits.items())
    queens = sum(f"q{letter}" in cards and 3 <= len(cards) <= 4 for letter, cards in suits.items())
    return max(1, round(tricks + length + aces + 0.7 * (ruffs + kings) + 0.2 * queens - 0.2))


def _can_duck(cards: Hand) -> bool:
    """Whether a suit is low enough to go under the first three leads of it."""
    ceilings = (8, 8, 9) if cards.of_suit("s") else (5, 8, 10)
    return all(
        own <= most for own, most in zip(sorted(map(STRENGTH.__getitem__, cards)), ceilings, strict=False)
    )


def _power(card: str) -> tuple[bool, int]:
    return suit(card) == "s", STRENGTH[card]


def _duck(reading: Reading, cards: list[str]) -> str:
    if losers := [card for card in cards if not reading.trick.beaten_by(card)]:
        return max(losers, key=_power)
    return min(cards, key=_power) if reading.still_to_play else max(cards, key=_power)


def _cover(reading: Reading, cards: list[str]) -> str:
    """Go high before the Nil bidder plays, and just high enough afterwards."""
    winners = [card for card in cards if reading.trick.beaten_by(card)]
    if winners and not reading.trick.partner_is_winning:
        return min(winners, key=lambda card: (suit(card) == "s", reading.above(card)))
    return min(winners or cards, key=_power)


def _contest(reading: Reading, cards: list[str]) -> str:
    """The best chance of this trick, less the card's chance of a later one."""
    trick = reading.trick

    def gain(card: str) -> float:
        wins = trick.beaten_by(card)
        ours = float(wins or trick.partner_is_winning)
        for seat in reading.still_to_play:
            takes = reading.could_beat(seat, card if wins else trick.best, trick.led or suit(card))
            ours += (1 - ours) * takes / 3 if seat == partner(trick.next_seat) else -ours * takes
        later = 0.5 / (1 + reading.above(card)) + 0.4 * (suit(card) == "s")
        return ours - later - 0.001 * STRENGTH[card]

    return max(cards, key=gain)


BOTS = {"spades": SpadesBot}
