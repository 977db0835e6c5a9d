"""A long run at a steady rate."""

import time
from collections.abc import AsyncIterator

from benchmarks.speed.moves import Load, window
from benchmarks.speed.rig import Rig, Row, namespace_of, rss_mib
from tapete_runtime.config.settings import SERVICES

PLAYERS = 200
MATCHES_A_SECOND = 5
_SAMPLES = 30


async def measure(rig: Rig, minutes: float) -> AsyncIterator[Row]:
    url, load = rig.new_database(), Load(PLAYERS / 4 / MATCHES_A_SECOND)
    async with rig.tapete(url) as system, load.of(await system.guests(PLAYERS)):
        began = time.monotonic()
        for _ in range(_SAMPLES):
            row = await window(rig, system, load, minutes * 60 / _SAMPLES)
            minute = round((time.monotonic() - began) / 60, 1)
            yield {"minute": minute, **stored(rig, url), "rss_mib": rss_mib(system), **row}


def stored(rig: Rig, url: str) -> Row:
    schema = namespace_of(url)
    counts = {
        "matches": f"SELECT count(*) FROM {schema}_table.matches",
        "transfers": f"SELECT max(position) FROM {schema}_wallet.transfers",
        "open_holds": f"SELECT count(*) FROM {schema}_wallet.holds WHERE settled = {2**62}",
        "outbox": "SELECT "
        + " + ".join(f"(SELECT count(*) FROM {schema}_{name}.outbox)" for name in SERVICES),
        "database_mib": "SELECT pg_database_size(current_database()) >> 20",
        "wal_mib": "SELECT (pg_current_wal_lsn() - '0/0')::bigint >> 20",
    }
    (row,) = rig.sql("SELECT " + ", ".join(f"({query})" for query in counts.values()), url)
    return dict(zip(counts, row, strict=True))
