"""Limits on how often something may be done, which all replicas count together."""

from dataclasses import dataclass

from tapete_lobby import tables
from tapete_lobby.tracked import Tracked
from tapete_runtime.clock import now_ms
from tapete_runtime.rates import past_limit
from tapete_runtime.statements import Connection


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    window_ms: int
    """It opens with the first use."""


@dataclass
class _Allowance:
    id: str
    used: int = 0
    due_at: int = 0


class Allowances:
    """For one transaction."""

    def __init__(self, connection: Connection) -> None:
        self._rows = Tracked(connection, tables.allowances, _Allowance)

    async def check(self, limit: Limit, who: str) -> None:
        allowance = await self._rows.get(f"{limit.name}:{who}")
        if allowance and allowance.used >= limit.most and (wait := allowance.due_at - now_ms()) > 0:
            raise past_limit(limit.name, limit.most, wait / 1000)

    def use(self, limit: Limit, who: str) -> None:
        """After `check`."""
        allowance = self._rows.add(_Allowance(f"{limit.name}:{who}"))
        if allowance.due_at <= now_ms():
            allowance.used, allowance.due_at = 0, now_ms() + limit.window_ms
        allowance.used += 1

    async def save(self) -> None:
        await self._rows.save()
