"""What the runtime gives one service in one process, and what the service hands back to be run."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import structlog
from google.protobuf.descriptor import ServiceDescriptor

from tapete_rpc.errors import TapeteError
from tapete_runtime.auth.tokens import Tokens
from tapete_runtime.config.settings import Settings
from tapete_runtime.db.database import Database
from tapete_runtime.db.upgrade import Upgrade
from tapete_runtime.events.consumer import Consumer
from tapete_runtime.events.outbox import Outbox
from tapete_runtime.restore_steps import RestoreSteps
from tapete_runtime.rpc.service_client import ServiceClient

_log = structlog.get_logger()


@dataclass(frozen=True)
class Service:
    """Each service's package has one, as `service.SERVICE`."""

    name: str
    migrations: Path
    start: Callable[["ServiceRuntime"], Awaitable[None]]
    """Wires the service to its runtime. No call reaches this process, and no job runs, until it returns."""
    after_restore: RestoreSteps = field(default_factory=RestoreSteps)


@dataclass
class ServiceRuntime:
    settings: Settings
    db: Database
    outbox: Outbox
    tokens: Tokens
    service_client: ServiceClient
    address: str
    """Where other replicas reach this process."""
    stopping: asyncio.Event
    """Set as the process begins to stop. A stream that would go on for ever then ends with UNAVAILABLE."""
    upgrade: Upgrade = field(init=False)
    apis: list[tuple[ServiceDescriptor, object]] = field(default_factory=list)
    consumer: Consumer | None = None
    jobs: list[Callable[[], Coroutine[Any, Any, None]]] = field(default_factory=list)
    before_stop: list[Callable[[], Awaitable[None]]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.upgrade = Upgrade(self.db)

    def serve(self, service: ServiceDescriptor, api: object) -> None:
        self.apis.append((service, api))

    def every(self, seconds: float, job: Callable[[], Awaitable[object]]) -> None:
        """Run a job from the start until the end, with this rest between runs, whatever it raises."""
        self.jobs.append(lambda: _repeat(self.db.service, seconds, job))


async def _repeat(service: str, seconds: float, job: Callable[[], Awaitable[object]]) -> None:
    problem = ""
    while True:
        try:
            await job()
            problem = ""
        except Exception as error:
            if repr(error) != problem:  # once for an outage, and not for each try
                is_expected = isinstance(error, TapeteError) and error.is_passing
                report = _log.warning if is_expected else _log.exception
                report(
                    "a job failed, and will be tried again",
                    service=service,
                    job=job.__name__,
                    problem=str(error),
                )
            problem = repr(error)
        await asyncio.sleep(max(seconds, 0.2) if problem else seconds)
