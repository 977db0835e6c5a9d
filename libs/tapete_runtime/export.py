"""Cutting a service's part of an export period, and streaming it, signed."""

from collections.abc import AsyncIterator
from typing import Any, Protocol

import sqlalchemy as sa
from grpc import StatusCode

from tapete.v1.exports_pb2 import ExportChunk, ExportPeriod
from tapete_log.export_format import FIRST_FORMAT, FORMAT, Digest, Header, Part, line_of
from tapete_rpc.errors import TapeteError, invalid
from tapete_runtime.auth.keys import Keys
from tapete_runtime.clock import now_ms
from tapete_runtime.db.database import Database
from tapete_runtime.db.schema import periods
from tapete_runtime.db.statements import AnyRow, Connection
from tapete_runtime.db.upgrade import is_finished

_CHUNK_BYTES = 64 * 1024
_PERIOD = sa.select(periods).where(periods.c.number == sa.bindparam("wanted"))
_LAST_WHOLE = sa.select(sa.func.max(periods.c.number)).where(periods.c.digest != "")


class PartSource(Protocol):
    part: Part

    async def cut(self, connection: Connection, period: int) -> int:
        """Inside a write: fix what belongs to this period, and give its last position."""

    def records(self, header: Header, carry_since: int) -> AsyncIterator[dict[str, Any]]:
        """Everything between header and signature, the same every time. Read it in pages."""

    async def oldest_cause(self, header: Header) -> int | None:
        """The time of the oldest thing, in a later part, that this period's records refer to."""


async def last_whole_period(db: Database) -> int:
    async with db.read() as connection:
        return await connection.value(_LAST_WHOLE) or 0


async def export_part(
    db: Database, keys: Keys, source: PartSource, asked: ExportPeriod
) -> AsyncIterator[ExportChunk]:
    header, period = await _cut(db, source, asked)
    digest, lines = Digest(), bytearray(line_of(header.model_dump()))
    digest.add(header.model_dump())
    async for record in source.records(header, period.carry_since):
        digest.add(record)
        lines += line_of(record)
        if len(lines) >= _CHUNK_BYTES:
            yield ExportChunk(lines=bytes(lines))
            lines.clear()
    if period.digest not in ("", digest.hex()):
        sentence = (
            f"The stored {source.part} of period {header.period} have changed since they were first exported."
        )
        raise TapeteError(StatusCode.DATA_LOSS, "PERIOD_CHANGED", sentence)
    async with db.write() as connection:
        await connection.run(
            periods.update().where(periods.c.number == header.period).values(digest=digest.hex())
        )
    lines += line_of(digest.signed(keys.signer, keys.public).model_dump())
    oldest = await source.oldest_cause(header)
    yield ExportChunk(
        lines=bytes(lines), carry_since_ms=min(period.carry_since, oldest or period.carry_since)
    )


async def _cut(db: Database, source: PartSource, asked: ExportPeriod) -> tuple[Header, AnyRow]:
    if asked.number < 1 or asked.carry_since_ms < 0:
        raise invalid("period", "Periods count from 1, and carry_since_ms from 0.")
    async with db.write() as connection:
        before = await connection.row(_PERIOD, wanted=asked.number - 1)
        if asked.number > 1 and not (before and before.digest):
            following = (await connection.value(_LAST_WHOLE) or 0) + 1
            sentence = f"Period {asked.number} cannot be taken yet: the next is {following}."
            raise TapeteError(StatusCode.FAILED_PRECONDITION, "PERIOD_NOT_NEXT", sentence)
        while (period := await connection.row(_PERIOD, wanted=asked.number)) is None:
            position = await source.cut(connection, asked.number)
            cut = {"cut_at": now_ms(), "position": position, "carry_since": asked.carry_since_ms or now_ms()}
            cut["format"] = FORMAT if await is_finished(connection) else FIRST_FORMAT
            await connection.insert(periods, [{"number": asked.number, "digest": "", **cut}])
    header = Header(
        format=period.format,
        part=source.part,
        period=asked.number,
        opened_at=before.cut_at if before else 0,
        cut_at=period.cut_at,
        opened_position=before.position if before else 0,
        cut_position=period.position,
        previous=before.digest if before else "",
    )
    return header, period
