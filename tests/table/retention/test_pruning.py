"""Pruning the logs of exported periods, on the real services."""

from contextlib import AsyncExitStack, aclosing

import pytest
import sqlalchemy as sa

from tapete.v1 import table_pb2 as pb
from tapete.v1.operations_pb2 import ListChangesRequest
from tapete_audit import audit
from tapete_cli.admin.operator_command import operations
from tapete_client import TapeteError
from tapete_lobby.tournaments.schema import tournament_steps
from tapete_log.tournaments.steps import Played, Result
from tapete_rpc.errors import overloaded
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.schema import oldest_reader, outbox
from tapete_table.retention import pruner
from tapete_table.storage import log_store
from tapete_table.storage.schema import entries
from testkit.harness import eventually, played, refusal, seated, settled, tapete
from tests.table.opened_tables import inspected, log_of, plan, sit_down, table_service, void

QUICK = {"limits": {"actions_per_second": 100_000}}
PRUNED = ("FAILED_PRECONDITION", "LOG_PRUNED")
NOT_PRUNABLE = ("FAILED_PRECONDITION", "PERIOD_NOT_PRUNABLE")
NOT_AGAIN = ("FAILED_PRECONDITION", "PERIOD_PRUNED")


async def rows(system, statement, service="table"):
    async with system.server.runtimes[service].db.read() as connection:
        return await connection.rows(statement)


async def change(system, statement, service="table"):
    async with system.server.runtimes[service].db.write() as connection:
        await connection.run(statement)


async def stored(system, table):
    """The seq of each entry that the store has."""
    return sorted(row.seq for row in await rows(system, entries.select().where(entries.c.table_id == table)))


async def quiet(system):
    """Until every event has been delivered."""

    async def is_quiet():
        return not any([await rows(system, outbox.select(), name) for name in ("table", "wallet", "jackpot")])

    await eventually(is_quiet)


async def deleted_through(operator, period):
    async def is_done():
        return (await operator.retention()).deleted_through == period

    await eventually(is_done)


async def drained(stream):
    async with aclosing(stream) as responses:
        return [each async for each in responses]


async def test_a_pruned_period_keeps_its_openings_and_later_exports_audit_clean(store, tmp_path, monkeypatch):
    async def cut():
        await quiet(system)
        folders.append(await system.export(tmp_path / str(len(folders) + 1)))

    async def crash_after_two_steps(connection):
        steps.append(await real_step(connection))
        if len(steps) > 2:
            raise RuntimeError("crashed before the commit")
        return steps[-1]

    folders, steps, real_step = [], [], pruner._step
    monkeypatch.setattr(pruner, "ENTRIES_A_STEP", 10)
    async with tapete(store, **QUICK) as system:
        players, operator = await system.guests(2), system.operator(name="ana")
        old = (await played(players, "brisca", 100))[0]
        await cut()
        found = await operator.retention()
        assert (found.prunable_through, found.obstacle) == (0, pb.Retention.OBSTACLE_NOT_EXPORTED)
        assert await refusal(operator.prune_logs(1, "room")) == NOT_PRUNABLE
        kept = (await played(players, "brisca", 100))[0]
        await cut()
        found = await operator.retention()
        assert (found.pruned_through, found.prunable_through, found.prunable_matches) == (0, 1, 1)
        assert await refusal(operator.prune_logs(2, "room")) == NOT_PRUNABLE
        for period, why in ((0, "room"), (1, "")):
            assert await refusal(operator.prune_logs(period, why)) == ("INVALID_ARGUMENT", "INVALID_FIELD")
        coins, history = await settled(players), [each async for each in players[0].matches()]

        monkeypatch.setattr(pruner, "_step", crash_after_two_steps)
        assert (await operator.prune_logs(1, "room")).pruned_through == 1
        await eventually(lambda: len(steps) > 2)
        assert await stored(system, old.id) == list(range(1, old.ending.seal.seq - 20 + 1))
        assert await refusal(log_of(system, pb.TablePlan(table_id=old.id))) == PRUNED
        assert (await operator.prune_logs(1, "asked again")).deleted_through == 0
        ids = [player.player_id for player in players]

    monkeypatch.setattr(pruner, "_step", real_step)
    async with AsyncExitStack() as stack:
        system = await stack.enter_async_context(tapete(store, **QUICK))
        if "database_url" in store:
            await stack.enter_async_context(table_service(store | {"keys": system.settings.keys_file}))
        players, operator = [system.client(Role.PLAYER, each) for each in ids], system.operator()
        await deleted_through(operator, 1)
        assert await stored(system, old.id) == [1]
        assert len(await log_of(system, pb.TablePlan(table_id=kept.id))) == kept.ending.seal.seq
        listed = await operator.call(
            operations(operator, "table").ListChanges, ListChangesRequest(service="table")
        )
        assert [(each.who, each.target, each.why) for each in listed.changes] == [
            ("ana", "through period 1", "room")
        ]
        assert (await settled(players), [each async for each in players[0].matches()]) == (coins, history)
        for condition in (
            entries.c.table_id == old.id,
            (entries.c.table_id == kept.id) & (entries.c.seq > 1),
        ):
            with pytest.raises(sa.exc.DBAPIError, match="append-only"):
                await change(system, entries.delete().where(condition))

        await played(players, "brisca", 100)
        await cut()
        assert await refusal(operator.export(tmp_path / "first again", 1)) == NOT_AGAIN
        await operator.export(again := tmp_path / "second again", 2)
        assert (again / "tables.jsonl").read_bytes() == (folders[1] / "tables.jsonl").read_bytes()
        keys = system.tokens.keys.public

    reports = [audit(paths, keys) for paths in (folders, folders[1:], folders[2])]
    assert [(report.findings, report.matches) for report in reports] == [([], 3), ([], 2), ([], 1)]


async def take_logs(system, period):
    operator, request = system.operator(), pb.ExportLogsRequest(period={"number": period})
    return await drained(operator.once(operator.table.ExportLogs, request))


async def test_each_reader_of_a_pruned_log_stays_right_or_names_its_period(sqlite_store, monkeypatch):
    async with table_service(sqlite_store) as system:
        planned, operator, lobby = plan(), system.operator(), system.client(Role.SERVICE)
        await take_logs(system, 1)
        await sit_down(system, planned)
        await void(system, planned)
        await change(system, outbox.delete())  # there is no lobby to take its events
        for period in (2, 3):
            await take_logs(system, period)

        # The order arrives once a log and an export have each begun to read.
        api = system.server.runtimes["table"].apis[0][1]
        head = await api._store.head(planned.table_id)
        real_logs = log_store.LogStore.logs

        async def overtaken(self, tables):
            await operator.prune_logs(2, "room")
            await deleted_through(operator, 2)
            return await real_logs(self, tables)

        with monkeypatch.context() as patch:
            patch.setattr(log_store.LogStore, "logs", overtaken)
            assert await refusal(take_logs(system, 2)) == NOT_AGAIN
        assert await refusal(api._store.read_on(head)) == PRUNED

        player, table = system.client(Role.PLAYER, planned.seats[0].player_id), planned.table_id
        for reading in (
            log_of(system, planned),
            drained(player.replay(table)),
            player.resume(table),
            player.watch(table),
            player.call(player.table.Move, pb.MoveRequest(table_id=table, action={"move": "play 1o"})),
            inspected(system, planned),
            void(system, planned),
        ):
            with pytest.raises(TapeteError, match="export of period 2 has it") as raised:
                await reading
            assert (raised.value.reason, raised.value.metadata["period"]) == ("LOG_PRUNED", "2")
        stranger = system.client(Role.PLAYER, "stranger")
        assert await refusal(drained(stranger.replay(table))) == ("PERMISSION_DENIED", "NOT_SEATED")

        opened = await lobby.call(lobby.table.Open, pb.OpenRequest(plans=[planned]))
        aborted = await lobby.call(lobby.table.Abort, pb.AbortRequest(plans=[planned]))
        assert opened.states == aborted.states == [pb.OPEN_STATE_OPENED]
        checked = await lobby.call(lobby.table.CheckTables, pb.CheckTablesRequest(table_ids=[table]))
        assert checked == pb.CheckTablesResponse(ended_table_ids=[table])


async def test_a_period_stays_while_an_export_may_carry_its_matches(sqlite_store, tmp_path, monkeypatch):
    async def cut():
        folders.append(await system.export(tmp_path / str(len(folders) + 1)))

    async def limit():
        found = await operator.retention()
        return found.prunable_through, pb.Retention.Obstacle.Name(found.obstacle).removeprefix("OBSTACLE_")

    async def fail(*_):
        raise overloaded("questions")

    async with tapete(sqlite_store, **QUICK) as system:
        players, operator, folders = await system.guests(2), system.operator(), []
        (table, _) = await seated(players, "brisca", 100)
        with monkeypatch.context() as patch:
            patch.setattr(system.server.runtimes["table"].outbox, "_deliveries", lambda claimed: [])
            await void(system, pb.TablePlan(table_id=table.id))
            await cut()
            await cut()
            assert await limit() == (0, "EVENTS_UNDELIVERED")
        await settled(players)
        await quiet(system)
        assert await limit() == (0, "CARRIED")  # by period 3, which has its refund and is yet to be cut
        await cut()
        assert await limit() == (0, "CARRIED")
        await cut()
        assert await limit() == (3, "NOT_EXPORTED")

        with monkeypatch.context() as patch:
            patch.setattr(system.server.runtimes["wallet"], "oldest_cause", fail)
            assert await limit() == (0, "SERVICE_UNAVAILABLE")

        # A tournament's result, which the wallet cannot take since the steps before it are missing.
        ended = Result(ended_at=table.ending.seal.time_ms, finished=True, scores=[], winners=[], absent=[])
        step = Played(at=ended.ended_at, table=table.id, result=ended).model_dump_json()
        await change(
            system, tournament_steps.insert().values(tournament="cup", seq=9, step=step, unsent_at=1), "lobby"
        )
        assert await limit() == (0, "CARRIED")
        await change(system, tournament_steps.update().values(unsent_at=None), "lobby")

        with monkeypatch.context() as patch:
            patch.setattr(system.server.runtimes["table"].upgrade, "finished_at", None)
            await change(system, oldest_reader.update().values(revision=1))
            assert await limit() == (0, "UPGRADE_UNFINISHED")
            assert await refusal(operator.prune_logs(1, "room")) == (
                "FAILED_PRECONDITION",
                "UPGRADE_UNFINISHED",
            )
            await change(system, oldest_reader.update().values(revision=2))

        await operator.prune_logs(1, "room")
        await operator.export(tmp_path / "2 again", 2)
        assert await refusal(operator.export(tmp_path / "3 again", 3)) == NOT_AGAIN
        assert audit(folders[2], system.tokens.keys.public).findings == []
