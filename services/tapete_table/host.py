"""One match in memory: it appends entries, tells its audience, and runs its clock."""

import asyncio
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import structlog

from tapete_log import entries as kinds
from tapete_log.entries import Entry
from tapete_log.replay import replay
from tapete_log.signing import Seal, seal
from tapete_log.table_log import TableLog
from tapete_rules import Event, IllegalMove
from tapete_runtime.clock import now_ms
from tapete_runtime.keys import Keys
from tapete_runtime.settings import Clocks
from tapete_table import house, updates
from tapete_table.audience import Audience
from tapete_table.errors import set_aside
from tapete_table.house import Act, HouseBots
from tapete_table.news import News
from tapete_table.tenure import Tenure, table_moving
from tapete_table.watcher import Watcher
from tapete_table.writer import Writer

_log = structlog.get_logger()
_NOTICEABLE_MS = 1000
_EXCUSED_MS = 15_000
"""A hung replica keeps its sockets open, and a client needs this long to find that out and leave it."""


@dataclass(frozen=True)
class Venue:
    """What all the matches of a replica share."""

    writer: Writer
    keys: Keys
    clocks: Clocks
    may_time_out: Callable[[], bool]
    """False while the database or this process has stalled. Every turn is given afresh when that ends."""
    on_over: Callable[["Host"], None]


@dataclass
class Past:
    """What a table remembers beside its log."""

    events: list[tuple[Event, ...]]
    """Of each entry, for those who resume."""
    actions: dict[tuple[int, str], int]
    """The seq of each action that had an id, by its seat and that id."""
    seal: Seal | None = None
    fault: str = ""
    """Why it is set aside. It can then only be voided."""


class Host:
    def __init__(self, venue: Venue, tenure: Tenure, log: TableLog, past: Past | None = None) -> None:
        """Without `past` the log is new, and its first entry is written now."""
        self.tenure = tenure
        self.log = log
        self.past = past or Past([], {})
        self.audience = Audience(log.last.seq if past else 0)
        self.seat_of = {terms.player: seat for seat, terms in enumerate(log.opening.seats) if terms.player}
        self._venue = venue
        self._news = News(log)
        self._bots = HouseBots(log) if not self.past.fault else None
        self._deadline = log.deadline
        self._timed_turn = 0
        self._excused_until: dict[int, int] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._bot_timer: asyncio.TimerHandle | None = None
        if past is None:
            self._publish(log.last, "", None)

    @property
    def _is_running(self) -> bool:
        return self.tenure.is_serving and not (self.past.seal or self.past.fault)

    def attach(self, watcher: Watcher, after_seq: int | None) -> None:
        if not self.tenure.is_serving:
            raise table_moving()
        log, seat = self.log, watcher.seat
        if seat is not None and seat in log.away and self._is_running:
            self.append(Act(kinds.BACK, seat))
        if seat is not None and self._excused_until.pop(seat, 0) > now_ms() and seat in self._waited_for():
            self.give_grace()
        self.audience.add(watcher)
        start = len(log.entries) if after_seq is None else after_seq
        for entry, events in zip(log.entries[start:], self.past.events[start:], strict=True):
            told = updates.told_seats(log, entry, events)
            if told is None or seat in told:
                watcher.room += 1
                self.say(watcher, updates.missed(entry, events, seat))
        self.describe(watcher)
        if self.past.seal:
            self.say(watcher, None)

    def describe(self, watcher: Watcher) -> None:
        self.say(watcher, updates.whole_table(self.log, watcher.seat, self._deadline, self.past.seal))

    def say(self, watcher: Watcher, message: bytes | None) -> None:
        """Once all that the table has done so far is committed."""
        self.audience.send(self.log.last.seq, watcher, message)

    async def committed(self) -> None:
        """Raises a passing error if that is not known to have happened."""
        if self.tenure.is_over:
            raise table_moving()
        waiting = Watcher(None)
        self.say(waiting, b"")
        await anext(waiting)

    def append(self, act: Act, action_id: str = "", answer_to: Watcher | None = None) -> None:
        """An entry, and those that follow from it. Raises IllegalMove and changes nothing if it is refused."""
        if not self.tenure.is_serving:
            raise table_moving()
        self._publish(self._logged(act), action_id, answer_to)
        if not self.past.fault:
            for following in house.consequences(self.log):
                self._publish(self._logged(following), "", None)

    def on_commit(self, seq: int) -> None:
        self.audience.release(seq)
        if self.past.seal and seq == self.past.seal.seq:
            self._stop_timers()
            self._venue.on_over(self)
        elif self._is_running:
            if self._timed_turn < self.log.turn_seq <= seq:
                self._start_turn(self.log.turn_ms)
            self._prompt_the_house()

    def give_grace(self) -> None:
        """Start the turn afresh, after an outage that was none of the players' doing."""
        if self._is_running:
            self._start_turn(max(self.log.turn_ms, round(self._venue.clocks.grace * 1000)))
            self._prompt_the_house()

    def excuse(self, hung: Collection[str] = ()) -> None:
        """For a while, or until it attaches again, no turn runs out for a seat that may be stuck on a hung replica.

        That is one connected through a replica named in `hung`, or one that is not connected at all.
        """
        for seat in self.seat_of.values():
            if not self.audience.is_connected(seat) or self.audience.seats[seat].forwarder in hung:
                self._excused_until[seat] = now_ms() + _EXCUSED_MS

    def close(self) -> None:
        self._stop_timers()
        self.audience.dismiss(table_moving())

    def _logged(self, act: Act) -> Entry:
        try:
            return self.log.append(now_ms(), *act)
        except IllegalMove:
            raise
        except Exception:
            # A fault in the rules may have left half a move made. The entries are whole, so start again from them.
            if not self.past.fault:
                self.log = replay(self.log.table, self.log.entries, self.log.secret)
            raise

    def _publish(self, entry: Entry, action_id: str, answer_to: Watcher | None) -> None:
        log, past = self.log, self.past
        past.events.append(log.events)
        if action_id:
            past.actions[entry.seat, action_id] = entry.seq
        if entry.kind in kinds.LAST:
            past.seal = seal(self._venue.keys.signer, log.table, entry)
        sealed = past.seal.model_dump_json() if past.seal else ""
        self._venue.writer.add(self, entry, action_id, sealed, self._news.of_last_entry(log))
        self._deadline = entry.deadline or self._deadline
        if self._bots:
            self._bots.watch(log)
        self._tell(entry, updates.accepted(action_id, entry) if answer_to else b"", answer_to)

    def _tell(self, entry: Entry, answer: bytes, answer_to: Watcher | None) -> None:
        log, audience = self.log, self.audience
        watchers = audience.among(updates.told_seats(log, entry, log.events))
        if watchers:
            current = updates.Current(log, updates.heading(entry), log.events, self._deadline, self.past.seal)
            for watcher in watchers:
                audience.send(
                    entry.seq, watcher, current.to(watcher.seat) + (answer if watcher is answer_to else b"")
                )
                if self.past.seal:
                    audience.send(entry.seq, watcher, None)
        if answer_to and answer_to not in watchers:
            audience.send(entry.seq, answer_to, answer)

    def _start_turn(self, milliseconds: int) -> None:
        """A turn runs from when its players could first hear of it, which is after the commit."""
        self._stop_timers()
        self._timed_turn, told = self.log.turn_seq, self._deadline
        self._deadline = max(told, now_ms() + milliseconds)
        self._set_timer()
        if self._deadline - told > _NOTICEABLE_MS:
            # Only those whose clock it is. Telling thousands at once would stall the replica all over again.
            for watcher in self.audience.among(self._waited_for()):
                self.describe(watcher)

    def _waited_for(self) -> Collection[int]:
        return self.log.match.waiting_for() if self.log.match else ()

    def _set_timer(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(
            (self._deadline - now_ms()) / 1000, self._time_out
        )

    def _time_out(self) -> None:
        if not (self._is_running and self._timed_turn == self.log.turn_seq and self._venue.may_time_out()):
            return
        excused = max((self._excused_until.get(seat, 0) for seat in self._waited_for()), default=0) - now_ms()
        if now_ms() < self._deadline:
            self._set_timer()
        elif excused > 0:
            self._start_turn(excused)
        else:
            self._do(house.at_the_deadline(self.log, self.audience.is_connected))

    def _prompt_the_house(self) -> None:
        if self.log.away or self.log.left:
            self._do(house.for_the_absent(self.log))
        if self._bots and self._bot_timer is None and self.log.match:
            pause = self._bots.pause(
                self._venue.clocks.bot_delay * min(1, self.log.opening.clock_percent / 100)
            )
            self._bot_timer = asyncio.get_running_loop().call_later(pause, self._move_a_bot)

    def _move_a_bot(self) -> None:
        self._bot_timer = None
        if self._bots and self._is_running:
            self._do(self._bots.next_move(self.log))

    def _do(self, acts: Iterable[Act]) -> None:
        """The house's own acts. If one fails the match cannot go on, but its neighbours must."""
        try:
            for act in acts:
                self.append(act)
        except Exception as error:
            _log.exception("a match is set aside", table_id=self.log.table)
            self.past.fault = repr(error)
            self._stop_timers()
            self.audience.dismiss(set_aside())

    def _stop_timers(self) -> None:
        for timer in (self._timer, self._bot_timer):
            if timer:
                timer.cancel()
        self._timer = self._bot_timer = None
