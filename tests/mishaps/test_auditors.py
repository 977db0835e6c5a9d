"""Whatever an auditor asks for, and in whatever order, the periods export and audit clean."""

import asyncio
import json
import random
from contextlib import aclosing, suppress

import pytest
from grpc import StatusCode

from tapete.v1 import jackpot_pb2, table_pb2, wallet_pb2
from tapete.v1.exports_pb2 import ExportPeriod
from tapete_audit import audit
from tapete_client import TapeteError
from tapete_log.export_format import PARTS
from tapete_runtime.auth.tokens import Role
from tapete_runtime.export import exporter
from tapete_runtime.limits import slicing
from tapete_runtime.operations_api import OperationsApi
from tapete_runtime.rpc.access import Caller, allow
from tapete_table.storage import export as tables_part
from tapete_wallet.export import LedgerPart
from testkit.harness import played, refusal, settled, tapete

QUICK = {"limits": {"actions_per_second": 100_000}}


async def take(auditor, part, number, carry_since=0, *, to_the_end=True):
    method, request = {
        "ledger": (auditor.wallet.ExportLedger, wallet_pb2.ExportLedgerRequest),
        "jackpots": (auditor.jackpot.ExportJournal, jackpot_pb2.ExportJournalRequest),
        "tables": (auditor.table.ExportLogs, table_pb2.ExportLogsRequest),
    }[part]
    period, lines = ExportPeriod(number=number, carry_since_ms=carry_since), b""
    async with aclosing(auditor.once(method, request(period=period))) as responses:
        async for response in responses:
            lines += response.chunk.lines
            if not to_the_end:
                break
    return [json.loads(line) for line in lines.splitlines()]


@allow(Role.AUDITOR, Role.SERVICE)
async def unimplemented(api, request, caller):
    raise TapeteError(StatusCode.UNIMPLEMENTED, "UNIMPLEMENTED", "Method not found!")


async def findings(system, folder, last):
    """Of the periods up to `last`, each alone and all in a row."""
    folders = [folder / str(number) for number in range(1, last + 1)]
    for number, each in enumerate(folders, 1):
        await system.client(Role.AUDITOR).export(each, number)
    keys = system.tokens.keys.public
    return [found for paths in (folders, *folders) for found in audit(paths, keys).findings]


async def test_a_part_out_of_turn_is_refused_and_cuts_nothing(store, tmp_path, server_clock):
    async with tapete(store, **QUICK) as system:
        auditor, players = system.client(Role.AUDITOR), await system.guests(4)
        for part in ("tables", "jackpots"):
            assert await refusal(take(auditor, part, 1)) == ("FAILED_PRECONDITION", "PART_NOT_NEXT")
        await played(players, "cinquillo", 100)
        await settled(players)
        await take(auditor, "ledger", 1)
        assert await refusal(take(auditor, "ledger", 2)) == ("FAILED_PRECONDITION", "PERIOD_NOT_NEXT")
        for part in ("jackpots", "tables"):  # with long pauses, and a time that would carry nothing in
            await played(players, "cinquillo", 100)
            await settled(players)
            await asyncio.gather(
                *(system.server.runtimes[name].outbox.relay() for name in ("wallet", "jackpot"))
            )
            server_clock.advance(2 * 3600)
            await take(auditor, part, 1, 2**62)
        for part in PARTS:
            await take(auditor, part, 2, 2**62)
        assert await findings(system, tmp_path, 3) == []


@pytest.mark.parametrize("neighbours", ["of this release", "without GetPeriod, as in 0.1.0"])
async def test_random_requests_during_play_spoil_nothing(sqlite_store, tmp_path, monkeypatch, neighbours):
    monkeypatch.setattr(exporter, "_CHUNK_BYTES", 2000)
    monkeypatch.setattr(tables_part, "MATCHES_A_WRITE", 1)
    if "0.1.0" in neighbours:
        monkeypatch.setattr(OperationsApi, "get_period", unimplemented)
    async with tapete(sqlite_store, **QUICK) as system:
        auditor, players, chance = system.client(Role.AUDITOR), await system.guests(4), random.Random(1)

        async def last():
            return (await auditor.call(auditor.table.GetLastPeriod, table_pb2.GetLastPeriodRequest())).number

        async def pry():
            for _ in range(15):
                number, since = await last() + chance.choice([0, 1, 1, 1, 2]), chance.choice([0, 1, 2**62])
                with suppress(TapeteError):
                    await take(auditor, chance.choice(PARTS), number, since, to_the_end=chance.random() < 0.7)

        for _ in range(3):
            await asyncio.gather(played(players, "cinquillo", 100), pry())
        await settled(players)
        assert await last() >= 1
        assert await findings(system, tmp_path, await last() + 1) == []


async def test_an_auditor_cuts_only_so_many_periods_a_day(sqlite_store, tmp_path, server_clock):
    async with tapete(sqlite_store, limits={"periods_per_day": 2}) as system:
        auditor = system.client(Role.AUDITOR)
        assert [await auditor.export(tmp_path / name) for name in "ab"] == [1, 2]
        assert await refusal(auditor.export(tmp_path / "c")) == ("RESOURCE_EXHAUSTED", "RATE_LIMITED")
        assert await auditor.export(tmp_path / "again", 1) == 1
        assert await system.operator().export(tmp_path / "c") == 3
        server_clock.advance(86_400)
        assert await auditor.export(tmp_path / "d") == 4


async def test_streams_that_one_caller_leaves_open_keep_only_that_caller_out(sqlite_store, monkeypatch):
    monkeypatch.setattr(exporter, "_CHUNK_BYTES", 1)
    async with tapete(sqlite_store, services=["wallet"]) as system:
        runtime = system.server.runtimes["wallet"]
        ledger = exporter.Exporter(runtime, LedgerPart(runtime.db))
        first, second, third, others, later = streams = [
            ledger.chunks(ExportPeriod(number=1), Caller(Role.AUDITOR, name, {}, str))
            for name in ("ana", "ana", "ana", "ben", "ana")
        ]
        header = await anext(first)
        assert await anext(second) == await anext(others) == header
        assert await refusal(anext(third)) == ("RESOURCE_EXHAUSTED", "OVERLOADED")
        await first.aclose()
        assert await anext(later) == header
        for stream in streams:
            await stream.aclose()


async def test_an_export_lets_the_loop_run_whenever_its_slice_is_used_up(sqlite_store, monkeypatch):
    seen, loop = [], asyncio.get_running_loop()

    class Counting(LedgerPart):
        async def records(self, header, carry_since):
            for _ in range(5):
                loop.call_soon(seen.append, "other work")
                seen.append("record")
                yield {}

    monkeypatch.setattr(slicing, "SLICE_SECONDS", 0)
    async with tapete(sqlite_store, services=["wallet"]) as system:
        runtime = system.server.runtimes["wallet"]
        chunks = exporter.Exporter(runtime, Counting(runtime.db)).chunks
        assert [each async for each in chunks(ExportPeriod(number=1), Caller(Role.AUDITOR, "ana", {}, str))]
    assert seen == ["record", "other work"] * 5
