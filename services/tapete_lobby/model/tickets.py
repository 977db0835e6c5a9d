"""A ticket: one player's way from Join to the end of a match, and the table that is planned for it."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

from tapete.v1 import lobby_pb2 as pb
from tapete_lobby.model.players import new_id
from tapete_rpc.shards import shard_of
from tapete_rules import GAMES

KEPT_MS = 24 * 3_600_000
"""How long a closed ticket still answers a repeat of its request."""

CLAIM_MS = 2000
"""How long the other replicas leave a table to the one that is calling about it."""
TOURNAMENT_SEAT_MS = 4
"""The pace at which a replica opens tournaments' tables, so that a large round does not hold up other play."""

INVITED, REMATCH = "invited/", "rematch/"
"""What the name of a private queue starts with. The code, or the table to play again, follows."""
TOURNAMENT = "tournament/"
"""Before a tournament's id, the name of the queue in which its entrants wait."""


class Stage(IntEnum):
    HOLDING = 1
    QUEUED = 2
    OPENING = 3
    SEATED = 4
    CLOSED = 5


class Reason(StrEnum):
    """Why a ticket closed. One whose hold was refused, or passes a new limit, has the wallet's reason instead."""

    FINISHED = "FINISHED"
    CANCELLED = "CANCELLED"
    EXPIRED = "EXPIRED"
    GAME_PAUSED = "GAME_PAUSED"
    MAINTENANCE = "MAINTENANCE"
    OFFER_ENDED = "OFFER_ENDED"
    PLAYER_SUSPENDED = "PLAYER_SUSPENDED"
    ACCOUNT_DELETED = "ACCOUNT_DELETED"
    BLOCKED = "BLOCKED"
    TABLE_REFUSED = "TABLE_REFUSED"
    RESTORED = "RESTORED"
    REMOVED = "REMOVED"
    TABLE_CLOSED = "TABLE_CLOSED"
    NOT_ENTERED = "NOT_ENTERED"
    KNOCKED_OUT = "KNOCKED_OUT"
    TOURNAMENT_OVER = "TOURNAMENT_OVER"


_STATES = {
    Reason.FINISHED.value: pb.TICKET_STATE_FINISHED,
    Reason.CANCELLED.value: pb.TICKET_STATE_CANCELLED,
    Reason.EXPIRED.value: pb.TICKET_STATE_EXPIRED,
}


@dataclass(kw_only=True)
class Ticket:
    id: str = field(default_factory=new_id)
    """Its hold's id too."""
    player: str
    request: str
    game: str = ""
    stake: int = 0
    entry: int = 0
    seats: int = 0
    """The size of table asked for; 0 for any."""
    bots: int = pb.BOTS_UNSPECIFIED
    bot_seats: int = 0
    options: str = ""
    """A private table's or a tournament's, as JSON."""
    partner: str = ""
    seed_hash: str = ""
    rules: int = 1
    """The newest version of the game's rules that its client knows."""
    queue: str = ""
    requeued_from: str = ""
    stage: int = Stage.HOLDING
    reason: str = ""
    """At OPENING: why it is to close, and not go back to its queue, if its table is aborted."""
    created_at: int = 0
    queued_at: int = 0
    """Its place in the queue, which may come from an earlier ticket."""
    attended_until: int = 0
    starts_at: int = 0
    due_at: int = 0
    """When time alone can next change it, or once it is closed, when it is forgotten."""
    table_id: str = ""
    seat: int = 0
    table_size: int = 0
    version: int = 0

    @property
    def cost(self) -> int:
        return GAMES[self.game].cost(self.stake, self.entry)

    @property
    def is_private(self) -> bool:
        return self.queue.startswith((INVITED, REMATCH))

    @property
    def tournament(self) -> str:
        """Empty unless it asks for a seat in one."""
        return self.queue.removeprefix(TOURNAMENT) if self.queue.startswith(TOURNAMENT) else ""

    @property
    def is_waiting(self) -> bool:
        """It has no table yet, so the lobby alone decides what becomes of it."""
        return self.stage < Stage.OPENING

    @property
    def could_not_pay(self) -> bool:
        return self.stage == Stage.CLOSED and self.reason not in Reason.__members__

    def shown(self) -> pb.Ticket:
        shown = pb.Ticket(
            id=self.id, game=self.game, stake=self.stake, entry=self.entry, created_ms=self.created_at
        )
        if self.stage < Stage.SEATED:
            shown.state, shown.starts_ms = pb.TICKET_STATE_WAITING, self.starts_at
        elif self.stage == Stage.SEATED:
            shown.state, shown.table_id = pb.TICKET_STATE_SEATED, self.table_id
        elif self.reason in _STATES:
            shown.state, shown.table_id = _STATES[self.reason], self.table_id
        else:
            shown.state, shown.cancel_reason = pb.TICKET_STATE_CANCELLED, self.reason
        shown.tournament_id = self.tournament
        if shown.table_id:
            shown.shard = shard_of(shown.table_id)
        if self.queue.startswith(INVITED):
            shown.invitation_code = self.queue.removeprefix(INVITED)
        return shown


def public_queue(game: str, stake: int, seats: int = 0) -> str:
    """Those who want a room of one size wait apart, or they would empty the open room.

    So do those who want a seat count of later rules, which nobody is given without asking.
    """
    is_apart = GAMES[game].room or seats in GAMES[game].seats_since
    return f"{game}:{stake}:{seats if is_apart else 0}"


class Progress(IntEnum):
    OPENING = 1
    ABORTING = 2
    LIVE = 3


@dataclass(kw_only=True)
class PlannedTable:
    """Stored before the table service hears of it, and kept until its log has ended."""

    id: str
    game: str
    private: bool
    plan: bytes
    decided_at: int
    due_at: int
    """When any replica may next call the table service about it."""
    progress: int = Progress.OPENING
    stalled: bool = False
    """The table service had no room for it, or could not be reached."""
    queue: str = ""
    """That of its tickets. It is empty if a replica of 0.1.0 decided it."""
