"""The whole picture: heading, table, prompt, buttons, news and keys."""

import math

from tapete_terminal.choosing import BUTTON, Pick
from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.colours import (
    ALARM,
    BRIGHT,
    FELT,
    GOLD,
    LIT,
    NIGHT,
    PLAIN,
    SLATE,
    STRONG,
    WHITE,
    Ink,
    Span,
    Words,
    shortened,
    spans,
    width_of,
    wrapped,
)
from tapete_terminal.match_state import MatchState
from tapete_terminal.overlays import Overlay
from tapete_terminal.prompts import Prompts

WIDTH, HEIGHT = 80, 24
KEY = "key"
"""The kind of a pick that stands for a key."""
BUTTON_ROW = 19
_TABLE = Box(0, 1, WIDTH, 17)
_PROMPT_ROW, _NEWS_ROW = 18, 20
_OLD = Ink("#8b98a5")
_FOOTER = {"?": "Help", "tab": "Score", "/": "Type a move", "!": "Say", "q": "Quit"}


def draw(canvas: Canvas, prompts: Prompts, prompt: Words, page: int) -> None:
    state, felt = prompts.state, canvas.window(_TABLE, FELT)
    _heading(canvas.window(Box(0, 0, WIDTH), SLATE), prompts)
    if state is None:
        felt.centre(8, prompts.waiting, STRONG)
    else:
        state.layout.draw(felt, state.scene)
        _news(canvas, state)
    if overlay := prompts.overlay():
        _overlay(felt, overlay)
    if prompts.refusal:
        lines = wrapped(prompts.refusal, WIDTH - 3)[:4]
        for y, line in enumerate(lines, _PROMPT_ROW + 1 - len(lines)):
            canvas.window(Box(0, y, WIDTH), ALARM.back).put(1, 0, line, ALARM)
    else:
        canvas.put(1, _PROMPT_ROW, prompt, BRIGHT)
    _buttons(canvas, pages(prompts), page)
    _footer(canvas.window(Box(0, canvas.height - 1, WIDTH), SLATE))


def pages(prompts: Prompts) -> list[list[Pick]]:
    """The buttons, in rows that fit."""
    rows: list[list[Pick]] = [[]]
    buttons = [pick for pick in prompts.chooser.options if pick.kind == BUTTON]
    room = WIDTH - 2 - 11 * bool(prompts.chooser.picked)
    if sum(width_of(pick.name) + 3 for pick in buttons) > room:
        room -= 8
    used = 0
    for pick in buttons:
        used += width_of(pick.name) + 3
        if used > room:
            rows.append([])
            used = width_of(pick.name) + 3
        rows[-1].append(pick)
    return rows


def _heading(bar: Canvas, prompts: Prompts) -> None:
    state = prompts.state
    status = (
        _status(state) if state and prompts.is_connected else [Span(" Reconnecting… ", ALARM)] * bool(state)
    )
    details = [state.layout.heading(state.scene)] if state else []
    details += [f"stake {state.info.stake:,}"] if state and state.info.stake else []
    x = bar.put(1, 0, shortened(prompts.title, 20), BRIGHT) + 2
    bar.put(x, 0, shortened(" · ".join(filter(None, details)), WIDTH - 1 - x - width_of(status)))
    bar.put(WIDTH, 0, status, align="right")


def _status(state: MatchState) -> Words:
    scene, seconds = state.scene, math.ceil(state.seconds_left())
    clock = f" {seconds // 60}:{seconds % 60:02} "
    if state.is_over:
        return "Match over "
    if state.is_on_turn:
        return [Span(f" Your turn {clock}", ALARM if seconds <= 5 else LIT)]
    waited = scene.update.waiting_for
    if len(waited) == 1:
        return f"{scene.names[waited[0]]}'s turn {clock}"
    return f"Waiting for {len(waited)} players {clock}" if waited else f"Next ball {clock}"


def _overlay(felt: Canvas, overlay: Overlay) -> None:
    width = min(WIDTH, max(36, *map(width_of, [overlay.title, *overlay.lines])) + 6)
    margin = int(len(overlay.lines) + 4 <= felt.height)
    height = min(felt.height, len(overlay.lines) + 2 + 2 * margin)
    paper = felt.window(Box((WIDTH - width) // 2, (felt.height - height) // 2, width, height), NIGHT)
    edge = Ink(GOLD)
    for y in range(height):
        left, middle, right = "╭─╮" if y == 0 else "╰─╯" if y == height - 1 else "│ │"
        paper.put(0, y, left + middle * (width - 2) + right, edge)
    paper.centre(0, f" {overlay.title} ", BRIGHT)
    for y, line in enumerate(overlay.lines, 1 + margin):
        paper.put(3, y, line)


def _buttons(canvas: Canvas, rows: list[list[Pick]], page: int) -> None:
    x, taken = 1, {"q"}
    if len(rows) > 1:
        x = _key_button(canvas, x, "pageup", "◂") + 1
    for pick in rows[page]:
        initials = (place for place, letter in enumerate(pick.name.lower()) if "a" <= letter <= "z")
        place = next((place for place in initials if pick.name[place].lower() not in taken), None)
        if pick.name[0].isdigit() or place is None or len(rows) > 1:
            key, label = "", [pick.name, "", ""]
        else:
            key = "q" if pick.name == "Quit" else pick.name[place].lower()
            place = pick.name.lower().index(key)
            label = [pick.name[:place], pick.name[place], pick.name[place + 1 :]]
        taken.add(key)
        look = canvas.spot(pick, Box(x, BUTTON_ROW, width_of(pick.name) + 2), key=key)
        ink = LIT if look.cursor else Ink(WHITE, SLATE, bold=True)
        x = (
            canvas.put(
                x,
                BUTTON_ROW,
                [f" {label[0]}", Span(label[1], ink._replace(underline=True)), f"{label[2]} "],
                ink,
            )
            + 1
        )
    if len(rows) > 1:
        _key_button(canvas, x, "pagedown", "▸")
    if canvas.chooser.picked:
        _key_button(canvas, WIDTH - 11, "escape", "Esc Back")


def _key_button(canvas: Canvas, x: int, key: str, label: str) -> int:
    canvas.spot(Pick(KEY, key), Box(x, BUTTON_ROW, len(label) + 2))
    return canvas.put(x, BUTTON_ROW, f" {label} ", Ink(GOLD, SLATE))


def _news(canvas: Canvas, state: MatchState) -> None:
    room = canvas.height - 1 - _NEWS_ROW
    told = list(state.news)[-room:]
    lines = [(line, words is told[-1]) for words in told for line in wrapped(words, WIDTH - 2)][-room:]
    for y, (line, is_newest) in enumerate(lines, _NEWS_ROW):
        canvas.put(1, y, spans(line, PLAIN if is_newest else _OLD))


def _footer(bar: Canvas) -> None:
    bar.put(1, 0, [Span("←↑↓→", BRIGHT), " Choose  ", Span("Enter", BRIGHT), " Pick"])
    x = 26
    for key, label in _FOOTER.items():
        end = bar.put(x, 0, [Span(key.capitalize() if len(key) > 1 else key, BRIGHT), f" {label}"])
        bar.spot(Pick(KEY, key), Box(x, 0, end - x))
        x = end + 2
