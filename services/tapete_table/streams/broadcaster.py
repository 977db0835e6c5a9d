"""Everyone who follows a table, and the messages that wait for its entries to be committed."""

from collections import deque
from collections.abc import Collection

from grpc import StatusCode

from tapete_rpc.errors import TapeteError
from tapete_table.streams.subscriber import HEARTBEAT, Subscriber


class Broadcaster:
    """Sends a table's messages to its subscribers, each once the entries before it are committed.

    A match runs ahead of the database. Everything said of it passes through `send`, so no client ever does.
    """

    def __init__(self, committed: int) -> None:
        self.committed = committed
        self.seats: dict[int, Subscriber] = {}
        self.spectators: set[Subscriber] = set()
        self._held: deque[tuple[int, Subscriber, bytes | None]] = deque()

    def add(self, subscriber: Subscriber) -> None:
        if subscriber.seat is None:
            self.spectators.add(subscriber)
            return
        if holder := self.seats.get(subscriber.seat):
            replaced = TapeteError(StatusCode.ABORTED, "REPLACED", "A newer connection has taken this seat.")
            if subscriber.was_given_up_for(holder):
                raise replaced
            holder.close(replaced)
        self.seats[subscriber.seat] = subscriber

    def remove(self, subscriber: Subscriber) -> None:
        subscriber.close()
        self.spectators.discard(subscriber)
        if subscriber.seat is not None and self.seats.get(subscriber.seat) is subscriber:
            del self.seats[subscriber.seat]

    def among(self, seats: Collection[int] | None = None) -> list[Subscriber]:
        """None is everyone, spectators too."""
        if seats is None:
            return [*self.seats.values(), *self.spectators]
        return [self.seats[seat] for seat in seats if seat in self.seats]

    def is_connected(self, seat: int) -> bool:
        return seat in self.seats and not self.seats[seat].is_closed

    def send(self, seq: int, subscriber: Subscriber, message: bytes | None) -> None:
        """Once the entry `seq` is committed. None ends the stream."""
        self._held.append((seq, subscriber, message))
        if seq <= self.committed:
            self.release(self.committed)

    def release(self, committed: int) -> None:
        self.committed, held = committed, self._held
        while held and held[0][0] <= committed:
            _, subscriber, message = held.popleft()
            if message is None:
                subscriber.close()
            else:
                subscriber.push(message)

    def send_heartbeats(self) -> None:
        """Gives a heartbeat to each stream that has been idle since the last call.

        One that was cut off gives up its place, since its handler may wait for ever on a client that does not read.
        """
        for subscriber in self.among():
            if subscriber.is_closed:
                self.remove(subscriber)
            elif subscriber.is_idle:
                subscriber.push(HEARTBEAT)
            else:
                subscriber.is_idle = True

    def close_all(self, error: TapeteError) -> None:
        """What was held back is never said."""
        for subscriber in {*self.among(), *(subscriber for _, subscriber, _ in self._held)}:
            subscriber.close(error.with_traceback(None))
        self._held.clear()
