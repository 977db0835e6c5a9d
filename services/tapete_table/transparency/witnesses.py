"""Asking a witness to cosign each checkpoint, as c2sp.org/tlog-witness has it. Nothing else waits for one."""

import asyncio
import ssl
from collections.abc import Sequence
from http import HTTPStatus

import httpx
import sqlalchemy as sa
import structlog

from tapete_log.transparency.merkle import consistency_spans
from tapete_log.transparency.proofs import WitnessRequest
from tapete_runtime.clock import now_ms
from tapete_runtime.config.public_log import ListedWitness
from tapete_runtime.db.statements import AnyRow
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.service import ServiceRuntime
from tapete_table import metrics
from tapete_table.storage.schema import cosignatures
from tapete_table.transparency.publisher import Publisher, cosigned
from tapete_table.transparency.sequencer import Sequencer
from tapete_table.transparency.store import Tree, hashes_of, last_tree

KEPT_COSIGNATURES = 16
"""Of each witness. On a busy log a slow one is always behind a quick one, so their latest never meet."""
_ASKING_SECONDS = 5
_RETRY_MS = 2000
_LARGEST_ANSWER = 100_000
_HEADERS = {"user-agent": "Tapete", "accept-encoding": "identity", "connection": "close"}

_FORGET = cosignatures.delete().where(
    cosignatures.c.tree == sa.bindparam("number"),
    cosignatures.c.witness == sa.bindparam("key"),
    cosignatures.c.size <= sa.bindparam("last"),
)

_log = structlog.get_logger()


class _NotCosigned(Exception):
    def __init__(self, sentence: str, *, is_fork: bool = False) -> None:
        super().__init__(sentence)
        self.is_fork = is_fork


class WitnessClient:
    def __init__(
        self, runtime: ServiceRuntime, listed: str, sequencer: Sequencer, publisher: Publisher
    ) -> None:
        self.alarm = Alarm(interval=1)
        self._db, self._sequencer, self._publisher = runtime.db, sequencer, publisher
        prefix, self._key = ListedWitness.parse(listed)
        self._url = f"{prefix}/add-checkpoint"
        self._http = httpx.AsyncClient(timeout=None, headers=_HEADERS, verify=ssl.create_default_context())
        self._problem = ""
        sequencer.listeners.append(self.alarm)

    async def ask_witness(self) -> None:
        """Whatever a witness does, this job does not fail, since that would make the service unhealthy."""
        # First, since the audit takes a match that is logged long after a cosignature as backdated.
        await self._sequencer.log_matches()
        problem, is_fork = "", False
        try:
            said = await self._ask(None)
            if said is not None and await self._ask(said) is not None:
                self.alarm.ring()  # another replica is asking too
        except (_NotCosigned, TimeoutError, ValueError, httpx.HTTPError, httpx.InvalidURL) as error:
            problem, is_fork = str(error) or repr(error), isinstance(error, _NotCosigned) and error.is_fork
            self.alarm.set(now_ms() + _RETRY_MS)
        if problem and problem != self._problem:
            report = _log.error if is_fork else _log.warning
            report("a witness has not cosigned", witness=self._key.name, problem=problem[:300])
        self._problem = problem
        metrics.WITNESS_FAILING.labels(self._key.name).set(bool(problem))
        metrics.WITNESS_DISAGREES.labels(self._key.name).set(is_fork)

    async def _ask(self, said: int | None) -> int | None:
        """Gives the size that the witness says it has, if that is not the one which it was asked from."""
        prepared = await self._request(said)
        if prepared is None:
            return None
        tree, request = prepared
        status, text = await self._post(str(request))
        if status == HTTPStatus.CONFLICT and 0 <= int(text) != request.old_size:
            return int(text)
        if status in (HTTPStatus.CONFLICT, HTTPStatus.UNPROCESSABLE_ENTITY):
            raise _NotCosigned("It has seen a checkpoint that this log does not extend.", is_fork=True)
        if status != HTTPStatus.OK:
            raise _NotCosigned(f"It answered {status}: {text.strip()}")
        if not (
            found := request.checkpoint._replace(signatures="").with_lines(text).cosignature_by(self._key)
        ):
            raise _NotCosigned("Its answer is not signed by the key in public_log.witnesses.")
        await self._save(tree, found[1])
        return None

    async def _request(self, said: int | None) -> tuple[Tree, WitnessRequest] | None:
        async with self._db.read() as connection:
            tree = await last_tree(connection)
            if not (tree and tree.is_public):
                return None
            saved = max(self._sizes_in(await cosigned(connection, tree)), default=0)
            if (said or 0) > tree.size:
                raise _NotCosigned("It has seen more leaves than this log has.", is_fork=True)
            if saved >= tree.size:
                return None
            old = saved if said is None else said
            hashes = await hashes_of(connection, tree, consistency_spans(old, tree.size))
            checkpoint = await self._publisher.checkpoint(connection, tree, tree.size)
        return tree, WitnessRequest(old, hashes, checkpoint)

    async def _save(self, tree: Tree, line: str) -> None:
        row = {"tree": tree.number, "witness": str(self._key), "size": tree.size, "line": line}
        async with self._db.write() as connection:
            if tree.size not in (sizes := self._sizes_in(await cosigned(connection, tree))):
                await connection.insert(cosignatures, [row])
            if len(sizes) >= KEPT_COSIGNATURES:
                last = sorted(sizes)[-KEPT_COSIGNATURES]
                await connection.run(_FORGET, number=tree.number, key=str(self._key), last=last)

    def _sizes_in(self, rows: Sequence[AnyRow]) -> list[int]:
        return [row.size for row in rows if row.witness == str(self._key)]

    async def _post(self, body: str) -> tuple[int, str]:
        """The answer is read raw, so that no packed one can grow past the limit."""
        answer = b""
        async with (
            asyncio.timeout(_ASKING_SECONDS),
            self._http.stream("POST", self._url, content=body) as response,
        ):
            async for piece in response.aiter_raw():
                if len(answer := answer + piece) > _LARGEST_ANSWER:
                    raise _NotCosigned(f"Its answer is longer than {_LARGEST_ANSWER:,} bytes.")
        return response.status_code, answer.decode(errors="replace")
