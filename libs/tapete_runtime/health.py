"""Whether each service of this process can do its work, as gRPC's health service, the metrics and the log tell it."""

import time
from collections.abc import Mapping
from typing import Any

import structlog
from grpc_health.v1 import health, health_pb2
from prometheus_client import Gauge

from tapete_rpc.channels import PROBLEM_HEADER
from tapete_runtime.db.database import Database
from tapete_runtime.db.failures import Cause, StoreFailure
from tapete_runtime.db.schema import oldest_reader
from tapete_runtime.jobs import Job
from tapete_runtime.service import ServiceRuntime

LIVENESS = "liveness"
"""The name that is serving for as long as the process is, whatever its stores do. It is for an orchestrator."""

_WRITE_EVERY_SECONDS = 2
_LONGEST_WRITE_SECONDS = 15
_LINGERING_SECONDS = {Cause.DISK_FULL: 3, Cause.DISK_ERROR: 3, Cause.MISSING: 6, Cause.CORRUPT: 60}
"""With these, one small write can work while others fail. So any statement's failure counts, for this long."""
_WRITE = oldest_reader.update().values(checks=oldest_reader.c.checks + 1)

_log = structlog.get_logger()
_SERVING = Gauge("tapete_serving", "1 while the store can be written and every job works.", ["service"])
_DATABASE_UP = Gauge("tapete_database_up", "1 while the store can be written.", ["service"])
_JOB_UP = Gauge("tapete_job_up", "0 while a background job is stuck or keeps failing.", ["service", "name"])


class StoreCheck:
    """Finds out whether a store can be written, by writing to it."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._failure: StoreFailure | None = None
        self._inode = self._inode_now()
        self.job = Job(db.service, _WRITE_EVERY_SECONDS, self.check_store, _LONGEST_WRITE_SECONDS)

    @property
    def failure(self) -> StoreFailure | None:
        lingering = (
            failure
            for cause, (at, failure) in self._db.failures.items()
            if time.monotonic() < at + _LINGERING_SECONDS.get(cause, 0)
        )
        if self.job.problem:
            return StoreFailure(self._db.service, Cause.UNREACHABLE, self.job.problem)
        return self._failure or next(lingering, None)

    async def check_store(self) -> None:
        try:
            if self._inode_now() != self._inode:  # SQLite would go on writing to a file that has no name
                raise StoreFailure(self._db.service, Cause.MISSING, "The file was removed or replaced.")
            async with self._db.write_one() as connection:
                await connection.run(_WRITE)
            self._failure = None
        except StoreFailure as failure:
            self._failure = failure

    def _inode_now(self) -> int | None:
        return self._db.file.stat().st_ino if not self._db.is_postgres and self._db.file.exists() else None


class Health(health.aio.HealthServicer):
    """A service's names are serving while it has no problem. The empty name stands for all of the process's."""

    def __init__(self, runtimes: Mapping[str, ServiceRuntime], shared_names: list[str]) -> None:
        super().__init__()
        self._runtimes = runtimes
        self._shared_names = ["", *shared_names]
        self._problems: dict[str, str] = {}
        self._logged = dict.fromkeys(runtimes, "")
        self.stores = {service: StoreCheck(runtime.db) for service, runtime in runtimes.items()}

    async def start(self) -> None:
        for store in self.stores.values():
            await store.check_store()
        await self.set(LIVENESS, health_pb2.HealthCheckResponse.SERVING)
        await self.update_health()

    async def update_health(self) -> None:
        by_service = {service: self.problem_of(service) for service in self._runtimes}
        problems = dict.fromkeys(self._shared_names, " ".join(filter(None, by_service.values())))
        for service, runtime in self._runtimes.items():
            problems |= {api.full_name: by_service[service] for api, _ in runtime.apis}
        statuses = health_pb2.HealthCheckResponse
        for name, problem in problems.items():
            if problem != self._problems.get(name):  # each setting is sent to whoever watches
                self._problems[name] = problem
                await self.set(name, statuses.NOT_SERVING if problem else statuses.SERVING)

    async def Check(self, request: health_pb2.HealthCheckRequest, context: Any) -> Any:  # noqa: N802
        if problem := self._problems.get(request.service):
            context.set_trailing_metadata(((PROBLEM_HEADER, problem),))
        return await super().Check(request, context)

    def problem_of(self, service: str) -> str:
        runtime, failure = self._runtimes[service], self.stores[service].failure
        for job in runtime.jobs:
            _JOB_UP.labels(service, job.name).set(not job.problem)
        problem = (
            failure.sentence if failure else " ".join(job.problem for job in runtime.jobs if job.problem)
        )
        _DATABASE_UP.labels(service).set(not failure)
        _SERVING.labels(service).set(not problem)
        if problem != self._logged[service]:
            self._logged[service] = problem
            store = {"store": runtime.db.place, "detail": failure.detail} if failure else {}
            _log.warning(
                "not serving" if problem else "serving again", service=service, problem=problem, **store
            )
        return problem
