"""Cinquillo and Draw 2."""

from collections.abc import Sequence

from tapete.games.v1.draw2_pb2 import Draw2View
from tapete_terminal.choosing import Pick, Way, button
from tapete_terminal.drawing import cards, seats
from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.colours import ALARM, BRIGHT, FELT, PAPER, QUIET, SHADE, Ink, Span, Words
from tapete_terminal.drawing.packs import COLOURED, COLOURS, SPANISH
from tapete_terminal.layouts.layout import Layout, verbs
from tapete_terminal.scene import Scene

_RANKS = (1, 2, 3, 4, 5, 6, 7, 10, 11, 12)
_STOCK = Pick("stock")


class Cinquillo(Layout):
    pack = SPANISH
    unit = "cards left"
    low_wins = True
    aim = (
        "Open a suit's row with its 5, or lay the next card at either end of a row. The first with no cards wins.",
    )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        view = scene.view
        seats.along_the_top(
            felt,
            scene,
            lambda seat: str(view.scores[seat]),
            lambda seat, room: seats.hidden_hand(view.scores[seat], room),
        )
        for row, letter in enumerate(self.pack.suits):
            y = 3 + 2 * row
            felt.put(12, y, self.pack.suits[letter].name, QUIET, "right")
            for place, rank in enumerate(_RANKS):
                face, x = self.pack.face(f"{rank}{letter}"), 14 + 6 * place
                is_laid = f"{rank}{letter}" in view.table
                ink = Ink(face.colour, PAPER, bold=True) if is_laid else Ink("#4f8a6b", SHADE)
                felt.put(x, y, f"{rank}{face.sign * is_laid}".center(cards.WIDE), ink)
                felt.put(x, y + 1, "▀" * cards.WIDE, Ink(ink.back, FELT))
        cards.spread(felt, self.pack, self.pack.in_order(view.hand))

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        return "Lay a 5, or the next card of a row."


class Draw2(Layout):
    pack = COLOURED
    unit = "cards left"
    low_wins = True
    aim = (
        "Match the top card's colour or symbol, and be first with no cards. Ø skips a seat, ⇄ reverses play, and "
        "★ is wild. Answer a +2 or +4 with another, or draw the total.",
        "Call last when down to two cards on your turn, or one: if you are caught without, you draw two.",
    )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        view: Draw2View = scene.view

        def note(seat: int, room: int) -> Words:
            called = [Span(" last!", BRIGHT)] if view.called[seat] else []
            return [*seats.hidden_hand(view.scores[seat], room), *called]

        seats.along_the_top(felt, scene, lambda seat: str(view.scores[seat]), note)
        felt.centre(2, "◂ ◂ ◂" if view.reversed else "▸ ▸ ▸", QUIET)
        cards.spread(felt, self.pack, self.pack.in_order(view.hand))
        stock = felt.spot(_STOCK, Box(33, 4, cards.WIDE, cards.TALL), key="d", attempt="draw")
        cards.pile(felt, 33, 4, view.stock, stock)
        cards.card(felt, 43, 4, self.pack.face(view.top))
        felt.put(51, 5, ["Match ", self.pack.suit(view.colour)] if view.colour else "Any card goes", QUIET)
        if view.penalty:
            felt.put(51, 7, f" Stack, or draw {view.penalty} ", ALARM)
        if view.called[scene.seat]:
            felt.put(50, seats.OWN_ROW, "last!", BRIGHT)

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        view: Draw2View = scene.view
        if picked:
            return "Name a colour."
        if view.turn != scene.seat:
            return (
                "Someone has not called last!"
                if "catch" in verbs(scene)
                else "Call last before you are caught!"
            )
        can_play = "play" in verbs(scene)
        if view.penalty:
            return f"{'Stack a card, or draw' if can_play else 'Draw'} {view.penalty} from the stock."
        if view.has_drawn:
            return "Play the card that you drew, or keep it." if can_play else "It does not fit: keep it."
        return "Play a card." if can_play else "Nothing fits: draw from the stock."

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        match verb, args:
            case "play", [card, colour]:
                return [cards.held(card), button(COLOURS[colour].name.capitalize())]
            case "draw", []:
                return [_STOCK]
            case "catch", [seat]:
                return [button(f"Catch {scene.names[int(seat)]}")]
        return super().way(scene, verb, *args)
