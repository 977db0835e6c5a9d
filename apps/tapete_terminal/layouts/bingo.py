"""The three bingos."""

from collections.abc import Sequence

from tapete.games.v1.bingo_pb2 import BingoCard, BingoView
from tapete_terminal.choosing import Pick, Way, button
from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.colours import (
    BLACK,
    BRIGHT,
    LIT,
    PAPER,
    QUIET,
    RED,
    SHADE,
    SKY,
    STRONG,
    WHITE,
    Ink,
    shortened,
)
from tapete_terminal.layouts.layout import Layout
from tapete_terminal.scene import Scene, enum_words

_CARDS_ROW = 7


class Bingo(Layout):
    unit = "numbers short"
    low_wins = True
    is_rapid = True
    aim = (
        "Mark the called numbers on your cards. The first line, double line and full card win, judged on the marks "
        "as each ball's time runs out. There is nothing to claim.",
    )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        view: BingoView = scene.view
        _called(felt, view)
        for place, award in enumerate(view.awards):
            name = f"{enum_words(award, 'prize').capitalize()} {award.basis_points / 100:g}%"
            text = f"{name}: {scene.named(award.seats)}" if award.seats else name
            ink = BRIGHT if award.prize == view.next_prize else QUIET
            felt.put(13 + 27 * place, 6, shortened(text, 26), ink, "centre")
        _cards(felt, view)

    def heading(self, scene: Scene) -> str:
        best = min(scene.view.scores[seat] for seat in scene.others)
        return f"{len(scene.names)} players · best rival needs {best}"

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        if scene.view.auto_mark:
            return "The house marks for you."
        return (
            "Mark your number!"
            if len(scene.update.legal_moves) > 1
            else "Mark your numbers as they are called."
        )

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        if verb == "mark":
            return [Pick("number", args[0])]
        return [button("Automatic marking" if args[0] == "on" else "Mark by hand")]


def _called(felt: Canvas, view: BingoView) -> None:
    ball = str(view.called[-1]) if view.called else "…"
    felt.put(3, 0, " ▄▄▄▄▄▄ ", Ink(PAPER))
    for y, text in enumerate(("", ball, ""), 1):
        felt.put(2, y, text.center(10), Ink(RED, PAPER, bold=True))
    felt.put(3, 4, " ▀▀▀▀▀▀ ", Ink(PAPER))
    felt.put(7, 5, f"Ball {len(view.called)}" if view.called else "Get ready", STRONG, "centre")
    across = view.balls // 5
    board = felt.window(Box(46 - across * 3 // 2, 0, across * 3 + 1, 5), SHADE)
    for index in range(view.balls):
        ink = LIT if str(index + 1) == ball else STRONG if index + 1 in view.called else Ink("#3f7359")
        board.put(1 + 3 * (index % across), index // across, f"{index + 1:2}", ink)


def _cards(felt: Canvas, view: BingoView) -> None:
    across = min(len(view.cards), 2 if view.columns > 5 else 4)
    is_stacked = len(view.cards) > across
    cell = min(6, (felt.width // max(1, across) - 1) // view.columns)
    pitch = 1 if is_stacked else 2
    for index, card in enumerate(view.cards):
        middle = felt.width * (2 * (index % across) + 1) // (2 * across)
        y = _CARDS_ROW + (view.rows < 5) + 4 * (index // across)
        felt.put(middle, y, f"needs {card.lacking}", BRIGHT if card.lacking == 1 else QUIET, "centre")
        box = Box(middle - cell * view.columns // 2, y + 1, cell * view.columns, pitch * (view.rows - 1) + 1)
        _card(felt.window(box, PAPER), view, card, cell, pitch)


def _card(paper: Canvas, view: BingoView, card: BingoCard, cell: int, pitch: int) -> None:
    if pitch > 1:
        for y in range(1, paper.height, pitch):
            paper.put(0, y, "─" * paper.width, Ink("#cfc8b4"))
    for index, number in enumerate(card.numbers):
        x, y = cell * (index % view.columns), pitch * (index // view.columns)
        if not number:
            is_free = view.rows == view.columns
            paper.put(x, y, ("★" * is_free).center(cell), Ink(WHITE, RED if is_free else "#dcd5c0"))
            continue
        look = paper.spot(Pick("number", str(number)), Box(x, y, cell), attempt=f"mark {number}")
        ink = (
            Ink(WHITE, RED, True)
            if number in view.marked
            else Ink(BLACK, look.back(SKY if look.open else PAPER), True)
        )
        paper.put(x, y, f"{number:2}".center(cell), ink._replace(underline=look.open))
