"""Running services in this process: all four for `tapete up`, or one for `tapete serve`."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial

import grpc
import structlog
from google.protobuf.descriptor import ServiceDescriptor
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from psycopg.errors import InsufficientPrivilege
from sqlalchemy.exc import ProgrammingError

from tapete.v1 import operations_pb2
from tapete.v1.events_pb2 import DomainEvent
from tapete_rpc.errors import TapeteError
from tapete_runtime.auth.key_file import create_keys
from tapete_runtime.auth.keys import Keys
from tapete_runtime.auth.tokens import Tokens
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.log_output import write_kept_lines
from tapete_runtime.config.settings import EMBEDDED_PORT, SERVICE_PORTS, SERVICES, Settings
from tapete_runtime.db.database import Database
from tapete_runtime.db.failures import StoreFailure
from tapete_runtime.db.latest_time import go_on_from_the_store
from tapete_runtime.db.restore_guard import refuse_if_newly_restored
from tapete_runtime.db.upgrade import OLD_REPLICAS
from tapete_runtime.events.bus import Bus, LocalBus
from tapete_runtime.events.consumer import consume
from tapete_runtime.events.nats_bus import NatsBus
from tapete_runtime.events.outbox import LATEST_SENDING
from tapete_runtime.health import Health
from tapete_runtime.jobs import Job
from tapete_runtime.operations_api import OperationsApi
from tapete_runtime.rpc import ports
from tapete_runtime.rpc.barred import ASK_SECONDS, BarredPlayers
from tapete_runtime.rpc.dispatcher import Dispatcher, methods_of
from tapete_runtime.rpc.grpc_handlers import OtherCalls, grpc_handler
from tapete_runtime.rpc.named_tokens import NamedTokens
from tapete_runtime.rpc.service_client import ServiceClient
from tapete_runtime.service import Service, ServiceRuntime
from tapete_runtime.store_set import have_been_used, prepare_stores
from tapete_runtime.web.port import WebPort

_log = structlog.get_logger()
_OPERATIONS = operations_pb2.DESCRIPTOR.services_by_name["OperationsService"]
_GRACE_SECONDS = 2
_HEALTH_SECONDS = 0.5


@dataclass(frozen=True)
class Running:
    address: str
    web_port: int
    metrics_port: int
    tokens: Tokens
    runtimes: dict[str, ServiceRuntime]
    dispatcher: Dispatcher


@asynccontextmanager
async def running(
    settings: Settings,
    services: Sequence[Service],
    *,
    embedded: bool,
    bus: Bus | None = None,
    after_restore: bool = False,
) -> AsyncIterator[Running]:
    """Serve until the block ends. An embedded process makes its own keys, and migrates and upgrades its stores."""
    async with AsyncExitStack() as stack:
        tokens = await _prepare(settings, services, stack, embedded=embedded)
        usual_port = EMBEDDED_PORT if embedded else SERVICE_PORTS[services[0].name]
        other_calls = OtherCalls()
        server, port = ports.bind_grpc(
            settings, usual_port if settings.port is None else settings.port, other_calls
        )
        web = WebPort(settings, port)
        stack.push_async_callback(web.stop)
        metrics_port = stack.enter_context(ports.serving_metrics(settings, port))
        own = ports.host_and_port(ports.loopback_host(settings), port)
        addresses = {name: settings.address_of(name) for name in SERVICES} | {
            each.name: own for each in services
        }
        bus = bus or _bus(settings)
        advertised, stopping = (
            ports.host_and_port(ports.advertised_host(settings), port),
            asyncio.Event(),
        )

        async with reaching_database():
            revisions = await prepare_stores(settings, services, may_migrate=embedded)
        if made := [name for name, revision in revisions.items() if not revision]:
            _log.info("made new stores", services=made)
        deployed = frozenset(
            name
            for name in SERVICES
            if not embedded or name in revisions or settings.address or getattr(settings, f"{name}_address")
        )
        runtimes = {}
        for service in services:
            db = Database(settings, service.name)
            stack.push_async_callback(db.close)
            service_client = ServiceClient(service.name, settings, tokens, addresses)
            stack.push_async_callback(service_client.close)
            runtime = runtimes[service.name] = ServiceRuntime(
                settings,
                db,
                bus,
                tokens,
                service_client,
                advertised,
                web.number,
                stopping,
                deployed,
                after_restore,
                embedded,
            )
            await _start(service, runtime, bus, embedded=embedded, after_restore=after_restore)

        first = runtimes[services[0].name]
        barred = BarredPlayers(first.service_client)
        dispatcher = other_calls.dispatcher = Dispatcher(
            tokens, settings.limits, barred, NamedTokens(first.service_client)
        )
        dispatcher.keep_watch(first.every)
        if "lobby" in deployed:
            first.every(ASK_SECONDS, barred.ask_for_bars)
        checks = Health(runtimes, [_OPERATIONS.full_name])
        apis = [
            (_OPERATIONS, OperationsApi(runtimes, checks.problem_of)),
            *(api for runtime in runtimes.values() for api in runtime.apis),
        ]
        await checks.start()
        _add_apis(server, dispatcher, apis, checks)
        await server.start()
        files = {path: source for runtime in runtimes.values() for path, source in runtime.files.items()}
        web.start(dispatcher, [method for api in apis for method in methods_of(*api)], files, _GRACE_SECONDS)
        jobs = [
            asyncio.create_task(job.run())
            for job in (
                Job("bus", 1, bus.run, longest=None),
                Job("process", _HEALTH_SECONDS, checks.update_health),
                Job("process", 1, write_kept_lines),
                *(store.job for store in checks.stores.values()),
                *(job for runtime in runtimes.values() for job in runtime.jobs),
            )
        ]
        _log.info(
            "serving", services=list(runtimes), address=own, web_port=web.number, metrics_port=metrics_port
        )
        try:
            yield Running(own, web.number, metrics_port, tokens, runtimes, dispatcher)
        finally:
            stopping.set()
            await checks.enter_graceful_shutdown()
            await asyncio.gather(*(step() for runtime in runtimes.values() for step in runtime.before_stop))
            await asyncio.gather(server.stop(_GRACE_SECONDS), web.stop())
            await dispatcher.finish()
            await _cancel(jobs)
            await asyncio.gather(*(step() for runtime in runtimes.values() for step in runtime.after_stop))


def _bus(settings: Settings) -> Bus:
    if not settings.nats_url:
        return LocalBus()
    return NatsBus(settings.nats_url, settings.namespace, tls=settings.tls, replicas=settings.nats_replicas)


async def _prepare(
    settings: Settings, services: Sequence[Service], stack: AsyncExitStack, *, embedded: bool
) -> Tokens:
    if not embedded:
        for name in ("database_url", "nats_url", "keys"):
            if not getattr(settings, name):
                raise SetupError(f"`tapete serve` needs the setting {name} (TAPETE_{name.upper()}).")
    if not (settings.database_url and settings.keys):
        stack.enter_context(ports.holding_folder(settings.data))
    if settings.keys is None and not settings.keys_file.exists():
        async with reaching_database():
            if await have_been_used(settings, services):
                raise SetupError(
                    f"{settings.keys_file} is missing, and the stores have been used with it. Put it back: a"
                    " backup has a copy. If it is lost for good, `tapete admin keys new` makes another, with"
                    " which no earlier seal can be checked."
                )
        create_keys(settings.keys_file)
        _log.info("made new keys", file=str(settings.keys_file))
    return Tokens(Keys(settings.keys_file, [service.name for service in services]))


async def _start(
    service: Service, runtime: ServiceRuntime, bus: Bus, *, embedded: bool, after_restore: bool
) -> None:
    async def reload_keys() -> None:
        runtime.tokens.reload_keys()

    async with reaching_database():
        if not after_restore:
            await refuse_if_newly_restored(runtime.db)
        await go_on_from_the_store(runtime.db, [LATEST_SENDING, *service.latest_times])
        await runtime.upgrade.refresh()
        await service.start(runtime)
        if embedded and not after_restore:
            await runtime.upgrade.finish("tapete up", "It has no other replicas.")
    bus.attach(
        service.name,
        partial(consume, runtime.consumer or _expect_no_events, runtime.senders),
        runtime.outbox.take_receipt,
        runtime.hints.take,
    )
    runtime.every(0, runtime.outbox.relay)
    runtime.every(5, runtime.outbox.measure)
    runtime.every(2, reload_keys)
    runtime.every(1, runtime.upgrade.refresh)


@asynccontextmanager
async def reaching_database() -> AsyncIterator[None]:
    """Before it serves, a database that cannot be used is the operator's to put right."""
    try:
        yield
    except StoreFailure as failure:
        raise SetupError(f"Cannot use the database: {failure.detail}. {failure.sentence}") from None
    except ProgrammingError as error:
        if not isinstance(error.orig, InsufficientPrivilege):
            raise
        raise SetupError(
            f"Cannot use the database: {error.orig.diag.message_primary}. A service needs its own database_url,"
            " and `tapete admin` that of the schemas' owner, who needs CREATE on the database."
        ) from None
    except TapeteError as error:
        if error.reason == OLD_REPLICAS:
            raise SetupError(error.sentence) from None
        raise


async def _expect_no_events(events: Sequence[DomainEvent]) -> None:
    raise ValueError("This service takes no events.")


def _add_apis(
    server: grpc.aio.Server,
    dispatcher: Dispatcher,
    apis: Sequence[tuple[ServiceDescriptor, object]],
    checks: Health,
) -> None:
    server.add_generic_rpc_handlers([grpc_handler(dispatcher, service, api) for service, api in apis])
    names = [service.full_name for service, _ in apis]
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    reflection.enable_server_reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server)


async def _cancel(jobs: list[asyncio.Task[None]]) -> None:
    """Again and again, since a library that is cleaning up can swallow a cancellation."""
    while pending := [job for job in jobs if not job.done()]:
        for job in pending:
            job.cancel()
        await asyncio.wait(pending, timeout=1)
