"""What one client knows by itself, to be held against the exports."""

from dataclasses import dataclass, field

from tapete.v1 import table_pb2 as pb
from tapete_client import Table


@dataclass
class TableSession:
    """One `Table` of the SDK. A player who vanishes and comes back has two for one match."""

    table: Table
    attached_ms: int = 0
    """The server's time when the table last described itself, as it does to a new stream."""
    unanswered: int = 0
    """Moves that were sent and never answered, which may be in the log or not."""
    repeated: list[tuple[pb.Action, pb.Answer]] = field(default_factory=list)
    """Moves that went out several times under one id, and so are not in `table.confirmed`."""

    @property
    def confirmed(self) -> list[tuple[int, str, bytes]]:
        """The seq, move and receipt of each."""
        own = [(seq, move, self.table.receipts[seq]) for seq, move in self.table.confirmed.items()]
        return own + [(answer.seq, action.move, answer.receipt) for action, answer in self.repeated]


@dataclass
class Record:
    player: str = ""
    sessions: list[TableSession] = field(default_factory=list)
    absences: list[tuple[int, int]] = field(default_factory=list)
    """From when until when, in milliseconds since 1970, it was not trying to play."""
    entries: dict[str, bool | None] = field(default_factory=dict)
    """By tournament, whether it was told that it is in. None if it cannot know."""
    top_up_claims: int = 0
    top_ups: list[int] = field(default_factory=list)
    """The coins of each that it was told of. A claim whose answer was lost can have been granted too."""
    problems: list[str] = field(default_factory=list)

    def was_absent(self, since: int, until: int) -> bool:
        return any(left <= until and back >= since for left, back in self.absences)
