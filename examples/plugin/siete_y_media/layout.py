"""The table in the terminal. Only the terminal loads this, so the rest works beside `tapete-sdk`, which has none."""

from collections.abc import Sequence
from typing import Any

from siete_y_media.messages_pb2 import HandsShown
from siete_y_media.rules import halves
from tapete_terminal.authoring import SPANISH, Box, Canvas, Layout, Pick, Scene, along_the_top, fan


def total(cards: Sequence[str]) -> str:
    whole, half = divmod(halves(cards), 2)
    return f"{whole or ''}{'½' * half}"


def own_cards(scene: Scene) -> list[str]:
    return [*scene.view.hand, *scene.view.rows[scene.seat].cards]


class SieteLayout(Layout):
    pack = SPANISH
    aim = (
        "Take cards to come nearest to 7½ without passing it. The 10, 11 and 12 count a half. The best hand scores 1, "
        "or 2 if it is exactly 7½.",
    )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        view = scene.view
        along_the_top(felt, scene, lambda seat: str(view.scores[seat]))
        for y, seat in enumerate(scene.others, 3):
            felt.put(20, y, scene.names[seat], align="right")
            felt.put(22, y, ["▮ ", *self.pack.chips(view.rows[seat].cards), " bust" * view.rows[seat].bust])
        fan(felt, Box(1, 10, felt.width - 2), [self.pack.face(card) for card in own_cards(scene)])

    def heading(self, scene: Scene) -> str:
        return f"Deal {scene.view.deal}"

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        return f"You have {total(own_cards(scene))}."

    def narrate(self, scene: Scene, event: Any) -> Any:
        """The other events are told by `words/en.json`."""
        if not isinstance(event, HandsShown):
            return None
        return (
            ", ".join(f"{scene.names[seat]} {total(row.cards)}" for seat, row in enumerate(event.rows)) + "."
        )
