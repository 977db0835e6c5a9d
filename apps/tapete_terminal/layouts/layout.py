"""What each family of games has to say for itself. A layout draws on a felt of 80 by 17."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any

from tapete_terminal.choosing import Pick, Way, button, confirmed
from tapete_terminal.drawing.canvas import Canvas
from tapete_terminal.drawing.cards import held
from tapete_terminal.drawing.colours import Words
from tapete_terminal.drawing.packs import FRENCH, Pack
from tapete_terminal.scene import Scene


class Layout(ABC):
    """How the terminal draws a game, and how its moves are picked. One serves every match, so it keeps no state."""

    pack: Pack = FRENCH
    """How the cards that events and refusals name are drawn."""
    aim: Sequence[str]
    """The game in a few sentences, for the help."""
    unit = "points"
    """What the score counts."""
    low_wins = False
    is_rapid = False
    """Whether a move may be made before the last one is answered."""

    @abstractmethod
    def draw(self, felt: Canvas, scene: Scene) -> None:
        """Draw `scene.view` on the felt. The heading, the prompt, the buttons and the news are drawn around it."""

    @abstractmethod
    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        """What to do, while the seat has moves."""

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        """How to make a legal move. Any that a layout has no better way for is a button."""
        match verb, args:
            case "play", [card]:
                return [held(card)]
            case "quit", []:
                return confirmed("Go out")
        return [button(" ".join([verb, *args]).capitalize())]

    def narrate(self, scene: Scene, event: Any) -> Words | None:
        """A plug-in's own event, as a line of news. Empty says nothing, and None leaves it to the plug-in's words."""
        return None

    def heading(self, scene: Scene) -> str:
        """How far the match has got."""
        return ""

    def showdown(self, scene: Scene) -> list[tuple[int, Words]]:
        """Each seat's hand in the last finished deal, where they are shown."""
        return []

    def frame(self, scene: Scene) -> Hashable:
        """Changes whenever time alone changes the picture."""
        return None

    def is_showing(self, scene: Scene) -> bool:
        """Whether the player is to watch, and not yet to move."""
        return False

    def last_deal(self, view: Any) -> Any:
        """The view's `DealScore`, if it has one."""
        return (
            view.last_deal
            if hasattr(getattr(view, "last_deal", None), "lines") and view.HasField("last_deal")
            else None
        )


def verbs(scene: Scene) -> set[str]:
    return {move.split()[0] for move in scene.update.legal_moves}
