"""A table replica of release 0.1.0 beside one of today's, on one PostgreSQL."""

import asyncio
from contextlib import AsyncExitStack

from tapete_cli.wiring import service
from tapete_rpc.shards import shard_of
from tapete_runtime.auth.key_file import create_keys
from tapete_runtime.config.settings import Settings
from tapete_runtime.serving import running
from testkit.harness import GRPC, SOCKET, Clients, EmbeddedClients, eventually
from testkit.processes import Process, command, environment
from testkit.release import run
from tests.table.cluster.test_links import forwarded
from tests.table.opened_tables import make_moves, open_table, plan, players_of, registry_of
from tests.table.streams.test_pings import PING


async def test_each_forwards_seats_to_the_other(release, postgres_store, tmp_path):
    chosen = postgres_store | {"keys": tmp_path / "keys.json", "metrics_port": 0}
    create_keys(chosen["keys"])
    run(release.tapete, "admin", "migrate", **environment(chosen))
    assert command("admin", "migrate", settings=chosen).returncode == 0
    process = Process(["serve", "table"], chosen, tmp_path / "old.log", program=[str(release.tapete)])
    async with AsyncExitStack() as stack:
        stack.callback(process.stop)
        process.start()
        settings = Settings(**chosen)
        server = await stack.enter_async_context(running(settings, [service("table")], embedded=False))
        new, old = EmbeddedClients(server, settings, stack), Clients(process.address, server.tokens, stack)
        registry = registry_of(new)
        await eventually(lambda: sum(map(registry.serves, range(64))) == 32)

        async def sit_down(*, at_new):
            """Two seats connect to the old replica, and one by each transport to the new."""
            while registry.serves(shard_of((planned := plan()).table_id)) != at_new:
                pass
            await open_table(old if at_new else new, planned)
            ways = [players_of(old, planned)] * 2 + [
                players_of(new, planned, transport=each) for each in (GRPC, SOCKET)
            ]
            tables = await asyncio.gather(
                *(players[seat].resume(planned.table_id) for seat, players in enumerate(ways))
            )
            await make_moves(tables, 4)
            assert (planned.table_id in registry.runners) == at_new
            return tables

        before = forwarded("alone"), forwarded("link")
        matches = [await sit_down(at_new=True), await sit_down(at_new=False)]
        assert forwarded("alone") >= before[0] + 2
        assert forwarded("link") == before[1]
        for tables in matches:
            assert [len(table.confirmed) for table in tables] == [1] * 4

        for tables, answers in zip(matches, ([""] * 4, ["no_action"] * 4), strict=True):
            assert await asyncio.gather(*map(answer_to_a_ping, tables)) == answers
            await make_moves(tables, 1)


async def answer_to_a_ping(table):
    """The code of its refusal, if it is one."""
    call, heard, take = table._call, [], table._take
    table._take = lambda response: (heard.append(response), take(response))
    await table._write(call, PING)
    await table.emote(1)  # answered after the ping
    assert table._call is call
    return max(response.answer.refusal.code for response in heard)
