"""Blackjack."""

from collections.abc import Sequence

from tapete.games.v1 import blackjack_pb2 as pb
from tapete_terminal.choosing import Pick, Way, button, confirmed
from tapete_terminal.drawing import cards, seats
from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.colours import (
    BLACK,
    BLUE,
    BRIGHT,
    GOLD,
    LIT,
    OCHRE,
    PLAIN,
    QUIET,
    RED,
    WHITE,
    Ink,
    Words,
    width_of,
)
from tapete_terminal.layouts.layout import Layout, verbs
from tapete_terminal.scene import Scene, enum_words

_CHIPS = {"2": BLUE, "10": RED, "20": OCHRE, "50": "#7b1fa2", "100": BLACK}


class Blackjack(Layout):
    unit = "chips"
    aim = (
        "Come nearer to 21 than the dealer without passing it. Pictures count 10, and an ace 1 or 11. The dealer "
        "stands on 17, and a blackjack pays 3 to 2.",
        "Hit takes a card. Double stakes again for one last card. Split makes two hands of a pair.",
    )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        """The last round stays on the table while bets are taken."""
        view: pb.BlackjackView = scene.view
        paid = {payout.seat: list(payout.hands) for payout in view.last_round.payouts}
        hands = [
            list(place.hands) if view.dealer_card else paid.get(seat, [])
            for seat, place in enumerate(view.seats)
        ]
        self._dealer(felt, view, 28 if scene.others else felt.width)
        for y, seat in enumerate(scene.others):
            seats.plate(felt, scene, seat, Box(29, y, 17), f"{view.seats[seat].chips:,}")
            felt.put(47, y, "out" if view.seats[seat].exit else self._brief(hands[seat]), QUIET)
        self._own(felt, scene, hands[scene.seat])
        if "bet" in verbs(scene) and not felt.chooser.picked:
            _chips(felt, scene)
        own = view.seats[scene.seat]
        staked = sum(hand.bet for hand in own.hands)
        insured = f", insured for {own.insurance}" * bool(own.insurance)
        seats.own_plate(felt, scene, f"{own.chips:,}", f"bet {staked}{insured}" if staked else "chips")

    def heading(self, scene: Scene) -> str:
        return f"Round {scene.view.round} of {scene.view.rounds}"

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        if picked:
            amount = f"How many chips? To bet {', '.join(_CHIPS)}, go back."
            return "Take your chips and go?" if picked[0].name == "Cash out…" else amount
        if "bet" in verbs(scene):
            return f"Place your bet, from {scene.view.min_bet} to {scene.view.max_bet}."
        if "decline" in verbs(scene):
            return "The dealer shows an ace. Insure against a blackjack, for half your bet?"
        return "Another card?" if "stand" in verbs(scene) else "You have no bet on this round."

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        if verb == "bet":
            other = [button("Other amount…"), button(args[0], deliberate=True)]
            return [Pick("chip", args[0])] if args[0] in _CHIPS else other
        return confirmed("Cash out") if verb == "leave" else super().way(scene, verb, *args)

    def _dealer(self, felt: Canvas, view: pb.BlackjackView, width: int) -> None:
        middle, last = width // 2, view.last_round.dealer
        if view.dealer_card:
            cards.card(felt, middle - 6, 1, self.pack.face(view.dealer_card))
            cards.back(felt, middle, 1)
        elif last.cards:
            cards.fan(felt, Box(0, 1, width), [self.pack.face(code) for code in last.cards])
            felt.put(middle, 5, f"{last.total}{', bust' * (last.total > 21)}", PLAIN, "centre")
        else:
            cards.gap(felt, middle - 6, 1)
            cards.gap(felt, middle, 1)
        felt.put(
            middle, 0, "Dealer" + ", last round" * bool(last.cards and not view.dealer_card), BRIGHT, "centre"
        )

    def _own(self, felt: Canvas, scene: Scene, hands: Sequence[pb.BlackjackHand]) -> None:
        view, width = scene.view, felt.width // max(1, len(hands))
        for place, hand in enumerate(hands):
            cards.fan(
                felt, Box(width * place + 1, 7, width - 2), [self.pack.face(code) for code in hand.cards]
            )
            is_played = view.HasField("turn") and (view.turn, view.hand_in_play) == (scene.seat, place)
            felt.put(
                width * place + width // 2, 11, f" {_worth(hand)} ", LIT if is_played else PLAIN, "centre"
            )

    def _brief(self, hands: Sequence[pb.BlackjackHand]) -> Words:
        if len(hands) == 1:
            words = [*self.pack.chips(hands[0].cards), f" {_worth(hands[0])}"]
            return words if width_of(words) <= 33 else _worth(hands[0])
        return " · ".join(
            f"{hand.total}{f' {hand.net:+}' if hand.result and len(hands) < 4 else ''}" for hand in hands
        )


def _worth(hand: pb.BlackjackHand) -> str:
    if not hand.result:
        return f"{'soft ' * hand.soft}{hand.total}"
    result = "lost" if hand.result == pb.BLACKJACK_RESULT_DEALER_BLACKJACK else enum_words(hand, "result")
    return f"{hand.total} {result}" + (f" {hand.net:+}" if hand.net else "")


def _chips(felt: Canvas, scene: Scene) -> None:
    amounts = [amount for amount in _CHIPS if f"bet {amount}" in scene.update.legal_moves]
    for place, amount in enumerate(amounts):
        x = 41 - 9 * len(amounts) // 2 + 9 * place
        look = felt.spot(Pick("chip", amount), Box(x, 12, 7, 3))
        colour = GOLD if look.cursor else _CHIPS[amount]
        felt.put(x, 12, " ▄▄▄▄▄ ", Ink(colour))
        felt.put(x, 13, amount.center(7), Ink(BLACK if look.cursor else WHITE, colour, bold=True))
        felt.put(x, 14, " ▀▀▀▀▀ ", Ink(colour))
