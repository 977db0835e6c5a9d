"""What the runtime gives one service in one process, and what the service hands back to be run."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import InitVar, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from google.protobuf.descriptor import ServiceDescriptor
from sqlalchemy import Executable

from tapete_runtime.auth.tokens import Tokens
from tapete_runtime.config.settings import SERVICES, Settings
from tapete_runtime.db.database import Database
from tapete_runtime.db.operator_changes import ChangeSource, recorded_changes
from tapete_runtime.db.statements import Connection
from tapete_runtime.db.upgrade import Upgrade
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.events.bus import Bus
from tapete_runtime.events.consumer import Consumer
from tapete_runtime.events.hints import Hints
from tapete_runtime.events.outbox import Outbox
from tapete_runtime.events.senders import Senders
from tapete_runtime.jobs import Job
from tapete_runtime.live_settings import LiveSettings
from tapete_runtime.restore_steps import RestoreSteps
from tapete_runtime.rpc.service_client import ServiceClient


class PublicFile(NamedTuple):
    content: bytes
    content_type: str
    cache_seconds: int


FileSource = Callable[[str], Awaitable[PublicFile | None]]
"""Given the rest of a path. It may raise a TapeteError."""


@dataclass(frozen=True)
class Service:
    """Each service's package has one, as `service.SERVICE`."""

    name: str
    migrations: Path
    start: Callable[["ServiceRuntime"], Awaitable[None]]
    """Wires the service to its runtime. No call reaches this process, and no job runs, until it returns."""
    after_restore: RestoreSteps = field(default_factory=RestoreSteps)
    sign_of_use: str = ""
    """A SQL table that is empty until the deployment has been used."""
    latest_times: Sequence[Executable] = ()
    """Queries that each give the time of the store's last record of some kind. The clock starts no earlier."""


@dataclass
class ServiceRuntime:
    settings: Settings
    db: Database
    bus: InitVar[Bus]
    tokens: Tokens
    service_client: ServiceClient
    address: str
    """Where other replicas reach this process."""
    web_port: int
    stopping: asyncio.Event
    """Set as the process begins to stop. A stream that would go on for ever then ends with UNAVAILABLE."""
    deployed: frozenset[str] = frozenset(SERVICES)
    """The services that there are to call: all four, but for an embedded process that runs only some."""
    is_after_restore: bool = False
    """This process is `tapete admin restored`."""
    is_embedded: bool = False
    """It shares this process with the other services."""
    upgrade: Upgrade = field(init=False)
    senders: Senders = field(init=False)
    outbox: Outbox = field(init=False)
    hints: Hints = field(init=False)
    apis: list[tuple[ServiceDescriptor, object]] = field(default_factory=list)
    consumer: Consumer | None = None
    live_settings: LiveSettings | None = None
    change_sources: list[ChangeSource] = field(default_factory=lambda: [recorded_changes])
    oldest_cause: Callable[[Connection, int], Awaitable[int | None]] | None = None
    """Gives the time of the oldest thing that its records after a position refer to, which exports must carry."""
    records_after: Callable[[int], Awaitable[list[dict[str, Any]]]] | None = None
    """Gives a page of its records after a position, as exports have them."""
    files: dict[str, FileSource] = field(default_factory=dict)
    """What it serves on the web port to anyone, by how the path begins."""
    jobs: list[Job] = field(default_factory=list)
    before_stop: list[Callable[[], Awaitable[None]]] = field(default_factory=list)
    after_stop: list[Callable[[], Awaitable[None]]] = field(default_factory=list)
    """Once its calls and jobs have ended."""

    def __post_init__(self, bus: Bus) -> None:
        self.upgrade = Upgrade(self.db)
        self.senders = Senders(self.db.service, self.tokens, self.upgrade)
        self.outbox = Outbox(self.db, bus, self.senders)
        self.hints = Hints(self.db.service, bus, self.upgrade)

    def serve(self, service: ServiceDescriptor, api: object) -> None:
        self.apis.append((service, api))

    def every(self, seconds: float, job: Callable[[], Awaitable[object]]) -> None:
        """Run a job from the start until the end, with this rest between runs, whatever it raises.

        A run that goes `LONGEST_RUN_SECONDS` without ending or using its store is cancelled, and makes the service
        unhealthy.
        """
        self.jobs.append(Job(self.db.service, seconds, job))

    def when(self, alarm: Alarm, job: Callable[[], Awaitable[object]]) -> None:
        """As `every`, but the job runs at the start, whenever the alarm goes off, and again if it has failed."""
        self.jobs.append(Job(self.db.service, 0, job, alarm=alarm))
