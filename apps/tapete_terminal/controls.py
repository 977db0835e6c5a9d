"""From keys and clicks to orders."""

from collections import deque
from collections.abc import Callable

from tapete_terminal import screen
from tapete_terminal.choosing import BUTTON, MOVE, Order, Pick
from tapete_terminal.drawing.canvas import Canvas, Spot
from tapete_terminal.prompts import HELP, LEAVING, PHRASES, QUIT, SCORE, SHOW, Prompts

TYPE = "type"
"""An order to open the line for typing a move."""
_PANELS = {"?": HELP, "tab": SCORE, "!": PHRASES}
_SIDEWAYS = {"left": -1, "right": 1}
_UPRIGHT = {"up": -1, "down": 1}
_PAGING = {"pageup": -1, "pagedown": 1}


class Controls:
    def __init__(self, prompts: Prompts, obey: Callable[[Order], object]) -> None:
        self.prompts = prompts
        self.cursor: Pick | None = None
        self.height = screen.HEIGHT
        self._obey = obey
        self._canvas: Canvas | None = None
        self._page = 0
        self._digits = ""
        self._has_cards = False
        """Whether there is something to pick on the table. When there comes to be, the cursor goes to it."""
        self._place = (0, 0)
        """Where the cursor last was on the table."""
        self._habits: deque[Pick] = deque(maxlen=8)
        """The picks of the latest moves, so that the cursor starts on the same bet, or on the stock."""

    @property
    def canvas(self) -> Canvas:
        if self._canvas is None:
            self._canvas = self._drawn()
        return self._canvas

    def changed(self) -> None:
        self._canvas = None

    def press(self, key: str) -> None:
        """`key` is a character, or a name such as `enter`."""
        digits, self._digits = self._digits, ""
        keyed = next((spot for spot in reversed(self.canvas.spots) if spot.key == key.lower()), None)
        if key in _SIDEWAYS or key in _UPRIGHT or key in _PAGING:
            self._steer(key)
        elif key in ("enter", " ") and self.cursor:
            self._pick(self.cursor)
        elif keyed:
            self._pick(keyed.pick, keyed.attempt)
        elif key.isdigit():
            self._jump(digits + key)
        else:
            self._command(key)
        self.changed()

    def click(self, x: int, y: int) -> None:
        spot = self.canvas.spot_at(x, y)
        if spot and spot.pick.kind == screen.KEY:
            self.press(spot.pick.name)
        elif self.prompts.overlay() and y < screen.BUTTON_ROW - 1:
            self.press("escape")
        elif spot:
            self._pick(spot.pick, spot.attempt)
        self.changed()

    def hover(self, x: int, y: int) -> bool:
        """Whether the cursor moved."""
        spot = self.canvas.spot_at(x, y)
        if not spot or spot.pick == self.cursor or spot.pick not in self._stops(self.canvas):
            return False
        self.cursor = spot.pick
        self.changed()
        return True

    def _command(self, key: str) -> None:
        prompts, state = self.prompts, self.prompts.state
        if key == "q":
            if state and not state.is_over and prompts.panel != LEAVING:
                prompts.show(LEAVING)
            else:
                self._obey(Order(QUIT))
        elif key in ("escape", "backspace"):
            prompts.show("")
        elif key in _PANELS and state:
            is_open = prompts.panel == _PANELS[key] or (key == "tab" and state.unseen_score)
            prompts.show("" if is_open else _PANELS[key])
        elif key == "/" and state and not state.is_over:
            prompts.show("")
            self._obey(Order(TYPE))

    def _pick(self, pick: Pick, attempt: str = "") -> None:
        prompts, chooser = self.prompts, self.prompts.chooser
        prompts.refusal = ""
        if pick not in chooser.options and pick not in chooser.picked:
            is_change_of_mind = [each.kind for each in chooser.picked] == [pick.kind]
            if is_change_of_mind:
                chooser.clear()
            if pick not in chooser.options:
                if prompts.may_attempt(attempt):
                    self._obey(Order(MOVE, attempt))
                return
        picks = [*chooser.picked, pick]
        order = chooser.pick(pick)
        self._note_place(pick)
        self.cursor = pick if order else None
        if order and order.kind == SHOW:
            prompts.show(order.text)
        elif order:
            self._habits.extend(each for each in picks if order.kind == MOVE and each.kind != "hand")
            prompts.show("")
            self._obey(order)

    def _steer(self, key: str) -> None:
        stops, rows = self._stops(self.canvas), screen.pages(self.prompts)
        if self.cursor not in stops:
            return
        if key in _PAGING:
            self.cursor = next(iter(rows[(self._page + _PAGING[key]) % len(rows)]), self.cursor)
        elif key in _SIDEWAYS:
            self.cursor = stops[(stops.index(self.cursor) + _SIDEWAYS[key]) % len(stops)]
        else:
            spots = [spot for spot in self.canvas.spots if spot.pick in stops]
            x, y = next(spot.box.middle for spot in spots if spot.pick == self.cursor)
            beyond = [spot for spot in spots if (spot.box.middle[1] - y) * _UPRIGHT[key] > 0]
            self.cursor = _nearest(beyond, x, y) or self.cursor

    def _jump(self, digits: str) -> None:
        for typed in (digits, digits[-1]):
            found = [pick for pick in self.prompts.chooser.options if pick.name.startswith(typed)]
            if found:
                self.cursor, self._digits = min(found, key=lambda pick: len(pick.name)), typed
                return

    def _stops(self, canvas: Canvas) -> list[Pick]:
        """Where the cursor can be: on the table as it is drawn, and then on the buttons."""
        chooser = self.prompts.chooser
        on_table = {spot.pick: None for spot in canvas.spots if spot.pick.kind != BUTTON}
        return [
            *(pick for pick in on_table if pick in chooser.options or pick in chooser.picked),
            *(pick for pick in chooser.options if pick.kind == BUTTON),
        ]

    def _drawn(self) -> Canvas:
        prompt, rows = self.prompts.offer(), screen.pages(self.prompts)

        def drawing() -> Canvas:
            holding = (page for page, row in enumerate(rows) if self.cursor in row)
            self._page = next(holding, self._page if self._page < len(rows) else 0)
            canvas = Canvas(screen.WIDTH, self.height, self.prompts.chooser, self.cursor)
            screen.draw(canvas, self.prompts, prompt, self._page)
            return canvas

        canvas = drawing()
        options = self.prompts.chooser.options
        had_cards, self._has_cards = self._has_cards, any(pick.kind != BUTTON for pick in options)
        is_lost = self.cursor not in self._stops(canvas) and bool(self.cursor or options)
        if is_lost or (self._has_cards and not had_cards):
            self.cursor = self._first_stop(canvas)
            canvas = drawing()
        return canvas

    def _first_stop(self, canvas: Canvas) -> Pick | None:
        options = self.prompts.chooser.options
        habits = (pick for pick in reversed(self._habits) if pick in options)
        habit = next((pick for pick in habits if pick.kind != BUTTON or not self._has_cards), None)
        on_table = [spot for spot in canvas.spots if spot.pick in options and spot.pick.kind != BUTTON]
        return habit or _nearest(on_table, *self._place) or next(iter(options), None)

    def _note_place(self, pick: Pick) -> None:
        for spot in self._canvas.spots if self._canvas and pick.kind != BUTTON else ():
            if spot.pick == pick:
                self._place = spot.box.middle[0] + 1, spot.box.middle[1]


def _nearest(spots: list[Spot], x: int, y: int) -> Pick | None:
    def distance(spot: Spot) -> int:
        return abs(spot.box.middle[0] - x) + 3 * abs(spot.box.middle[1] - y)

    return min(spots, key=distance).pick if spots else None
