"""Posting the feed to one webhook: in order, each entry until it is taken, and from one replica at a time."""

import asyncio
import secrets
import ssl
import time
from contextlib import suppress

import httpx
import sqlalchemy as sa
import structlog
from prometheus_client import Counter, Gauge

from tapete.v1.events_pb2 import DomainEvent
from tapete.v1.webhooks_pb2 import WebhookState
from tapete_lobby.operations.schema import webhooks
from tapete_lobby.operations.webhook_messages import signed_message
from tapete_lobby.records import feed
from tapete_runtime.clock import now_ms
from tapete_runtime.config.webhooks import Webhook
from tapete_runtime.db.database import Database
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.db.statements import AnyRow

ANSWER_SECONDS = 15.0
FIRST_RETRY_MS, LONGEST_RETRY_MS = 1000, 5 * 60_000
HELD_MS = 30_000
"""Longer than a turn and its last answer can take. A dead replica's webhook waits this long."""
_TURN_SECONDS, _MOST_A_TURN = 1, 200
"""After a crash, one turn's entries are sent again."""
_LONGEST_ANSWER = 65_536

_POSTS = Counter("tapete_webhook_posts", "Entries of the feed that were posted.", ["webhook", "result"])
_BEHIND = Gauge("tapete_webhook_behind", "Entries of the feed that a webhook has yet to take.", ["webhook"])
_FAILURES = Gauge("tapete_webhook_failures", "How often a webhook's next entry has failed.", ["webhook"])
_log = structlog.get_logger()

_named, _now = webhooks.c.id == sa.bindparam("name"), sa.bindparam("now", type_=sa.BigInteger)
_held = _named & (webhooks.c.holder == sa.bindparam("own"))
_STATE = sa.select(webhooks, (feed.LAST.scalar_subquery() - webhooks.c.position).label("behind")).where(
    _named
)
_HOLD = (
    webhooks.update()
    .where(_named, webhooks.c.held_until <= _now, webhooks.c.retry_at <= _now)
    .values(holder=sa.bindparam("own"), held_until=_now + HELD_MS)
    .returning(*webhooks.c["position", "failures", "version"])
)
_SAVE = (
    webhooks.update()
    .where(_held, webhooks.c.version == sa.bindparam("seen"))
    .values({name: sa.bindparam(f"new_{name}") for name in ("position", "failures", "problem", "retry_at")})
)
_LET_GO = webhooks.update().where(_held).values(held_until=0)
_RESUME = (
    webhooks.update()
    .where(_named)
    .values(
        position=sa.bindparam("after"), failures=0, problem="", retry_at=0, version=webhooks.c.version + 1
    )
)


class WebhookSender:
    def __init__(self, db: Database, name: str, webhook: Webhook) -> None:
        self._db = db
        self._name = name
        self._webhook = webhook
        self._http = httpx.AsyncClient(
            timeout=None, headers={"user-agent": "Tapete"}, verify=ssl.create_default_context()
        )

    async def begin(self) -> None:
        """A new webhook starts at the end of the feed."""
        async with self._db.write() as connection:
            if await connection.row(_STATE, name=self._name) is None:
                row = {
                    "id": self._name,
                    "position": await feed.last_position(connection),
                    "problem": "",
                    "holder": "",
                }
                zeros = dict.fromkeys(("failures", "retry_at", "held_until", "version"), 0)
                await connection.insert(webhooks, [row | zeros])

    async def close(self) -> None:
        await self._http.aclose()

    async def state(self) -> WebhookState:
        row = await self._row()
        shown = {name: getattr(row, name) for name in ("position", "behind", "failures", "problem")}
        return WebhookState(
            name=self._name, host=self._webhook.url.host or "", retry_ms=row.retry_at, **shown
        )

    async def resume(self, after: int | None, who: str, why: str) -> None:
        async with self._db.write() as connection:
            (row,) = await connection.rows(_STATE, name=self._name)
            await feed.check_position(connection, after := row.position if after is None else after)
            await connection.run(_RESUME, name=self._name, after=after)
            await record_change(connection, who, f"resume webhook after {after}", self._name, why)

    async def send_webhook(self) -> None:
        while (row := await self._row()).behind > 0 and max(row.retry_at, row.held_until) <= now_ms():
            held = {"name": self._name, "own": secrets.token_hex(8)}
            async with self._db.write_one() as connection:
                turn = await connection.row(_HOLD, now=now_ms(), **held)
            if turn is None:
                return
            try:
                await self._take_turn(turn, held)
            finally:
                async with self._db.write_one() as connection:
                    await connection.run(_LET_GO, **held)

    async def _take_turn(self, turn: AnyRow, held: dict[str, str]) -> None:
        ends, position, failures, problem = time.monotonic() + _TURN_SECONDS, turn.position, turn.failures, ""
        async with self._db.read() as connection:
            entries = await feed.entries_after(connection, position, _MOST_A_TURN)
        for entry in entries:
            if problem := await self._post(*entry):
                failures += 1
                _log.warning("a webhook failed", webhook=self._name, position=entry[0], problem=problem)
                break
            position, failures = entry[0], 0
            if time.monotonic() >= ends:
                break
        retry_at = failures and now_ms() + min(FIRST_RETRY_MS << min(failures - 1, 20), LONGEST_RETRY_MS)
        new = {
            "new_position": position,
            "new_failures": failures,
            "new_problem": problem,
            "new_retry_at": retry_at,
        }
        async with self._db.write_one() as connection:
            await connection.run(_SAVE, seen=turn.version, **held, **new)

    async def _post(self, position: int, event: DomainEvent) -> str:
        """Gives the problem, if there is one. A redirect is one, since only the settings may name an address."""
        headers, body = signed_message(self._webhook, position, event)
        try:
            async with (
                asyncio.timeout(ANSWER_SECONDS),
                self._http.stream("POST", str(self._webhook.url), headers=headers, content=body) as answer,
            ):
                problem = "" if answer.is_success else f"It answered {answer.status_code}."
                with suppress(httpx.HTTPError):
                    async for _ in answer.aiter_raw():  # so that the connection can be used again
                        if answer.num_bytes_downloaded > _LONGEST_ANSWER:
                            break
        except TimeoutError:
            problem = f"It gave no answer in {ANSWER_SECONDS:g} seconds."
        except httpx.HTTPError as error:
            problem = f"It could not be reached: {error!r:.200}."
        _POSTS.labels(self._name, "failed" if problem else "taken").inc()
        return problem

    async def _row(self) -> AnyRow:
        async with self._db.read() as connection:
            (row,) = await connection.rows(_STATE, name=self._name)
        _BEHIND.labels(self._name).set(row.behind)
        _FAILURES.labels(self._name).set(row.failures)
        return row
