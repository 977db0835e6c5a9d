"""Solitaire: uncover cards first, never shuffle runs for nothing, and resign after an idle pass."""

from collections.abc import Sequence

from tapete.games.v1.solitaire_pb2 import SolitaireView
from tapete_bots.bot import Bot
from tapete_rules.games.solitaire import COLUMNS, FOUNDATIONS, HEIGHT, WASTE, wanted_on
from tapete_rules.pieces.cards import FRENCH_SUITS, suit


class SolitaireBot(Bot[SolitaireView]):
    idle_since: int | None = None
    """The number of moves made when this run of draws began."""

    def choose(self, view: SolitaireView, legal: Sequence[str]) -> str:
        worth = {move: _worth(view, *move.split()[1:]) for move in legal if move.startswith("move")}
        if any(worth.values()):
            self.idle_since = None
            return max(worth, key=worth.__getitem__)
        if self.idle_since is None:
            self.idle_since = view.moves
        gone_round = view.moves - self.idle_since > view.stock + view.waste
        return "draw" if "draw" in legal and not gone_round else "resign"


def _worth(view: SolitaireView, source: str, target: str) -> int:
    """0 for a move that gains nothing. No other can be undone, so the bot never goes in circles."""
    if source == WASTE:
        return _worth_of_going_up(view, view.waste_top) if target == FOUNDATIONS else 3
    column = view.columns[COLUMNS.index(source)]
    uncovering = 10 + column.face_down if column.face_down else 2
    if target == FOUNDATIONS:
        return max(_worth_of_going_up(view, column.face_up[-1]), uncovering * (len(column.face_up) == 1))
    wanted = wanted_on(view.columns[COLUMNS.index(target)].face_up)
    left = next(place for place, card in enumerate(column.face_up) if card in wanted)
    if not left:
        return uncovering
    freed = column.face_up[left - 1]
    return int(HEIGHT[freed] == _heights(view)[suit(freed)] + 1)


def _worth_of_going_up(view: SolitaireView, card: str) -> int:
    """A card that runs far ahead of the other foundations may still be needed to build on."""
    return 20 if HEIGHT[card] <= min(_heights(view).values()) + 2 else 2


def _heights(view: SolitaireView) -> dict[str, int]:
    return {letter: HEIGHT.get(top, 0) for letter, top in zip(FRENCH_SUITS, view.foundations, strict=True)}


BOTS = {"solitaire": SolitaireBot}
