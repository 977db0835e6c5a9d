"""What must happen between a restore and the first player.

It runs the four services itself, on a port that no player knows, with their clocks all but stopped and without NATS.
"""

import asyncio
from typing import NamedTuple

import nats
import sqlalchemy as sa

from tapete.v1.lobby_admin_pb2 import CloseRestoredTicketsRequest
from tapete.v1.table_pb2 import GetLastPeriodRequest, VoidRequest
from tapete_cli.admin.backups import stores_of
from tapete_cli.admin.calling import lobby_admin
from tapete_cli.admin.matches import live_tables
from tapete_cli.output import Failure
from tapete_cli.wiring import service
from tapete_client import Client, TapeteError
from tapete_lobby.storage.schema import releases
from tapete_runtime.auth.keys import read_key_file
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.log_output import configure_logs
from tapete_runtime.config.settings import SERVICES, Clocks, Settings, Tls, Web
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.db.restore_guard import RESTORE, RESTORED, is_newly_restored
from tapete_runtime.db.schema import outbox
from tapete_runtime.rpc.fields import checked_why
from tapete_runtime.serving import Running, running

_A_DAY = 86_400
_AT_ONCE = 50
_UNSENT = sa.select(outbox.c.id).where(~outbox.c.parked).limit(1)
_UNRELEASED = sa.select(releases.c.id).limit(1)


class Cleared(NamedTuple):
    voided_matches: int
    refunded_tickets: int
    unreadable_tables: list[str]
    next_period: int


async def clear_up(settings: Settings, who: str, why: str) -> Cleared:
    checked_why(why)
    stores = stores_of(settings)
    if not stores.exist():
        raise Failure("There are no stores here. Run `tapete admin restore` first.")
    read_key_file(settings.keys_file)  # or new keys would be made, and the old seals would fail
    with stores.to_ourselves():
        if settings.nats_url:
            await _forget_events(settings)
    apart = _apart(settings)
    configure_logs(apart)
    async with running(apart, list(map(service, SERVICES)), embedded=True, after_restore=True) as server:
        await _record(server, who, RESTORE, why, if_marked=False)  # so that none starts if this breaks off
        token = server.tokens.issue(Role.OPERATOR, who, _A_DAY)
        async with Client(server.address, token=token) as client:
            cleared = await _refund(client, why)
        await _payments(server)
        await _record(server, who, RESTORED, why, if_marked=True)
    return cleared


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

    urls = [url.strip() for url in settings.nats_url.split(",")]
    try:
        async with await nats.connect(
            urls, max_reconnect_attempts=1, reconnect_time_wait=0, error_cb=ignore
        ) as bus:
            await bus.jetstream().purge_stream(settings.namespace)
    except nats.js.errors.NotFoundError:
        pass
    except (nats.errors.Error, TimeoutError, OSError) as error:
        raise Failure(f"Cannot empty the NATS stream, which may hold news of lost play: {error!r}.") from None


async def _refund(client: Client, why: str) -> Cleared:
    """Until no match is live, since the lobby may just have opened one that it had decided on."""
    outcomes: dict[str, str] = {}
    refunded, closing = 0, CloseRestoredTicketsRequest(why=why)
    live = [each.table_id for each in await live_tables(client)]
    while True:
        for start in range(0, len(live), _AT_ONCE):
            some = live[start : start + _AT_ONCE]
            outcomes |= zip(
                some, await asyncio.gather(*(_void(client, table, why) for table in some)), strict=True
            )
        refunded += (await client.call(lobby_admin(client).CloseRestoredTickets, closing)).refunded_tickets
        if not (
            live := [each.table_id for each in await live_tables(client) if each.table_id not in outcomes]
        ):
            break
    return Cleared(
        voided_matches=list(outcomes.values()).count(""),
        refunded_tickets=refunded,
        unreadable_tables=[table for table, reason in outcomes.items() if reason == "TABLE_SET_ASIDE"],
        next_period=(await client.call(client.table.GetLastPeriod, GetLastPeriodRequest())).number + 1,
    )


async def _void(client: Client, table: str, why: str) -> str:
    """Gives the reason why it could not be. The house may have played out a match whose last seats were away."""
    try:
        await client.call(client.table.Void, VoidRequest(table_id=table, why=why))
    except TapeteError as error:
        if error.reason not in ("MATCH_OVER", "TABLE_SET_ASIDE"):
            raise
        return error.reason
    return ""


async def _payments(server: Running) -> None:
    """Until nothing is owed. An event stays until the one that it causes is stored, so this order misses none."""
    owed = [("table", _UNSENT), ("lobby", _UNRELEASED), ("wallet", _UNSENT), ("jackpot", _UNSENT)]
    for name, query in owed:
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
