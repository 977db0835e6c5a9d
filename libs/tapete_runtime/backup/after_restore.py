"""What must happen between a restore and the first player.

It runs the four services itself, on a port that no player knows, with their clocks all but stopped and without NATS.
"""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager

import nats
from nats.aio.client import Client

from tapete_runtime.auth.key_file import OPERATOR
from tapete_runtime.auth.keys import Keys
from tapete_runtime.auth.tokens import Role
from tapete_runtime.backup.folder import stores_of
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.log_output import configure_logs
from tapete_runtime.config.settings import Clocks, Settings, Tls
from tapete_runtime.config.web import Web
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.db.restore_guard import RESTORE, RESTORED, is_newly_restored
from tapete_runtime.events.nats_servers import NatsServers
from tapete_runtime.restore_steps import OperatorClient, Restore, RestoreReport, RestoreSteps
from tapete_runtime.rpc.fields import checked_why
from tapete_runtime.service import Service
from tapete_runtime.serving import Running, running

_A_DAY = 86_400
_ORDER = ("table", "lobby", "wallet", "jackpot")
"""The way that the end of a match travels. An event stays until the one that it causes is stored, so none is missed."""

Connect = Callable[[str, str], AbstractAsyncContextManager[OperatorClient]]
"""Makes a client from an address and a token."""


async def run_restore_steps(
    settings: Settings, services: Sequence[Service], connect: Connect, who: str, why: str
) -> RestoreReport:
    """Has each service close what was live and pay what it owes, and then lets the services start again."""
    checked_why(why)
    stores = stores_of(settings)
    if not stores.exist():
        raise SetupError("There are no stores here. Run `tapete admin restore` first.")
    Keys(settings.keys_file, [OPERATOR])  # or new keys would be made, and the old seals would fail
    with stores.to_ourselves():
        if settings.nats_url:
            await _forget_events(settings)
    in_order = sorted(services, key=lambda service: _ORDER.index(service.name))
    steps = {service.name: service.after_restore for service in in_order}
    apart = _apart(settings)
    configure_logs(apart)
    async with running(apart, services, embedded=True, after_restore=True) as server:
        await _record(server, who, RESTORE, why, if_marked=False)  # so that none starts if this breaks off
        token = server.tokens.issue(Role.OPERATOR, who, _A_DAY)
        async with connect(server.address, token) as client:
            restore = Restore(client, why)
            await _close_all(list(steps.values()), restore)
        await _until_nothing_is_owed(server, steps)
        await _record(server, who, RESTORED, why, if_marked=True)
    return restore.report


def _apart(settings: Settings) -> Settings:
    place = {
        "host": "127.0.0.1",
        "advertise": "",
        "port": 0,
        "metrics_port": 0,
        "web": Web(port=0),
        "tls": Tls(),
    }
    stopped = Clocks(grace=_A_DAY, bot_delay=_A_DAY, ready=_A_DAY)
    return settings.model_copy(update={**place, "clocks": stopped, "nats_url": "", "log_level": "error"})


async def _forget_events(settings: Settings) -> None:
    """NATS may hold the end of a match that is live again, which would be paid. All that is true is in the outboxes."""

    async def ignore(error: Exception) -> None:
        """The last one is raised."""

    servers = NatsServers(settings.nats_url, settings.tls)
    try:
        await servers.connect(
            bus := Client(), max_reconnect_attempts=1, reconnect_time_wait=0, error_cb=ignore
        )
        async with bus:
            await bus.jetstream().purge_stream(settings.namespace)
    except nats.js.errors.NotFoundError:
        pass
    except (nats.errors.Error, TimeoutError, OSError) as error:
        raise SetupError(
            f"Cannot empty the NATS stream, which may hold news of lost play: {error!r}."
        ) from None


async def _close_all(steps: Sequence[RestoreSteps], restore: Restore) -> None:
    while True:
        for each in steps:
            if each.close:
                await each.close(restore)
        if not any([await each.has_more(restore) for each in steps if each.has_more]):
            return


async def _until_nothing_is_owed(server: Running, steps: Mapping[str, RestoreSteps]) -> None:
    for name, each in steps.items():
        query = each.owed.limit(1)
        while True:
            async with server.runtimes[name].db.read() as connection:
                if not await connection.rows(query):
                    break
            await asyncio.sleep(0.05)


async def _record(server: Running, who: str, action: str, why: str, *, if_marked: bool) -> None:
    for runtime in server.runtimes.values():
        async with runtime.db.write() as connection:
            if await is_newly_restored(connection) == if_marked:
                await record_change(connection, who, action, "all", why)
