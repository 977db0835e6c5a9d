"""Limits on how often something may be done, which all replicas count together."""

from dataclasses import dataclass

from tapete_lobby.storage import schema
from tapete_lobby.storage.repository import Repository
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import Connection
from tapete_runtime.limits.rate_limit import past_limit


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
    """The counts of use that one transaction has loaded. `save` writes them back."""

    def __init__(self, connection: Connection) -> None:
        self._rows = Repository(connection, schema.allowances, _Allowance)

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

    async def spend(self, limit: Limit, who: str) -> None:
        """Check, use and save. The write must hold a scope that guards this count."""
        await self.check(limit, who)
        self.use(limit, who)
        await self.save()

    async def save(self) -> None:
        await self._rows.save()
