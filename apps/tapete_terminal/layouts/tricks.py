"""Brisca, Tute, Guinyot, Belote, Hearts and Spades."""

from collections.abc import Sequence

from tapete.games.v1.tricks_pb2 import TrickWon
from tapete_terminal.choosing import Pick, Way, button, confirmed
from tapete_terminal.drawing import cards, seats
from tapete_terminal.drawing.canvas import Canvas
from tapete_terminal.drawing.colours import BRIGHT, FADED, QUIET, counted, shortened
from tapete_terminal.drawing.packs import SPANISH
from tapete_terminal.layouts.layout import Layout, verbs
from tapete_terminal.scene import Scene

_PLACES = ((38, 7), (30, 4), (38, 2), (46, 4))
"""Of the card from each side of the table."""


class Tricks(Layout):
    def __init__(self, *aim: str) -> None:
        self.aim = aim

    def draw(self, felt: Canvas, scene: Scene) -> None:
        seats.round_the_table(felt, scene, lambda seat: self.note(scene, seat), scores=not scene.in_pairs)
        if scene.in_pairs:
            seats.pair_scores(felt, scene, lambda seat: self.pair_note(scene, seat))
        self._trick(felt, scene)
        self.corner(felt, scene)
        cards.spread(
            felt, self.pack, self.pack.in_order(scene.view.hand), verb="" if felt.chooser.picked else "play"
        )

    def heading(self, scene: Scene) -> str:
        return f"Deal {scene.view.deal}" if hasattr(scene.view, "deal") else "One deal"

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        if "play" not in verbs(scene):
            return "You may give your 7 of trumps for the face-up card."
        hint = " Before that, you can score with the button below." * bool(
            verbs(scene) & {"declare", "announce"}
        )
        return ("Play a card." if scene.view.trick else "Lead a card.") + hint

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        if args and args[0] in self.pack.suits:
            suit = self.pack.suits[args[0]]
            return [button(f"{verb.capitalize()} {suit.sign} {suit.name}")]
        return [button("Swap the 7")] if verb == "swap" else super().way(scene, verb, *args)

    def note(self, scene: Scene, seat: int) -> str:
        return counted(scene.view.tricks_won[seat], "trick")

    def pair_note(self, scene: Scene, seat: int) -> str:
        return ""

    def corner(self, felt: Canvas, scene: Scene) -> None:
        view = scene.view
        if getattr(view, "trump", ""):
            felt.put(1, 3, ["Trumps ", self.pack.suit(view.trump)], QUIET)
        if hasattr(view, "stock") and view.face_up:
            cards.card(felt, 67, 0, self.pack.face(view.face_up))
            cards.pile(felt, 73, 0, view.stock)

    def _trick(self, felt: Canvas, scene: Scene) -> None:
        """A finished trick lies there until the next is led, or its last card would never be seen."""
        view, last = scene.view, scene.view.last_trick
        has_last = any(view.tricks_won) or bool(scene.events(TrickWon))
        lingers = any(view.tricks_won) and not view.trick
        leader, played = (last.leader, last.cards) if lingers else (view.leader, view.trick)
        for turn, code in enumerate(played):
            seat = (leader + turn) % len(scene.names)
            paper = FADED if lingers and seat != last.seat else ""
            cards.card(felt, *_PLACES[seats.side_of_table(scene, seat)], self.pack.face(code), paper)
        if lingers:
            felt.put(46, 9, f"Won by {shortened(scene.names[last.seat], 12)}", BRIGHT)
        elif has_last:
            felt.put(79, 9, "Last trick", QUIET, "right")
            felt.put(79, 10, self.pack.chips(last.cards), align="right")


class SpanishTricks(Tricks):
    pack = SPANISH


class Belote(Tricks):
    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        if scene.view.bidding_round == 1:
            return f"Take the face-up card, with {self.pack.suits[scene.view.face_up[-1]].name} as trumps?"
        return (
            "Name another suit as trumps, or pass."
            if scene.view.bidding_round
            else super().prompt(scene, picked)
        )

    def note(self, scene: Scene, seat: int) -> str:
        view = scene.view
        if view.bidding_round:
            return "passed" if (seat - view.dealer - 1) % 4 < view.passes % 4 else ""
        return super().note(scene, seat) + (" · taker" if view.taker == seat else "")

    def pair_note(self, scene: Scene, seat: int) -> str:
        return f"+{scene.view.deal_points[seat]}"

    def corner(self, felt: Canvas, scene: Scene) -> None:
        super().corner(felt, scene)
        if scene.view.bidding_round:
            cards.card(felt, 38, 4, self.pack.face(scene.view.face_up))
            felt.centre(8, "On offer", QUIET)
        if scene.view.held:
            felt.put(1, 2, f"{scene.view.held} points held over", QUIET)


class Hearts(Tricks):
    unit = "penalty points"
    low_wins = True

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        if not scene.view.passing:
            return super().prompt(scene, picked)
        receiver = scene.names[(scene.seat + scene.view.pass_offset) % 4]
        return f"Choose three cards to pass to {receiver}: {len(picked)} chosen."

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        if verb == "pass":
            return [frozenset(map(cards.held, args)), button("Pass these", deliberate=True)]
        return super().way(scene, verb, *args)

    def note(self, scene: Scene, seat: int) -> str:
        if scene.view.passing:
            return "choosing" if seat in scene.update.waiting_for else "has chosen"
        return f"+{scene.view.deal_points[seat]} this deal"

    def corner(self, felt: Canvas, scene: Scene) -> None:
        view = scene.view
        if not any(view.tricks_won):
            for y, (what, codes) in enumerate((("Passed ", view.passed), ("Got    ", view.received))):
                if codes:
                    felt.put(1, 2 * y, [what, *self.pack.chips(codes)], QUIET)
        elif view.hearts_broken:
            felt.put(1, 0, "Hearts are broken", QUIET)


class Spades(Tricks):
    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        if "bid" in verbs(scene):
            return (
                "Take no trick at all, for 100 points won or lost?"
                if picked
                else "How many tricks will you take?"
            )
        return super().prompt(scene, picked)

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        if verb == "bid":
            return confirmed("Bid nil") if args[0] == "0" else [button(args[0])]
        return super().way(scene, verb, *args)

    def note(self, scene: Scene, seat: int) -> str:
        for bid in scene.view.bids:
            if bid.seat == seat:
                return f"bid {bid.tricks or 'Nil'} · took {scene.view.tricks_won[seat]}"
        return ""

    def pair_note(self, scene: Scene, seat: int) -> str:
        return counted(scene.view.bags[seat], "bag")
