"""What a service declares about the time between a restore and the first player."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import grpc
import sqlalchemy as sa

from tapete_runtime.db.schema import outbox

Request = TypeVar("Request")
Response = TypeVar("Response")

_UNSENT_EVENTS = sa.select(outbox.c.id).where(~outbox.c.parked)


class OperatorClient(Protocol):
    """Calls the services as the operator, whose name each change is recorded under. It retries passing errors."""

    def channel(self, service: str) -> grpc.aio.Channel: ...

    async def call(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]", request: Request
    ) -> Response: ...

    def pages(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]", request: Request
    ) -> AsyncIterator[Response]: ...


@dataclass
class RestoreReport:
    """What the operator is told. Each service fills in its part."""

    voided_matches: int = 0
    refunded_tickets: int = 0
    unreadable_tables: list[str] = field(default_factory=list)
    next_period: int = 0


@dataclass
class Restore:
    """One run of `tapete admin restored`."""

    client: OperatorClient
    why: str
    report: RestoreReport = field(default_factory=RestoreReport)
    handled: set[str] = field(default_factory=set)
    """The ids of what a step has dealt with. What cannot be closed is thus tried only once."""


@dataclass(frozen=True)
class RestoreSteps:
    """The default suits a service that has nothing live, and owes only the events in its outbox."""

    close: Callable[[Restore], Awaitable[None]] | None = None
    """Ends what was live at the backup. It must be safe to repeat."""
    has_more: Callable[[Restore], Awaitable[bool]] | None = None
    """Asked once every service has closed. If any has more, all close again."""
    owed: "sa.Select[Any]" = _UNSENT_EVENTS
    """The rows that it has yet to pass on to another service. The restore waits until there are none."""
