"""TableService.Replay. Any replica serves it, straight from the store."""

import asyncio
from collections.abc import AsyncGenerator
from weakref import WeakValueDictionary

import structlog

from tapete.v1 import table_pb2 as pb
from tapete_log.faults import LogFault
from tapete_log.opening import Opening
from tapete_log.replay import logged_opening
from tapete_log.signing import Seal
from tapete_rpc.errors import invalid
from tapete_runtime.db.upgrade import Upgrade
from tapete_runtime.limits.slicing import slices
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.fields import checked_id
from tapete_table import errors, metrics
from tapete_table.match.finished import permitted_head
from tapete_table.storage.log_store import LogStore, StoredLog
from tapete_table.streams.names import DisplayNames
from tapete_table.streams.replay import retold

MOST_AT_ONCE = 2
"""Of one caller's, as each holds a whole log in memory. Two lets an app show two seats side by side."""

_log = structlog.get_logger()


class Replays:
    def __init__(self, store: LogStore, names: DisplayNames, upgrade: Upgrade) -> None:
        self._store = store
        self._names = names
        self._upgrade = upgrade
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def stream(self, request: pb.ReplayRequest, caller: Caller) -> AsyncGenerator[bytes, None]:
        async with self._turns.setdefault(caller.id, asyncio.Semaphore(MOST_AT_ONCE)):
            stored = await permitted_head(self._store, checked_id("table_id", request.table_id), caller)
            opening, seal = _opening_and_seal(stored)
            seat = _seat_asked(request, opening, caller)
            if not 0 <= request.after_seq <= seal.seq:
                raise errors.seq_ahead(seal.seq)
            metrics.REPLAYS.inc()
            names = await self._names.at(opening) or [""] * len(opening.seats)
            people = [pb.Person(seat=number, display_name=name) for number, name in enumerate(names)]
            first = pb.ReplayResponse(people=people).SerializeToString()
            while await self._store.read_on(stored):
                await caller.give_way()
            try:
                for messages in slices(
                    retold(request, seat, stored.entries, seal, self._upgrade.finished_at)
                ):
                    for message in filter(None, messages):
                        yield first + message
                        first = b""
                    await caller.give_way()
            except LogFault as fault:
                _log.error("a finished match does not replay", table_id=stored.table, problem=str(fault))
                raise errors.set_aside() from None


def _opening_and_seal(stored: StoredLog) -> tuple[Opening, Seal]:
    if not stored.seal:
        raise errors.still_in_play()
    try:
        return logged_opening(stored.entries[0]), Seal.model_validate_json(stored.seal)
    except (IndexError, ValueError):
        raise errors.set_aside() from None


def _seat_asked(request: pb.ReplayRequest, opening: Opening, caller: Caller) -> int | None:
    """Any seat may be asked for, as the log that its players can fetch gives away every hand."""
    if not request.HasField("seat"):
        return next((seat for seat, terms in enumerate(opening.seats) if terms.player == caller.id), None)
    if not 0 <= request.seat < len(opening.seats):
        raise invalid("seat", f"The seats of this table are 0 to {len(opening.seats) - 1}.")
    return request.seat
