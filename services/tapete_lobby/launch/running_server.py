"""The launch checks of a lobby that is running."""

from collections.abc import Sequence
from contextlib import suppress

import structlog

from tapete.v1.jackpot_pb2 import ListPoolsRequest, Pool
from tapete.v1.jackpot_pb2_grpc import JackpotServiceStub
from tapete.v1.lobby_admin_pb2 import LaunchCheck
from tapete.v1.operations_pb2 import ListSettingsRequest
from tapete.v1.operations_pb2_grpc import OperationsServiceStub
from tapete_lobby.launch.checks import WORST, run_checks
from tapete_lobby.launch.deployment import Deployment
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.schedules import running_schedules
from tapete_lobby.tournaments.store import UNFINISHED
from tapete_rpc.errors import TapeteError
from tapete_runtime.config.settings import Settings
from tapete_runtime.config.sources import with_values
from tapete_runtime.rpc.access import Caller
from tapete_runtime.service import ServiceRuntime

_log = structlog.get_logger()


async def check_server(runtime: ServiceRuntime, caller: Caller) -> list[LaunchCheck]:
    """`tapete admin upgrade finish` does the lobby last, so the lobby's upgrade stands for all four."""
    await runtime.upgrade.refresh()
    forwarded_for = str(caller.headers.get("x-forwarded-for", ""))
    async with runtime.db.read() as connection:
        uow = UnitOfWork(connection)
        tournaments = {each.latest: each.first_terms for each in await running_schedules(uow)}
        tournaments |= {row.id: row.opening.terms for row in await uow.tournaments.load(UNFINISHED)}
    deployment = Deployment(
        await _settings_in_force(runtime, timeout=3),
        await _pools(runtime, timeout=3),
        is_upgraded=runtime.upgrade.finished_at is not None,
        proxies=len(forwarded_for.split(",")) if forwarded_for else 0,
        proxy_has_tls=str(caller.headers.get("x-forwarded-proto", "")).startswith("https"),
        tournaments=tournaments,
        has_others_keys=None if runtime.is_embedded else not runtime.tokens.keys.are_least,
    )
    return run_checks(deployment)


async def log_worst(runtime: ServiceRuntime) -> None:
    """The jackpot service may not have started yet. Then the settings alone are judged."""
    pools = None
    with suppress(TapeteError):
        pools = await _pools(runtime, timeout=1)
    for check in run_checks(Deployment(await _own_settings(runtime), pools), WORST):
        if not check.ok:
            _log.warning("a launch check failed", code=check.code, game=check.game, problem=check.sentence)


async def _own_settings(runtime: ServiceRuntime) -> Settings:
    assert runtime.live_settings
    async with runtime.db.read() as connection:
        return runtime.live_settings.applied(await runtime.live_settings.changes(connection))


async def _settings_in_force(runtime: ServiceRuntime, timeout: float) -> Settings:
    """With the grants that have been changed in the wallet. None can be until the upgrade is finished."""
    client, settings = runtime.service_client, await _own_settings(runtime)
    if runtime.upgrade.finished_at is None:
        return settings
    listing = OperationsServiceStub(client.channel("wallet")).ListSettings
    grants = (await client.call(listing, ListSettingsRequest(service="wallet"), timeout)).settings
    return with_values(settings, {each.name: each.value for each in grants if each.changed_ms})


async def _pools(runtime: ServiceRuntime, timeout: float) -> Sequence[Pool]:
    client = runtime.service_client
    listing = JackpotServiceStub(client.channel("jackpot")).ListPools
    return (await client.call(listing, ListPoolsRequest(all_seats=True), timeout)).pools
