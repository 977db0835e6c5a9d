"""Collecting an export. The services cut and sign their own parts, and this only writes them down."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tapete.v1 import jackpot_pb2, table_pb2, wallet_pb2
from tapete.v1.exports_pb2 import ExportPeriod
from tapete_client.connection import Connection
from tapete_log.export_format import PARTS


async def take_export(
    connection: Connection, folder: Path, period: int | None, on_progress: Callable[[str, int], object] | None
) -> int:
    files = {part: folder / f"{part}.jsonl" for part in PARTS}
    check_free(folder)
    if period is None:
        period = (
            await connection.call(connection.table.GetLastPeriod, table_pb2.GetLastPeriodRequest())
        ).number + 1
    sources: dict[str, tuple[Any, Any]] = {
        "ledger": (connection.wallet.ExportLedger, wallet_pb2.ExportLedgerRequest),
        "jackpots": (connection.jackpot.ExportJournal, jackpot_pb2.ExportJournalRequest),
        "tables": (connection.table.ExportLogs, table_pb2.ExportLogsRequest),
    }
    drafts = {part: path.with_suffix(".partial") for part, path in files.items()}
    asked = ExportPeriod(number=period)
    try:
        for part in PARTS:
            method, request = sources[part]
            with drafts[part].open("wb") as file:
                async for response in connection.once(method, request(period=asked)):
                    file.write(response.chunk.lines)
                    asked.carry_since_ms = response.chunk.carry_since_ms or asked.carry_since_ms
                    if on_progress:
                        on_progress(part, file.tell())
                file.flush()
                os.fsync(file.fileno())
        for part in PARTS:
            drafts[part].replace(files[part])
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    return period


def check_free(folder: Path) -> None:
    if any((folder / f"{part}.jsonl").exists() for part in PARTS):
        raise FileExistsError(f"{folder} holds an export already. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
