"""The launch checks of a lobby that is running."""

from collections.abc import Sequence
from contextlib import suppress

import structlog

from tapete.v1.jackpot_pb2 import ListPoolsRequest, Pool
from tapete.v1.jackpot_pb2_grpc import JackpotServiceStub
from tapete.v1.lobby_admin_pb2 import LaunchCheck
from tapete_lobby.launch.checks import WORST, run_checks
from tapete_lobby.launch.deployment import Deployment
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.schedules import running_schedules
from tapete_lobby.tournaments.store import UNFINISHED
from tapete_rpc.errors import TapeteError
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
        runtime.settings,
        await _pools(runtime, timeout=3),
        is_upgraded=runtime.upgrade.finished_at is not None,
        proxies=len(forwarded_for.split(",")) if forwarded_for else 0,
        proxy_has_tls=str(caller.headers.get("x-forwarded-proto", "")).startswith("https"),
        tournaments=tournaments,
    )
    return run_checks(deployment)


async def log_worst(runtime: ServiceRuntime) -> None:
    """The jackpot service may not have started yet. Then the settings alone are judged."""
    pools = None
    with suppress(TapeteError):
        pools = await _pools(runtime, timeout=1)
    for check in run_checks(Deployment(runtime.settings, pools), WORST):
        if not check.ok:
            _log.warning("a launch check failed", code=check.code, game=check.game, problem=check.sentence)


async def _pools(runtime: ServiceRuntime, timeout: float) -> Sequence[Pool]:
    client = runtime.service_client
    listing = JackpotServiceStub(client.channel("jackpot")).ListPools
    return (await client.call(listing, ListPoolsRequest(all_seats=True), timeout)).pools
