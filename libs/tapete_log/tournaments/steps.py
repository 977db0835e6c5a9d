"""The steps of a tournament, as the lobby stores them and the ledger records them. `at` is the lobby's time."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from tapete_log.record import Record
from tapete_log.tournaments.terms import TournamentTerms

TOO_FEW, UNPLAYED, VOIDS = "too_few", "unplayed", "voids"
"""Why the house calls a tournament off."""


class Opened(Record):
    kind: Literal["opened"] = "opened"
    at: int
    terms: TournamentTerms
    commitment: str
    by: str
    why: str


class Entered(Record):
    kind: Literal["entered"] = "entered"
    at: int
    player: str
    partner: str
    hold: str
    """That of the entry, which this step closes. Empty if the entry is free."""


class Withdrawn(Record):
    kind: Literal["withdrawn"] = "withdrawn"
    at: int
    player: str
    hold: str


class Started(Record):
    kind: Literal["started"] = "started"
    at: int
    secret: str


class Paired(Record):
    kind: Literal["paired"] = "paired"
    at: int
    table: str
    players: list[str]
    """By seat. Empty for a house bot."""


class Result(Record):
    """All that a tournament takes from a table's log."""

    ended_at: int
    finished: bool
    """If not, it was voided or aborted."""
    scores: list[int]
    winners: list[int]
    absent: list[int]
    """The seats that left, or that kept the table from starting."""


class Played(Record):
    kind: Literal["played"] = "played"
    at: int
    table: str
    result: Result


class Absent(Record):
    """Players of one match of a knockout who had not asked for their seats when its call ran out."""

    kind: Literal["absent"] = "absent"
    at: int
    players: list[str]


class Finished(Record):
    kind: Literal["finished"] = "finished"
    at: int
    barred: list[str]
    """The entrants who were suspended or deleted, and so have no rank."""
    prizes: dict[str, int]
    rake: int
    added: int


class CalledOff(Record):
    kind: Literal["called_off"] = "called_off"
    at: int
    by: str
    """Empty for the house."""
    why: str


Step = Annotated[
    Opened | Entered | Withdrawn | Started | Paired | Played | Absent | Finished | CalledOff,
    Field(discriminator="kind"),
]
_STEP = TypeAdapter[Step](Step)


def step_in(text: str) -> Step:
    """Raises ValueError if the JSON is no step."""
    return _STEP.validate_json(text)
