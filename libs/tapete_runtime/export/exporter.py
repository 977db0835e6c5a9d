"""Cutting a service's part of an export period, and streaming it, signed."""

from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from grpc import StatusCode

from tapete.v1.exports_pb2 import ExportChunk, ExportPeriod
from tapete_log.export_format import FIRST_FORMAT, FORMAT, Digest, Header, Part, line_of
from tapete_rpc.errors import TapeteError, invalid, overloaded
from tapete_runtime.auth.tokens import Role
from tapete_runtime.clock import now_ms
from tapete_runtime.db.schema import periods
from tapete_runtime.db.statements import AnyRow, Connection
from tapete_runtime.db.upgrade import is_finished
from tapete_runtime.export.periods import last_whole_period, not_next, period_numbered
from tapete_runtime.export.turns import Turns
from tapete_runtime.limits.rate_limit import past_limit
from tapete_runtime.limits.slicing import Pacer
from tapete_runtime.rpc.access import Caller
from tapete_runtime.service import ServiceRuntime

MOST_AT_ONCE = 2
"""For each caller, so that streams which one leaves open keep no other out."""
_CHUNK_BYTES = 64 * 1024
_DAY_MS = 86_400_000


class PartSource(Protocol):
    part: Part

    async def cut(self, connection: Connection, period: int) -> int | None:
        """Inside a write: fix what belongs to this period, and give its last position.

        With too much to do in one write it does some, gives None, and is called again in another.
        """

    def records(self, header: Header, carry_since: int) -> AsyncIterator[dict[str, Any]]:
        """Everything between header and signature, the same every time. Read it in pages."""

    async def oldest_cause(self, header: Header) -> int | None:
        """The time of the oldest thing, in a later part, that this period's records refer to."""


class Exporter:
    def __init__(
        self,
        runtime: ServiceRuntime,
        source: PartSource,
        before_cut: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        """`before_cut` is run once it is the part's turn, ahead of each write of the cut."""
        self._before_cut = before_cut
        self._runtime = runtime
        self._db = runtime.db
        self._source = source
        self._turns = Turns(runtime)
        self._streams: Counter[tuple[Role | None, str]] = Counter()

    async def chunks(self, asked: ExportPeriod, caller: Caller) -> AsyncGenerator[ExportChunk, None]:
        if asked.number < 1 or asked.carry_since_ms < 0:
            raise invalid("period", "Periods count from 1, and carry_since_ms from 0.")
        with self._counted(caller):
            header, period = await self._find_or_cut(asked, caller)
            digest, lines, pacer = Digest(), bytearray(line_of(header.model_dump())), Pacer()
            digest.add(header.model_dump())
            async for record in self._source.records(header, period.carry_since):
                digest.add(record)
                lines += line_of(record)
                if len(lines) >= _CHUNK_BYTES:
                    yield ExportChunk(lines=bytes(lines))
                    lines.clear()
                if pacer.is_due:
                    await pacer.rest()
            passed_on = await self._mark_whole(header, period, digest.hex())
        keys = self._runtime.tokens.keys
        signature = digest.signed(keys.signer(self._db.service), keys.public.signing(header.part))
        lines += line_of(signature.model_dump())
        yield ExportChunk(lines=bytes(lines), carry_since_ms=passed_on)

    async def digest_of(self, number: int) -> str:
        """Of a period that has been cut, whether or not anyone has taken it to its end."""
        async with self._db.read() as connection:
            before = await period_numbered(connection, number - 1)
            period = await period_numbered(connection, number)
        assert period, "It has been cut."
        if period.digest:
            return str(period.digest)
        digest, header, pacer = Digest(), self._header(period, before), Pacer()
        digest.add(header.model_dump())
        async for record in self._source.records(header, period.carry_since):
            digest.add(record)
            if pacer.is_due:
                await pacer.rest()
        return digest.hex()

    @contextmanager
    def _counted(self, caller: Caller) -> Iterator[None]:
        who = caller.role, caller.id
        if self._streams[who] >= MOST_AT_ONCE:
            raise overloaded("exports of yours")
        self._streams[who] += 1
        try:
            yield
        finally:
            self._streams -= Counter([who])

    async def _find_or_cut(self, asked: ExportPeriod, caller: Caller) -> tuple[Header, AnyRow]:
        async with self._db.read() as connection:
            before = await period_numbered(connection, asked.number - 1)
            period = await period_numbered(connection, asked.number)
        if asked.number > 1 and not (before and before.digest):
            raise not_next(asked.number, await last_whole_period(self._db))
        if period is None:
            if caller.role is Role.AUDITOR:
                await self._check_allowance(asked.number)
            period = await self._cut(asked.number, await self._turns.carry_since(self._source.part, asked))
        return self._header(period, before), period

    def _header(self, period: AnyRow, before: AnyRow | None) -> Header:
        return Header(
            format=period.format,
            part=self._source.part,
            period=period.number,
            opened_at=before.cut_at if before else 0,
            cut_at=period.cut_at,
            opened_position=before.position if before else 0,
            cut_position=period.position,
            previous=before.digest if before else "",
        )

    async def _check_allowance(self, number: int) -> None:
        """Each cut is stored for good."""
        most = self._runtime.settings.limits.periods_per_day
        async with self._db.read() as connection:
            earliest = await period_numbered(connection, number - most)
        if earliest and (wait_ms := earliest.cut_at + _DAY_MS - now_ms()) > 0:
            raise past_limit("periods_per_day", most, wait_ms / 1000)

    async def _cut(self, number: int, carry_since: int) -> AnyRow:
        pacer = Pacer()
        while True:
            if self._before_cut:
                await self._before_cut()
            async with self._db.write() as connection:
                if period := await period_numbered(connection, number):
                    return period
                if (position := await self._source.cut(connection, number)) is not None:
                    cut = {"cut_at": now_ms(), "position": position, "carry_since": carry_since or now_ms()}
                    cut["format"] = FORMAT if await is_finished(connection) else FIRST_FORMAT
                    await connection.insert(periods, [{"number": number, "digest": "", **cut}])
            await pacer.rest()

    async def _mark_whole(self, header: Header, period: AnyRow, digest: str) -> int:
        """Gives the time from which the next part must carry records in."""
        if period.digest not in ("", digest):
            sentence = (
                f"The stored {header.part} of period {header.period}"
                " have changed since they were first exported."
            )
            raise TapeteError(StatusCode.DATA_LOSS, "PERIOD_CHANGED", sentence)
        if period.passed_on:
            return int(period.passed_on)
        passed_on: int = min(
            period.carry_since, await self._source.oldest_cause(header) or period.carry_since
        )
        async with self._db.write() as connection:
            await connection.run(
                periods.update()
                .where(periods.c.number == header.period)
                .values(digest=digest, passed_on=passed_on)
            )
        return passed_on
