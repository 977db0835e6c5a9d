"""The players round the table."""

from collections.abc import Callable
from typing import Any

from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.cards import backs
from tapete_terminal.drawing.colours import LIT, QUIET, SHADE, WHITE, Ink, Span, Words, shortened, width_of
from tapete_terminal.scene import Scene

OWN_ROW = 16
_BACKS = Ink("#9db7f0")
_SIDES = {2: (0, 2), 3: (0, 1, 3), 4: (0, 1, 2, 3)}
_PLATES = {1: (1, 5), 2: (31, 0), 3: (61, 5)}


def plate(felt: Canvas, scene: Scene, seat: int, box: Box, score: str = "", ink: Ink | None = None) -> None:
    """A seat's name and score, lit while it is waited for."""
    is_on_turn = seat in scene.update.waiting_for
    ink = LIT if is_on_turn else ink or Ink(WHITE, SHADE, bold=True)
    room = box.width - 2 - len(score) - bool(score)
    state = f" ({scene.absent[seat]})" if seat in scene.absent and room > 10 else ""
    felt.fill(box, ink.back)
    felt.put(box.x, box.y, "▸" if is_on_turn else " ", ink)
    felt.put(box.x + 1, box.y, shortened(scene.names[seat], room - len(state)) + state, ink)
    felt.put(box.x + box.width - 1, box.y, score, ink, "right")


def hidden_hand(count: int, most: int = 13) -> Words:
    return [Span(backs(count, most), _BACKS)]


def own_plate(felt: Canvas, scene: Scene, score: str = "", note: Words = "") -> None:
    plate(felt, scene, scene.seat, Box(31, OWN_ROW, 18), score)
    felt.put(50, OWN_ROW, note, QUIET)


def along_the_top(
    felt: Canvas, scene: Scene, score: Callable[[int], str], note: Callable[[int, int], Words] | None = None
) -> None:
    """The other seats in a row, and the player's own at the foot. `note` is given a seat, and the room for it."""
    step = min(24, felt.width // max(1, len(scene.others)))
    width = min(20, step - 1)
    for place, seat in enumerate(scene.others):
        x = (felt.width - step * len(scene.others) + step - width + 1) // 2 + step * place
        plate(felt, scene, seat, Box(x, 0, width), score(seat))
        if note:
            felt.put(x + width // 2, 1, note(seat, width), QUIET, "centre")
    own_plate(felt, scene, score(scene.seat))


def side_of_table(scene: Scene, seat: int) -> int:
    """0 is the player's own side, and then come the left, the far side and the right."""
    return _SIDES[len(scene.names)][(seat - scene.seat) % len(scene.names)]


def round_the_table(felt: Canvas, scene: Scene, notes: Callable[[int], Words], scores: bool) -> None:
    """Up to four seats, with the next to play on the left, and a partner or an only rival opposite."""
    view = scene.view
    for seat in scene.others:
        x, y = _PLATES[side_of_table(scene, seat)]
        plate(felt, scene, seat, Box(x, y, 18), str(view.scores[seat]) if scores else "")
        felt.put(x + 9, y + 1, hidden_hand(view.hand_sizes[seat]), align="centre")
        if y:
            felt.put(
                max(1, min(x + 9 - width_of(notes(seat)) // 2, 79 - width_of(notes(seat)))),
                y + 2,
                notes(seat),
                QUIET,
            )
        else:
            felt.put(x - 1, y, "partner" * scene.in_pairs, QUIET, "right")
            felt.put(x + 19, y, notes(seat), QUIET)
    own_plate(felt, scene, str(view.scores[scene.seat]) if scores else "", notes(scene.seat))


def pair_scores(felt: Canvas, scene: Scene, note: Callable[[int], str] = lambda _: "") -> None:
    for y, (side, seat) in enumerate((("Us", scene.seat), ("Them", scene.others[0]))):
        felt.put(1, y, f" {side:<5}{scene.view.scores[seat]:>5} ", Ink(WHITE, SHADE, bold=True))
        felt.put(14, y, note(seat), QUIET)


def standing_note(view: Any, seat: int, usual: Words) -> Words:
    """In games that put seats out."""
    return "out" if seat in view.standing.out else usual


def deal_and_limit(view: Any, deal: int) -> str:
    return f"Deal {deal} · out above {view.standing.limit}" if view.HasField("standing") else "One deal"


def rejoin_prompt(view: Any) -> str:
    return f"You are over {view.standing.limit}. Rejoin with {view.standing.offer.total} points, or go out?"
