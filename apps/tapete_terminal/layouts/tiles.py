"""Domino."""

from collections.abc import Sequence

from tapete.games.v1.domino_pb2 import DominoView
from tapete_terminal.choosing import Pick, Way, button
from tapete_terminal.drawing import seats
from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.cards import held
from tapete_terminal.drawing.colours import BLACK, BRIGHT, FADED, PAPER, QUIET, SLATE, Ink, Words
from tapete_terminal.drawing.packs import TILES
from tapete_terminal.layouts.layout import Layout, verbs
from tapete_terminal.scene import Scene

_PIPS = (
    "   |   |   ",
    "   | • |   ",
    "•  |   |  •",
    "•  | • |  •",
    "• •|   |• •",
    "• •| • |• •",
    "• •|• •|• •",
)
_ACROSS = 11
_HAND_ROW = 8


class Tiles(Layout):
    pack = TILES
    unit = "penalty points"
    low_wins = True
    aim = (
        "Match a tile to either end of the line, and draw when you cannot. The first with no tiles wins the deal, "
        "and the others count their pips against them.",
    )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        view: DominoView = scene.view
        seats.along_the_top(
            felt,
            scene,
            lambda seat: str(view.scores[seat]),
            lambda seat, room: seats.standing_note(
                view, seat, seats.hidden_hand(view.hand_sizes[seat], room)
            ),
        )
        felt.put(1, seats.OWN_ROW, f"{view.boneyard} in the boneyard", QUIET)
        felt.put(50, seats.OWN_ROW, seats.standing_note(view, scene.seat, ""), QUIET)
        _line(felt, view)
        _hand(felt, view)

    def heading(self, scene: Scene) -> str:
        return seats.deal_and_limit(scene.view, scene.view.deal)

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        line = scene.view.line
        if "rejoin" in verbs(scene):
            return seats.rejoin_prompt(scene.view)
        if picked:
            return "On which end?"
        if "draw" in verbs(scene):
            return "Nothing fits: draw a tile."
        if not line:
            return "You open the deal."
        return f"Play a tile with a {' or a '.join(map(str, dict.fromkeys([line[0].left, line[-1].right])))}."

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        if len(args) == 2:
            line = scene.view.line
            pips = line[0].left if args[1] == "left" else line[-1].right
            return [held(args[0]), button(f"{args[1].capitalize()}, on the {pips}")]
        return super().way(scene, verb, *args)

    def showdown(self, scene: Scene) -> list[tuple[int, Words]]:
        hands = scene.view.last_showdown.hands
        return [(hand.seat, self.pack.chips(hand.tiles) or "played out") for hand in hands]


def _line(felt: Canvas, view: DominoView) -> None:
    """It snakes: every second row runs from right to left."""
    count = len(view.line)
    left = (felt.width - 6 * min(count, _ACROSS)) // 2
    top = 4 if count <= _ACROSS else 3
    for index, tile in enumerate(view.line):
        row, place = divmod(index, _ACROSS)
        is_back = row % 2 == 1
        x, y = left + 6 * (_ACROSS - 1 - place if is_back else place), top + 2 * row
        halves = (tile.right, tile.left) if is_back else (tile.left, tile.right)
        felt.put(x, y, " {}│{} ".format(*halves), Ink(BLACK, PAPER, bold=True))
        if row and not place:
            felt.put(x + (3 if is_back else 1), y - 1, "┊", QUIET)
        if index == 0:
            felt.put(x - 1, y, "left", BRIGHT, "right")
        if index == count - 1:
            felt.put(x - 6 if is_back else x + 6, y, "right", BRIGHT)


def _hand(felt: Canvas, view: DominoView) -> None:
    step = min(7, felt.width // max(1, len(view.hand)))
    width = 5 if step > 5 else 3
    is_choosing = any(pick.kind == "hand" for pick in felt.chooser.options)
    for place, tile in enumerate(TILES.in_order(view.hand)):
        x = (felt.width - step * len(view.hand) + step - width) // 2 + step * place
        attempt = f"play {tile}{' left' * bool(view.line)}"
        look = felt.spot(held(tile), Box(x, _HAND_ROW, width, 8), attempt=attempt)
        paper = look.back(FADED if is_choosing and not look.open else PAPER)
        high, low = (_PIPS[int(half)].split("|") for half in tile.split("-"))
        for row, text in enumerate([*high, "───", *low]):
            ink = Ink(SLATE if row == 3 else BLACK, paper, bold=True)
            felt.put(x, _HAND_ROW + row + (not (look.cursor or look.picked)), text.center(width), ink)
