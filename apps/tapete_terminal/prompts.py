"""What is on offer to the player just now: the game's moves, or one of the client's own questions."""

import time
from collections.abc import Hashable

from tapete.v1.table_pb2 import Phrase
from tapete_terminal import overlays
from tapete_terminal.choosing import Chooser, Order, button
from tapete_terminal.drawing.colours import Words, width_of
from tapete_terminal.match_state import MatchState

SAY, COME_BACK, AGAIN, QUIT, SHOW = "say", "come back", "again", "quit", "show"
"""The kinds of order besides a move. `show` is the client's own affair, and opens a panel or with no text closes it."""
HELP, SCORE, LEAVING, PHRASES, TABLE = "help", "score", "leaving", "phrases", "table"
"""The panels. `table` puts the result aside."""

_HURRY_SECONDS = 8
_READING_SECONDS = 2


class Prompts:
    def __init__(self, title: str) -> None:
        self.title = title
        self.waiting = "Finding a table…"
        """Shown until there is a match."""
        self.state: MatchState | None = None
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
        if self.state and not self.panel:
            self.state.unseen_score = False
        self.panel, self.refusal = panel, ""
        self.chooser.clear()

    def overlay(self) -> overlays.Overlay | None:
        state = self.state
        if state is None or self.panel in (TABLE, LEAVING, PHRASES):
            return None
        if self.panel == HELP:
            return overlays.help_overlay(state)
        if self.panel == SCORE or state.unseen_score:
            return overlays.score_overlay(state)
        return overlays.result_overlay(state) if state.is_over else None

    def offer(self) -> Words:
        """Gives the chooser its ways, and returns the prompt that goes with them."""
        state = self.state
        if state and state.is_on_turn and state.seconds_left() < _HURRY_SECONDS:
            state.unseen_score = False
        if question := self._question():
            prompt, answers = question
            self.chooser.offer({order: [button(label, deliberate=True)] for label, order in answers.items()})
            return prompt
        assert state is not None
        scene, layout = state.scene, state.layout
        is_held = (self.unanswered and not layout.is_rapid) or layout.is_showing(scene)
        self.chooser.offer({} if is_held else state.ways)
        return layout.prompt(scene, self.chooser.picked) if scene.update.legal_moves else ""

    def may_attempt(self, move: str) -> bool:
        """Whether to send a move just to hear why not. A legal one would be made, by a slip."""
        state = self.state
        if not move or (state and move in state.scene.update.legal_moves):
            return False
        return bool(
            state and not (self._question() or self.unanswered or state.layout.is_showing(state.scene))
        )

    def frame(self) -> Hashable:
        """Changes whenever time alone changes the picture."""
        state = self.state
        return state and (
            int(state.seconds_left()),
            state.layout.frame(state.scene),
            self.is_connected,
            bool(self.refusal),
        )

    def _question(self) -> tuple[str, dict[str, Order]] | None:
        state, close = self.state, Order(SHOW)
        if state is None:
            return "", {"Quit": Order(QUIT)}
        if self.panel in (HELP, SCORE) or (state.unseen_score and not self.panel):
            return "The clock is running." * state.is_on_turn, {"Continue": close}
        if state.is_over:
            look = {"See the result": close} if self.panel else {"See the table": Order(SHOW, TABLE)}
            return "", {**look, "Play again": Order(AGAIN), "Quit": Order(QUIT)}
        if self.panel == LEAVING:
            cost = " You lose your stake." if state.info.stake and not state.is_banked else ""
            return f"Leave the table for good?{cost}", {"No, stay": close, "Yes, leave": Order(QUIT)}
        if self.panel == PHRASES:
            said = {
                name.removeprefix("PHRASE_").replace("_", " ").capitalize(): name
                for name in Phrase.keys()[1:]
            }
            return "Say:", {"Nothing": close, **{label: Order(SAY, name) for label, name in said.items()}}
        if state.is_away:
            return "You were away, so the house plays for you.", {"I'm back": Order(COME_BACK)}
        return None
