"""Who is at each table, for the streams that ask: names, and whose connection has dropped.

Nothing here is on the path of a move. Tables are looked over at intervals, so however often a player comes and goes,
the others get one message for each look at most.
"""

import asyncio
from collections.abc import Iterable, Sequence

from tapete.v1 import table_pb2 as pb
from tapete_log.opening import Opening
from tapete_runtime.jobs import note_progress
from tapete_runtime.limits.slicing import Pacer, slices
from tapete_table.streams.broadcaster import Broadcaster
from tapete_table.streams.names import DisplayNames
from tapete_table.streams.subscriber import Subscriber

LOOK_SECONDS = 1
NAMES_SECONDS = 20
LOOKS_UNTIL_DROPPED = 2
"""So that an app which reconnects at once is not shown as gone."""


class TablePeople:
    def __init__(self, opening: Opening, broadcaster: Broadcaster, *, shows_connections: bool) -> None:
        self.opening = opening
        self.listeners: set[Subscriber] = set()
        self._broadcaster = broadcaster
        self._names = [""] * len(opening.seats)
        self._looks_missed = {
            seat: LOOKS_UNTIL_DROPPED
            for seat, terms in enumerate(opening.seats)
            if terms.player and shows_connections
        }
        self._changed: set[int] = set()

    def rename(self, names: Sequence[str] | None) -> None:
        for seat, name in enumerate(names or ()):
            if name != self._names[seat]:
                self._names[seat] = name
                self._changed.add(seat)

    def add(self, listener: Subscriber) -> bytes:
        """Gives its first message, which has every seat."""
        self._note_returns()
        if not self.listeners:
            self._changed.clear()
        self.listeners.add(listener)
        return self._message(range(len(self._names)))

    def look(self) -> None:
        """Tell the listeners of all that has changed since the last look."""
        self._note_returns()
        for seat, missed in self._looks_missed.items():
            if missed < LOOKS_UNTIL_DROPPED and not self._broadcaster.is_connected(seat):
                self._looks_missed[seat] += 1
                if missed + 1 == LOOKS_UNTIL_DROPPED:
                    self._changed.add(seat)
        self.listeners = {listener for listener in self.listeners if not listener.is_closed}
        if self._changed:
            message, self._changed = self._message(sorted(self._changed)), set()
            for listener in self.listeners:
                self._broadcaster.send(self._broadcaster.committed, listener, message)

    def _note_returns(self) -> None:
        for seat, missed in self._looks_missed.items():
            if missed and self._broadcaster.is_connected(seat):
                self._looks_missed[seat] = 0
                if missed == LOOKS_UNTIL_DROPPED:
                    self._changed.add(seat)

    def _message(self, seats: Iterable[int]) -> bytes:
        response = pb.PlayResponse()
        for seat in seats:
            person = response.people.add(seat=seat, display_name=self._names[seat])
            if seat in self._looks_missed:
                person.connected = self._looks_missed[seat] < LOOKS_UNTIL_DROPPED
        return response.SerializeToString()


class People:
    """Of every table of this replica at which someone has asked."""

    def __init__(self, names: DisplayNames) -> None:
        self.names = names
        self._tables: dict[Broadcaster, TablePeople] = {}

    def introduce(
        self, opening: Opening, broadcaster: Broadcaster, listener: Subscriber, names: Sequence[str] | None
    ) -> bytes:
        """Gives the listener's first message. It hears of changes until it is closed."""
        if broadcaster not in self._tables:
            is_small = (
                bool(opening.rules) and not opening.kind.room
            )  # an abort has no rules, and perhaps no game
            self._tables[broadcaster] = TablePeople(opening, broadcaster, shows_connections=is_small)
        table = self._tables[broadcaster]
        table.rename(names)
        return table.add(listener)

    async def tell_changes(self) -> None:
        pacer = Pacer()
        for broadcaster, table in list(self._tables.items()):
            table.look()
            if not table.listeners:
                del self._tables[broadcaster]
            if pacer.is_due:
                await pacer.rest()

    async def renew_names(self) -> None:
        """So that a name that is changed, or deleted with its account, goes from the tables too."""
        for tables in slices(list(self._tables.values())):
            renewed = await asyncio.gather(
                *(self.names.at(table.opening, in_a_hurry=False) for table in tables)
            )
            if not any(renewed):
                return  # the lobby is away
            note_progress()
            for table, names in zip(tables, renewed, strict=True):
                table.rename(names)
