"""The Textual app: it shows the canvas, and passes keys and clicks to the controls."""

from collections.abc import Hashable
from functools import cache
from itertools import groupby

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from tapete_client import Client, MoveRefused, TapeteError, TicketClosed
from tapete_terminal.choosing import MOVE, Order
from tapete_terminal.controls import TYPE, Controls
from tapete_terminal.drawing.colours import NIGHT, SLATE, WHITE, Ink, harmless
from tapete_terminal.prompts import AGAIN, QUIT
from tapete_terminal.screen import HEIGHT, WIDTH
from tapete_terminal.session import CannotPlay, PlaySession, TableRequest

_TALLEST = 30
_TICK_SECONDS = 0.04


@cache
def _style(ink: Ink) -> Style:
    return Style(color=ink.fore, bgcolor=ink.back, bold=ink.bold, underline=ink.underline)


class Board(Widget, can_focus=True):
    ALLOW_SELECT = False

    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self.controls = controls

    def redraw(self) -> None:
        self.controls.changed()
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if self.size.width < WIDTH or self.size.height < HEIGHT:
            plea = f"Make the window {WIDTH} x {HEIGHT}, or larger." * (y == 0)
            return Strip([Segment(plea, _style(Ink(WHITE, NIGHT)))]).adjust_cell_length(self.size.width)
        if self.controls.height != self.size.height:
            self.controls.height = self.size.height
            self.controls.changed()
        runs = groupby(self.controls.canvas.rows[y], key=lambda cell: cell[1])
        return Strip([Segment("".join(text for text, _ in run), _style(ink)) for ink, run in runs], WIDTH)

    def on_key(self, event: events.Key) -> None:
        event.stop().prevent_default()
        self.controls.press(event.character if event.is_printable and event.character else event.key)
        self.refresh()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1:
            self.controls.click(event.x, event.y)
            self.refresh()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.controls.hover(event.x, event.y):
            self.refresh()


class TypedMove(Input):
    BINDINGS = [Binding("escape", "blur")]

    def action_blur(self) -> None:
        self.screen.query_one(Board).focus()

    def on_blur(self) -> None:
        self.value, self.display = "", False


class PlayApp(App[Exception | None]):
    """Gives the failure that ended it, if one did."""

    TITLE = "Tapete"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "Board"
    BINDINGS = [
        Binding("ctrl+c,ctrl+q", "press('q')", priority=True),
        Binding("slash", "press('/')", priority=True),  # at once, so that the keys behind it are typed
    ]
    CSS = f"""
    Screen {{ align: center middle; background: {NIGHT}; overflow: hidden; layers: table typing; }}
    Board {{ layer: table; width: 100%; max-width: {WIDTH}; height: 100%; max-height: {_TALLEST}; }}
    TypedMove {{ layer: typing; display: none; dock: bottom; padding: 0 1; background: {SLATE}; }}
    """

    def __init__(self, client: Client, request: TableRequest) -> None:
        super().__init__()
        self._client, self._request = client, request
        self.session = PlaySession(client, request, self._redraw)
        self.board = Board(Controls(self.session.prompts, self._obey))
        self._typed = TypedMove(max_length=200, compact=True)
        self._last_frame: Hashable = None

    def compose(self) -> ComposeResult:
        yield self.board
        yield self._typed

    def on_mount(self) -> None:
        self.set_interval(_TICK_SECONDS, self._tick)
        self.run_worker(self._follow(), exclusive=True, group="table")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.board.focus()
        if event.value.strip():
            self.session.prompts.refusal = ""
            self._obey(Order(MOVE, event.value))

    def action_press(self, key: str) -> None:
        if key != "/":
            self.screen.set_focus(self.board)
        self.board.controls.press(key)
        self.board.refresh()

    def _redraw(self) -> None:
        self.board.redraw()

    def _tick(self) -> None:
        self.session.note_connection()
        if (frame := self.session.prompts.frame()) != self._last_frame:
            self._last_frame = frame
            self._redraw()

    def _obey(self, order: Order) -> None:
        if order.kind == TYPE:
            state = self.session.prompts.state
            example = (
                "".join(f", such as: {move}" for move in state.scene.update.legal_moves[:1]) if state else ""
            )
            self._typed.placeholder = f"Type a move{harmless(example)}   (Esc goes back)"
            self._typed.display = True
            self.screen.set_focus(self._typed)
        elif order.kind == QUIT:
            self.run_worker(self._leave())
        elif order.kind == AGAIN:
            self.session = PlaySession(self._client, self._request, self._redraw)
            self.board.controls.prompts = self.session.prompts
            self.run_worker(self._follow(), exclusive=True, group="table")
        else:
            self.session.prompts.unanswered += 1
            self.run_worker(self.session.act(order))

    async def _follow(self) -> None:
        try:
            await self.session.follow()
        except (TapeteError, TicketClosed, MoveRefused, CannotPlay) as error:
            self.exit(error)

    async def _leave(self) -> None:
        has_left = await self.session.leave()
        self.exit(None if has_left else CannotPlay("The server did not answer, so your seat is still yours."))
