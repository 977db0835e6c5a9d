"""Escoba."""

from collections.abc import Sequence

from tapete.games.v1.escoba_pb2 import EscobaView
from tapete_terminal.choosing import Pick, Way
from tapete_terminal.drawing import cards, seats
from tapete_terminal.drawing.canvas import Canvas
from tapete_terminal.drawing.colours import QUIET, counted
from tapete_terminal.drawing.packs import SPANISH
from tapete_terminal.layouts.layout import Layout
from tapete_terminal.scene import Scene


class Fishing(Layout):
    pack = SPANISH
    aim = (
        "Play a card that makes 15 with cards on the table, and take them. The 10 counts 8, the 11 counts 9 and the "
        "12 counts 10. Clearing the table is a sweep.",
        "Sweeps, the 7 of golds, and most cards, golds and sevens each score a point.",
    )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        view: EscobaView = scene.view
        seats.along_the_top(
            felt,
            scene,
            lambda seat: str(view.scores[seat]),
            lambda seat, _: [*seats.hidden_hand(view.hand_sizes[seat]), f" {_taken(view, seat)}"],
        )
        felt.put(50, seats.OWN_ROW, _taken(view, scene.seat), QUIET)
        cards.spread(felt, self.pack, self.pack.in_order(view.hand))
        cards.spread(felt, self.pack, view.table, 3, kind="table", verb="")
        felt.centre(
            9, "10 counts 8 · 11 counts 9 · 12 counts 10" if view.table else "The table is clear", QUIET
        )
        cards.pile(felt, 3, 11, view.stock)

    def heading(self, scene: Scene) -> str:
        return f"Deal {scene.view.deal} · to {scene.view.target}"

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        return "Choose the table cards that make 15 with it." if picked else "Play a card."

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        if len(args) > 2:
            return [cards.held(args[0]), frozenset(Pick("table", card) for card in args[2:])]
        return super().way(scene, verb, *args)


def _taken(view: EscobaView, seat: int) -> str:
    pile = view.piles[seat]
    return f"{len(pile.cards)} won" + (f", {counted(pile.sweeps, 'sweep')}" if pile.sweeps else "")
