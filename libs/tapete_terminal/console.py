"""What is on offer to the player just now: the game's moves, or one of the client's own questions."""

import time
from collections.abc import Hashable

from tapete.v1.table_pb2 import Phrase
from tapete_terminal import sheets
from tapete_terminal.choosing import Chooser, Order, button
from tapete_terminal.ink import Words, width_of
from tapete_terminal.sitting import Sitting

SAY, COME_BACK, AGAIN, QUIT, SHOW = "say", "come back", "again", "quit", "show"
"""The kinds of order besides a move. `show` is the client's own affair, and opens a panel or with no text closes it."""
HELP, SCORE, LEAVING, PHRASES, TABLE = "help", "score", "leaving", "phrases", "table"
"""The panels. `table` puts the result aside."""

_HURRY_SECONDS = 8
_READING_SECONDS = 2


class Console:
    def __init__(self, title: str) -> None:
        self.title = title
        self.waiting = "Finding a table…"
        """Shown until there is a sitting."""
        self.sitting: Sitting | None = None
        self.is_connected = True
        self.unanswered = 0
        self._refusal: tuple[Words, float] = "", 0
        self.panel = ""
        self.chooser = Chooser()

    @property
    def refusal(self) -> Words:
        """It covers the prompt, so it stays only for as long as it takes to read."""
        words, since = self._refusal
        return words if time.monotonic() < since + _READING_SECONDS + width_of(words) / 20 else ""

    @refusal.setter
    def refusal(self, words: Words) -> None:
        self._refusal = words, time.monotonic()

    def show(self, panel: str) -> None:
        if self.sitting and not self.panel:
            self.sitting.unseen_score = False
        self.panel, self.refusal = panel, ""
        self.chooser.clear()

    def sheet(self) -> sheets.Sheet | None:
        sitting = self.sitting
        if sitting is None or self.panel in (TABLE, LEAVING, PHRASES):
            return None
        if self.panel == HELP:
            return sheets.help_sheet(sitting)
        if self.panel == SCORE or sitting.unseen_score:
            return sheets.score_sheet(sitting)
        return sheets.result_sheet(sitting) if sitting.is_over else None

    def offer(self) -> Words:
        """Gives the chooser its ways, and returns the prompt that goes with them."""
        sitting = self.sitting
        if sitting and sitting.is_on_turn and sitting.seconds_left() < _HURRY_SECONDS:
            sitting.unseen_score = False
        if question := self._question():
            prompt, answers = question
            self.chooser.offer({order: [button(label, deliberate=True)] for label, order in answers.items()})
            return prompt
        assert sitting is not None
        scene, layout = sitting.scene, sitting.layout
        is_held = (self.unanswered and not layout.is_rapid) or layout.is_showing(scene)
        self.chooser.offer({} if is_held else sitting.ways)
        return layout.prompt(scene, self.chooser.picked) if scene.update.legal_moves else ""

    def may_attempt(self, move: str) -> bool:
        """Whether to send a move just to hear why not. A legal one would be made, by a slip."""
        sitting = self.sitting
        if not move or (sitting and move in sitting.scene.update.legal_moves):
            return False
        return bool(
            sitting and not (self._question() or self.unanswered or sitting.layout.is_showing(sitting.scene))
        )

    def frame(self) -> Hashable:
        """Changes whenever time alone changes the picture."""
        sitting = self.sitting
        return sitting and (
            int(sitting.seconds_left()),
            sitting.layout.frame(sitting.scene),
            self.is_connected,
            bool(self.refusal),
        )

    def _question(self) -> tuple[str, dict[str, Order]] | None:
        sitting, close = self.sitting, Order(SHOW)
        if sitting is None:
            return "", {"Quit": Order(QUIT)}
        if self.panel in (HELP, SCORE) or (sitting.unseen_score and not self.panel):
            return "The clock is running." * sitting.is_on_turn, {"Continue": close}
        if sitting.is_over:
            look = {"See the result": close} if self.panel else {"See the table": Order(SHOW, TABLE)}
            return "", {**look, "Play again": Order(AGAIN), "Quit": Order(QUIT)}
        if self.panel == LEAVING:
            cost = " You lose your stake." if sitting.info.stake and not sitting.is_banked else ""
            return f"Leave the table for good?{cost}", {"No, stay": close, "Yes, leave": Order(QUIT)}
        if self.panel == PHRASES:
            said = {
                name.removeprefix("PHRASE_").replace("_", " ").capitalize(): name
                for name in Phrase.keys()[1:]
            }
            return "Say:", {"Nothing": close, **{label: Order(SAY, name) for label, name in said.items()}}
        if sitting.is_away:
            return "You were away, so the house plays for you.", {"I'm back": Order(COME_BACK)}
        return None
