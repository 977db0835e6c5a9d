"""Chinchón and Remigio."""

from collections.abc import Sequence

from tapete.games.v1.melds_pb2 import MeldedHand, MeldTable, ShownMelds
from tapete_terminal.choosing import Pick, Way, button
from tapete_terminal.drawing import cards, seats
from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.colours import PAPER, QUIET, SKY, Ink, Words, joined
from tapete_terminal.drawing.packs import Pack
from tapete_terminal.layouts.layout import Layout, verbs
from tapete_terminal.scene import Scene


class Melds(Layout):
    unit = "penalty points"
    low_wins = True

    def __init__(self, pack: Pack, closing: str) -> None:
        self.pack = pack
        self.aim = (
            "Draw a card and discard one, to make melds: three or more of a rank, or a run in one suit. Your hand is "
            "sorted into its best melds for you, and the loose cards count against you.",
            closing,
        )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        view = scene.view
        table: MeldTable = view.table
        seats.along_the_top(
            felt,
            scene,
            lambda seat: str(view.scores[seat]),
            lambda seat, _: seats.standing_note(view, seat, seats.hidden_hand(table.hand_sizes[seat])),
        )
        stock = felt.spot(Pick("draw", "stock"), Box(33, 4, cards.WIDE, cards.TALL), attempt="draw stock")
        cards.pile(felt, 33, 4, table.stock, stock)
        top = felt.spot(Pick("draw", "discard"), Box(43, 4, cards.WIDE, cards.TALL), attempt="draw discard")
        if table.upcard:
            cards.card(felt, 43, 4, self.pack.face(table.upcard), top.back(PAPER))
        else:
            cards.gap(felt, 43, 4)
        felt.put(35, 3, "Stock", QUIET, "centre")
        felt.put(45, 3, "Discard", QUIET, "centre")
        self._hand(felt, view.best_melds)
        note = f"{view.best_melds.points} in loose cards"
        felt.put(50, seats.OWN_ROW, seats.standing_note(view, scene.seat, note), QUIET)

    def heading(self, scene: Scene) -> str:
        return seats.deal_and_limit(scene.view, scene.view.table.deal)

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        if "rejoin" in verbs(scene):
            return seats.rejoin_prompt(scene.view)
        if picked:
            return "Choose the card to put face down."
        if "close" in verbs(scene):
            return "You can close! Or discard a card, and play on."
        return "Discard a card." if scene.view.table.drawn else "Draw from the stock, or take the discard."

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        match verb:
            case "draw":
                return [Pick("draw", args[0])]
            case "discard":
                return [cards.held(args[0])]
            case "close":
                return [button("Close"), cards.held(args[0])]
        return super().way(scene, verb, *args)

    def showdown(self, scene: Scene) -> list[tuple[int, Words]]:
        return [(shown.seat, self._shown(shown)) for shown in scene.view.last_showdown.hands]

    def _hand(self, felt: Canvas, hand: MeldedHand) -> None:
        melded = [code for meld in hand.melds for code in meld.cards]
        verb = "close" if felt.chooser.picked else "discard"
        places = cards.spread(felt, self.pack, melded + self.pack.in_order(hand.unmelded), verb=verb)
        for meld in hand.melds:
            first, last, places = places[0], places[len(meld.cards) - 1], places[len(meld.cards) :]
            name = " run " if meld.run else " set "
            felt.put(first.x, cards.HAND_ROW - 1, f"╭{name:─^{last.x + last.width - first.x - 2}}╮", Ink(SKY))

    def _shown(self, shown: ShownMelds) -> Words:
        parts = [self.pack.chips(meld.cards) for meld in shown.hand.melds]
        if shown.hand.unmelded:
            parts.append(["loose ", *self.pack.chips(shown.hand.unmelded)])
        return joined(parts, " · ")
