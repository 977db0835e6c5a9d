"""Drawing cards, piles and hands."""

from collections.abc import Sequence

from tapete_terminal.choosing import Pick
from tapete_terminal.drawing.canvas import Box, Canvas, Look
from tapete_terminal.drawing.colours import FADED, GOLD, PAPER, QUIET, SHADE, SKY, SLATE, Ink
from tapete_terminal.drawing.packs import COLOURS, Face, Pack

WIDE, TALL = 5, 4
HAND_ROW = 11
BACK = Ink("#7f9fe0", "#27408b")
_NARROWEST = 3


def held(card: str) -> Pick:
    """A card of the hand that `spread` has drawn, as a step of a way."""
    return Pick("hand", card)


def card(felt: Canvas, x: int, y: int, face: Face, paper: str = "", height: int = TALL) -> None:
    caption = face.caption if len(face.caption) <= WIDE else face.caption[:3]
    rows = [
        f"{face.rank}{face.sign}".ljust(WIDE),
        (face.sign or face.rank).center(WIDE),
        caption.center(WIDE),
        face.rank.rjust(WIDE),
    ]
    for row, text in enumerate(rows[:height]):
        felt.put(x, y + row, text, Ink(face.colour, paper or face.paper, bold=row != 2))


def back(felt: Canvas, x: int, y: int, look: Look | None = None) -> None:
    ink = Ink(BACK.back, GOLD) if look and look.cursor else BACK
    for row, text in enumerate(("╭───╮", "│░░░│", "│░░░│", "╰───╯")):
        felt.put(x, y + row, text, ink)


def gap(felt: Canvas, x: int, y: int, sign: str = "", look: Look | None = None) -> None:
    """Where a card could lie."""
    ink = Ink(SHADE, GOLD) if look and look.cursor else Ink(QUIET.fore, SHADE)
    for row in range(TALL):
        felt.put(x, y + row, (sign if row == 1 else "").center(WIDE), ink)


def pile(felt: Canvas, x: int, y: int, count: int, look: Look | None = None) -> None:
    """Face down, with its size beneath."""
    if count:
        back(felt, x, y, look)
    else:
        gap(felt, x, y, "", look)
    felt.put(x + 2, y + TALL, f"{count} left", QUIET, "centre")


def backs(count: int, most: int = 13) -> str:
    """Another seat's hand."""
    return "▮" * count if count <= most else f"{'▮' * (most - 3)} {count}"


def fan(felt: Canvas, box: Box, faces: Sequence[Face]) -> None:
    """Cards that cannot be picked, in the middle of a box."""
    for face, place in zip(faces, _places(box, len(faces)), strict=True):
        _squeezed(felt, place, face, face.paper)


def spread(
    felt: Canvas,
    pack: Pack,
    codes: Sequence[str],
    y: int = HAND_ROW,
    *,
    kind: str = "hand",
    verb: str = "play",
) -> list[Box]:
    """Cards to pick from, across the table. The one under the cursor rises into row `y`, as do those picked."""
    is_choosing = any(pick.kind == kind for pick in felt.chooser.options)
    places = _places(Box(1, y + 1, felt.width - 2, TALL), len(codes))
    for code, place in zip(codes, places, strict=True):
        face, rise = pack.face(code), int(place.height == TALL)
        reach = place._replace(y=place.y - rise, height=place.height + rise)
        look = felt.spot(Pick(kind, code), reach, attempt=f"{verb} {code}" if verb else "")
        is_shut = is_choosing and not (look.open or look.picked)
        if face.paper == PAPER:
            paper = look.back(FADED if is_shut else PAPER)
        elif is_shut:
            face, paper = face._replace(colour=_on_white(face)), FADED
        else:
            face, paper = (
                (face._replace(colour=_on_white(face)), PAPER) if look.cursor else (face, face.paper)
            )
        _squeezed(felt, place._replace(y=place.y - rise * (look.cursor or look.picked)), face, paper)
        if rise and (look.cursor or look.picked):
            mark, ink = ("▲", Ink(GOLD)) if look.cursor else ("✓", Ink(SKY))
            felt.put(place.middle[0], y + TALL, mark, ink)
    return places


def _on_white(face: Face) -> str:
    """The ink for a card that is usually printed on its colour."""
    return next((suit.colour for suit in COLOURS.values() if suit.name == face.caption), face.paper)


def _places(box: Box, count: int) -> list[Box]:
    """Cards get narrower to fit, and then lie in several rows."""
    step = min(WIDE + 1, box.width // max(count, 1))
    if step >= _NARROWEST:
        left = box.x + (box.width - step * count + 1) // 2
        width = WIDE if step > WIDE else min(step, WIDE - 1)
        return [Box(left + step * place, box.y, width, TALL) for place in range(count)]
    across = box.width // _NARROWEST
    return [Box(box.x + _NARROWEST * (n % across), box.y + n // across, _NARROWEST) for n in range(count)]


def _squeezed(felt: Canvas, place: Box, face: Face, paper: str) -> None:
    if place.width == WIDE:
        card(felt, place.x, place.y, face, paper)
        return
    rows = (face.rank, face.sign or face.caption[0].upper(), "", "")
    for row, text in enumerate(rows[: place.height]):
        felt.put(place.x, place.y + row, "▏", Ink(SLATE, paper))
        felt.put(place.x + 1, place.y + row, text.ljust(place.width - 1), Ink(face.colour, paper, bold=True))
