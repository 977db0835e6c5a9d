"""Everyone who follows a table, and the messages that wait for its entries to be committed."""

from collections import deque
from collections.abc import Collection

from grpc import StatusCode

from tapete_rpc.errors import TapeteError
from tapete_table.watcher import HEARTBEAT, Watcher


class Audience:
    """A match runs ahead of the database. All that is said of it passes through `send`, and so never does."""

    def __init__(self, committed: int) -> None:
        self.committed = committed
        self.seats: dict[int, Watcher] = {}
        self.spectators: set[Watcher] = set()
        self._held: deque[tuple[int, Watcher, bytes | None]] = deque()

    def add(self, watcher: Watcher) -> None:
        if watcher.seat is None:
            self.spectators.add(watcher)
            return
        if holder := self.seats.get(watcher.seat):
            replaced = TapeteError(StatusCode.ABORTED, "REPLACED", "A newer connection has taken this seat.")
            if watcher.was_given_up_for(holder):
                raise replaced
            holder.close(replaced)
        self.seats[watcher.seat] = watcher

    def remove(self, watcher: Watcher) -> None:
        watcher.close()
        self.spectators.discard(watcher)
        if watcher.seat is not None and self.seats.get(watcher.seat) is watcher:
            del self.seats[watcher.seat]

    def among(self, seats: Collection[int] | None = None) -> list[Watcher]:
        """None is everyone, spectators too."""
        if seats is None:
            return [*self.seats.values(), *self.spectators]
        return [self.seats[seat] for seat in seats if seat in self.seats]

    def is_connected(self, seat: int) -> bool:
        return seat in self.seats and not self.seats[seat].is_closed

    def send(self, seq: int, watcher: Watcher, message: bytes | None) -> None:
        """Once the entry `seq` is committed. None ends the stream."""
        self._held.append((seq, watcher, message))
        if seq <= self.committed:
            self.release(self.committed)

    def release(self, committed: int) -> None:
        self.committed, held = committed, self._held
        while held and held[0][0] <= committed:
            _, watcher, message = held.popleft()
            if message is None:
                watcher.close()
            else:
                watcher.push(message)

    def beat(self) -> None:
        """Gives a heartbeat to each stream that has been idle since the last call."""
        for watcher in self.among():
            if watcher.is_idle:
                watcher.push(HEARTBEAT)
            else:
                watcher.is_idle = True

    def dismiss(self, error: TapeteError) -> None:
        """What was held back is never said."""
        for watcher in {*self.among(), *(watcher for _, watcher, _ in self._held)}:
            watcher.close(error.with_traceback(None))
        self._held.clear()
