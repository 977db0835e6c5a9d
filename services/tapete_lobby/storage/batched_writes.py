"""Many callers' writes in one transaction, such that a busy scope holds up only those who need it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.batching import Batcher
from tapete_runtime.db.locks import ScopesBusy

In = TypeVar("In")
Out = TypeVar("Out")

_PATIENCE_S = 0.1
_LARGEST = 250
"""PostgreSQL has room for a few thousand locks in all."""


class BatchedWrites(Generic[In, Out]):
    """A batch takes the scopes of all its items. If it cannot have them soon, it is split by scope.

    `work` gives a result or an exception for each item. It may be run again, as in `LobbyStore.transact`.
    """

    def __init__(
        self,
        what: str,
        store: LobbyStore,
        work: Callable[[UnitOfWork, list[In]], Awaitable[Sequence[Out | Exception]]],
    ) -> None:
        self._what = what
        self._store = store
        self._work = work
        self._together = Batcher(what, partial(self._write, _PATIENCE_S), largest=_LARGEST)
        self._apart: WeakValueDictionary[tuple[str, ...], Batcher[tuple[In, tuple[str, ...]], Out]] = (
            WeakValueDictionary()
        )

    async def submit(self, item: In, *scopes: str) -> Out:
        if scopes not in self._apart:
            with suppress(ScopesBusy):
                return await self._together.submit((item, scopes))
        apart = self._apart.setdefault(scopes, Batcher(self._what, partial(self._write, None)))
        return await apart.submit((item, scopes))

    async def submit_each(self, items: Iterable[tuple[In, str]]) -> list[Out]:
        """Each with its scope."""
        return await asyncio.gather(*(self.submit(item, scope) for item, scope in items))

    async def _write(
        self, patience: float | None, batch: list[tuple[In, tuple[str, ...]]]
    ) -> Sequence[Out | Exception]:
        items, scopes = [item for item, _ in batch], {scope for _, own in batch for scope in own}
        return await self._store.transact(scopes, lambda uow: self._work(uow, items), patience)
