"""Keeping the checkpoints that the table replicas serve, and holding the exports to them and to the witness's."""

import asyncio
import itertools
from collections import Counter
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from chaos.deployment.cluster import Cluster, Replica
from chaos.waiting import comes_true, rest
from tapete_audit import Report

_LAG = """
SELECT size - (SELECT coalesce(max(size), 0) FROM tapete_table.cosignatures WHERE tree = number) FROM tapete_table.trees
"""
_FORKS = ("forked_log", "bad_checkpoint", "no_checkpoint")
_MISSING_LEAVES = ("not_logged", "lost_leaves", "rewritten_records", "backdated")


class PublicLogWatch:
    def __init__(self, system: Cluster, folder: Path) -> None:
        self._system = system
        self._file = folder / "served-checkpoints.txt"
        self._served: dict[bytes, None] = {}

    async def collect_until(self, stopping: asyncio.Event) -> None:
        for replica in itertools.cycle(self._system.of("table")):
            with suppress(OSError, HTTPException):
                self._served[await asyncio.to_thread(_checkpoint_at, replica)] = None
            await rest(1, stopping)
            if stopping.is_set():
                return

    async def evidence(self, patience: float) -> list[Path]:
        """For the audit, once the witness has caught up."""

        async def is_witnessed() -> bool:
            return await self._system.query(_LAG) == [(0,)]

        await comes_true(is_witnessed, patience)
        self._file.write_bytes(b"\n".join(self._served))
        return [self._system.witness.folder, *([self._file] if any(self._served) else [])]

    async def figures(self, report: Report) -> dict[str, int]:
        codes, witness = Counter(finding.code for finding in report.findings), self._system.witness
        ((leaves,),) = await self._system.query("SELECT count(*) FROM tapete_table.leaves")
        return {
            "leaves": leaves,
            "unwitnessed_leaves": leaves - sum(row.leaves for row in report.witnessed),
            "checkpoints_served": len(list(filter(None, self._served))),
            "witness_kills": witness.kills,
            "forks": sum(codes[code] for code in _FORKS) + len(list(witness.folder.glob("forks/*"))),
            "missing_leaves": sum(codes[code] for code in _MISSING_LEAVES),
        }


def _checkpoint_at(replica: Replica) -> bytes:
    connection = HTTPConnection(replica.process.host.ip, replica.web_port, timeout=2)
    try:
        connection.request("GET", "/log/checkpoint")
        response = connection.getresponse()
        return response.read() if response.status == 200 else b""
    finally:
        connection.close()
