"""Real ids and tokens, without which a request would get no further than "not found"."""

from collections import defaultdict, deque
from dataclasses import dataclass
from random import Random

from google.protobuf.message import Message

from tapete_client import Table
from tapete_log.tournaments.terms import has_tournaments
from tapete_rules import GAMES

WITH_TOURNAMENTS = [game.id for game in GAMES.values() if has_tournaments(game)]

_KEPT = 40
_KINDS = {
    "announcement_id": "announcement",
    "table_id": "table",
    "player_id": "player",
    "partner_id": "player",
    "ticket_id": "ticket",
    "tournament_id": "tournament",
    "schedule_id": "schedule",
    "report_id": "report",
    "speaker_id": "player",
    "listener_id": "player",
    "page_token": "page",
    "code": "code",
    "legal_move": "move",
}
"""By how a field's name ends."""


@dataclass
class Sender:
    token: str = ""
    player_id: str = ""
    table: Table | None = None
    tournament_id: str = ""


class Known:
    """The newest few of each kind."""

    def __init__(self) -> None:
        self.players: deque[Sender] = deque(maxlen=_KEPT // 2)
        self._texts: defaultdict[str, deque[str]] = defaultdict(lambda: deque(maxlen=_KEPT))

    def note(self, field: str, text: str) -> None:
        if (kind := kind_of(field)) and 0 < len(text) < 200 and text not in self._texts[kind]:
            self._texts[kind].append(text)

    def note_all(self, response: Message) -> None:
        for field, value in response.ListFields():
            name = f"{response.DESCRIPTOR.name.lower()}_id" if field.name == "id" else field.name
            for each in list(value)[:3] if field.is_repeated else [value]:
                if isinstance(each, Message):
                    self.note_all(each)
                elif isinstance(each, str) and response.DESCRIPTOR.name != "Refusal":
                    self.note(name, each)

    def pick(self, kind: str, rng: Random) -> str:
        return rng.choice(self._texts[kind] or ["unknown"])


def kind_of(field: str) -> str | None:
    return next((kind for end, kind in _KINDS.items() if field.removesuffix("s").endswith(end)), None)
