"""Klondike."""

from collections.abc import Sequence

from tapete.games.v1.solitaire_pb2 import SolitaireColumn, SolitaireView
from tapete_terminal.choosing import Pick, Way, confirmed
from tapete_terminal.drawing import cards
from tapete_terminal.drawing.canvas import Box, Canvas, Look
from tapete_terminal.drawing.colours import BLACK, BRIGHT, PAPER, QUIET, Ink, counted
from tapete_terminal.layouts.layout import Layout
from tapete_terminal.scene import Scene

_STOCK = Pick("stock")


class Solitaire(Layout):
    unit = "cards home"
    aim = (
        "Build each suit up from ace to king on the foundations. Columns go down in alternating colours, and an "
        "empty one takes a king.",
        "Pick a pile, and then where its cards go. The keys are d (draw), w (waste), 1 to 7 and f (foundations).",
    )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        view: SolitaireView = scene.view
        stock = felt.spot(_STOCK, Box(3, 1, cards.WIDE, cards.TALL), key="d", attempt="draw")
        _label(felt, 5, 0, "draw", stock)
        cards.pile(felt, 3, 1, view.stock, stock)
        if not view.stock and view.waste:
            cards.gap(felt, 3, 1, "↻", stock)
        self._top(felt, 3, 8, view.waste_top, "", _pile(felt, "w", "waste", Box(3, 7, cards.WIDE, 5)))
        for index, column in enumerate(view.columns):
            x = 14 + 7 * index
            self._column(
                felt, x, column, _pile(felt, f"t{index + 1}", str(index + 1), Box(x, 0, cards.WIDE, 17))
            )
        look = _pile(felt, "f", "foundations", Box(66, 0, 12, 10))
        for index, (top, sign) in enumerate(zip(view.foundations, "♣♦♥♠", strict=True)):
            self._top(felt, 66 + 7 * (index % 2), 1 + 5 * (index // 2), top, sign, look)
        felt.put(72, 11, f"{view.scores[0]} of 52", BRIGHT, "centre")

    def heading(self, scene: Scene) -> str:
        return counted(scene.view.moves, "move")

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        if not picked:
            return "Pick a pile to move from, or draw."
        return "Where to?" if picked[0].kind == "pile" else "Give up this game?"

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        if verb == "move":
            return [Pick("pile", args[0]), Pick("pile", args[1], deliberate=True)]
        return [_STOCK] if verb == "draw" else confirmed("Resign")

    def _top(self, felt: Canvas, x: int, y: int, code: str, sign: str, look: Look) -> None:
        if code:
            cards.card(felt, x, y, self.pack.face(code), look.back(PAPER))
        else:
            cards.gap(felt, x, y, sign, look)

    def _column(self, felt: Canvas, x: int, column: SolitaireColumn, look: Look) -> None:
        """The face-down cards share a row when the column is long."""
        rows = column.face_down if column.face_down + len(column.face_up) <= 13 else min(1, column.face_down)
        for row in range(rows):
            felt.put(
                x, 1 + row, "╭───╮" if rows == column.face_down else f"╭─{column.face_down}─╮", cards.BACK
            )
        if not column.face_up:
            cards.gap(felt, x, 1, "K", look)
        for y, code in enumerate(column.face_up, 1 + rows):
            paper = look.back("#e6e0cf" if (len(column.face_up) + rows - y) % 2 else PAPER)
            cards.card(felt, x, y, self.pack.face(code), paper, min(cards.TALL, felt.height - y))


def _pile(felt: Canvas, name: str, label: str, box: Box) -> Look:
    source = next((pick.name for pick in felt.chooser.picked if pick.kind == "pile"), "")
    look = felt.spot(Pick("pile", name), box, key=name[-1], attempt=f"move {source} {name}" if source else "")
    _label(felt, box.middle[0], box.y, label, look)
    return look


def _label(felt: Canvas, x: int, y: int, text: str, look: Look) -> None:
    ink = (
        Ink(BLACK, look.back(""), bold=True) if look.cursor or look.picked else BRIGHT if look.open else QUIET
    )
    felt.put(x, y, f" {text} ", ink, "centre")
