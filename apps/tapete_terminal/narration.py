"""What just happened, and why a move was refused, in the SDK's words with the cards drawn as cards."""

import re
from collections.abc import Sequence
from typing import Any

from tapete_client import MoveRefused, events_of
from tapete_client.words import Words as Sentences
from tapete_terminal.drawing.colours import Span, Words, joined
from tapete_terminal.drawing.pictures import KITTENS, SYMBOLS
from tapete_terminal.layouts.layout import Layout
from tapete_terminal.scene import Scene, worded_fields

_PLAIN_TO_SEE = (
    "BlackjackCardDealt",
    "BlackjackHoleShown",
    "BlackjackRoundOpened",
    "DealScore",
    "DobbleTurnedUp",
    "Draw2PenaltyTaken",
    "EscobaTableDealt",
    "MeldShowdown",
    "MusBettingClosed",
    "MusHandsShown",
    "UpcardTurned",
)
_TO_BE_REMEMBERED = ("MemoryFlipped", "MemoryTurnedDown", "SimonPressed")
"""A record of these would do the remembering."""
_OWN_MESSAGES = {
    **{f"event.{name}": "" for name in (*_PLAIN_TO_SEE, *_TO_BE_REMEMBERED)},
    **{f"kitten.{number}": name for number, name in enumerate(KITTENS)},
    **{f"picture.{number}": name for number, name in enumerate(SYMBOLS)},
    "event.MemoryPairFound": "{seat_subject} found the pair of {kitten_kitten}!",
    "event.DobbleTaken": "{seat_subject} took the card, with {symbol_picture}.",
    "event.DobbleMiscalled": "{seat_subject} called {symbol_picture}, wrongly.",
}
_MARK = "\0"
"""Around what is to be drawn. No display name can hold it."""


class _Marking(Sentences):
    def cards(self, codes: Sequence[str]) -> str:
        return " ".join(f"{_MARK}card {code}{_MARK}" for code in codes)

    def suit(self, letter: str) -> str:
        return f"{_MARK}suit {letter}{_MARK}"


class Narrator:
    def __init__(self, scene: Scene, layout: Layout) -> None:
        self._layout = layout
        self._sentences = _Marking(
            "en", scene.info, scene.names, extra=[{"format": 1, "messages": _OWN_MESSAGES}]
        )

    def news(self, scene: Scene) -> Words:
        """The events of one update. Dealing, and the other seats' drawing after a trick, go without saying."""
        events = events_of(scene.update, scene.info)
        kinds = [event.DESCRIPTOR.name for event in events]
        is_dealing = kinds.count("Drew") > 1
        told: list[Words] = []
        for kind, event in zip(kinds, events, strict=True):
            if kind == "Drew" and is_dealing and not (event.pieces and event.count == 1):
                continue
            if event.DESCRIPTOR.file.package == "tapete.games.v1":
                told.append(self._drawn(self._sentences.event(event)))
            elif (own := self._layout.narrate(scene, event)) is not None:
                told.append(own)
            else:
                told.append(self._drawn(self._sentences.event(event)) or _spelled_out(scene, event))
        return joined(filter(None, told))

    def refusal(self, refusal: MoveRefused) -> Words:
        return self._drawn(self._sentences.refusal(refusal))

    def _drawn(self, sentence: str) -> Words:
        parts = enumerate(sentence.split(_MARK))
        return [self._picture(part) if place % 2 else part for place, part in parts if part]

    def _picture(self, marked: str) -> str | Span:
        (kind, _, code), pack = marked.partition(" "), self._layout.pack
        if kind == "card":
            return pack.chip(code)
        return pack.suit(code) if code in pack.suits else code


def _spelled_out(scene: Scene, event: Any) -> str:
    """For an event that nobody has worded."""
    what = re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", event.DESCRIPTOR.name).capitalize()
    details = "; ".join(f"{name} {value}" for name, value in worded_fields(scene, event))
    return f"{what}: {details}." if details else f"{what}."
