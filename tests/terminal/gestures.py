"""The keys or clicks with which a person would make a move, found from what is on the screen."""

from tapete_terminal.choosing import Pick
from tapete_terminal.screen import KEY

_MOST_PRESSES = 600


def picks_of(controls, move):
    state = controls.prompts.state
    way = state.layout.way(state.scene, *move.split())
    return [
        pick for stage in way for pick in ([stage] if isinstance(stage, Pick) else sorted(stage, key=str))
    ]


def clicks(controls, pick):
    """Turns the pages of buttons until the pick is in sight."""
    for _ in range(_MOST_PRESSES):
        boxes = {spot.pick: spot.box for spot in reversed(controls.canvas.spots)}
        box = boxes.get(pick) or boxes.get(Pick(KEY, "pagedown"))
        if box:
            yield box.middle
        if pick in boxes or not box:
            return


def keys(controls, pick):
    """Types a number, and otherwise goes right until the cursor is on the pick."""
    if pick.name.isdigit() and not any(spot.key.isdigit() for spot in controls.canvas.spots):
        yield from pick.name
    for _ in range(_MOST_PRESSES):
        if not (controls.canvas and pick in controls.prompts.chooser.options):
            return
        if controls.cursor == pick:
            yield "enter"
            return
        yield "right"


def gestures(controls, move, by):
    """`by` is `clicks` or `keys`. It stops once the move is made, which can be before its way's end."""
    for pick in picks_of(controls, move):
        yield from by(controls, pick)
        if not controls.prompts.chooser.picked:
            return


def make(controls, move, by):
    for gesture in gestures(controls, move, by):
        controls.press(gesture) if by is keys else controls.click(*gesture)


def click_on(controls, text):
    """The last place where the screen has this text."""
    y, line = [(y, line) for y, line in enumerate(controls.canvas.lines()) if text in line][-1]
    controls.click(line.rindex(text), y)
