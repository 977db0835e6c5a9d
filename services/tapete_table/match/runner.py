"""Running one match in memory: appending its entries, telling its subscribers, and keeping its clock."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

import structlog

from tapete.v1 import table_pb2 as pb
from tapete_log import entries as kinds
from tapete_log.entries import Entry
from tapete_log.replay import replay
from tapete_log.signing import Seal, seal
from tapete_log.table_log import NOT_READY, TableLog
from tapete_rules import IllegalMove
from tapete_rules.core.refusal import RulesFault
from tapete_runtime.auth.keys import Keys
from tapete_runtime.clock import now_ms
from tapete_runtime.config.settings import Clocks
from tapete_runtime.db.upgrade import Upgrade
from tapete_runtime.limits.budget import Budget
from tapete_table.errors import set_aside
from tapete_table.match import house
from tapete_table.match.house import Act, HouseBots
from tapete_table.match.outgoing_events import OutgoingEvents
from tapete_table.shards import ShardLease, table_moving
from tapete_table.storage.log_writer import LogWriter
from tapete_table.streams import updates
from tapete_table.streams.broadcaster import Broadcaster
from tapete_table.streams.serialised_events import SerialisedEvents, serialised
from tapete_table.streams.subscriber import Subscriber

_log = structlog.get_logger()
_NOTICEABLE_MS = 1000
_EXCUSED_MS = 15_000
"""A hung replica keeps its sockets open, and a client needs this long to find that out and leave it."""
_UNATTENDED_PAUSE_SECONDS = 0.02
"""Between the house's moves at a table where no person is playing."""
_COMMIT_SECONDS = 0.0005
"""What the commit of one act of the house is taken to cost. It is shared, so it cannot be measured."""


@dataclass(frozen=True)
class RunnerContext:
    """What all the matches of a replica share."""

    writer: LogWriter
    keys: Keys
    clocks: Clocks
    upgrade: Upgrade
    may_time_out: Callable[[], bool]
    """False while the database or this process has stalled. Every turn is given afresh when that ends."""
    note_desertion: Callable[[str, str], bool]
    """Given a table and the last person to leave it. Tells whether the house plays out too many for that player."""
    on_over: Callable[["MatchRunner"], None]


@dataclass
class RunnerState:
    """What a table remembers beside its log."""

    events: list[SerialisedEvents]
    """Of each entry, for those who resume."""
    actions: dict[tuple[int, str], int]
    """The seq of each action that had an id, by its seat and that id."""
    seal: Seal | None = None
    fault: str = ""
    """Why it is set aside. It can then only be voided."""


class MatchRunner:
    def __init__(
        self, context: RunnerContext, lease: ShardLease, log: TableLog, state: RunnerState | None = None
    ) -> None:
        """Without `state` the log is new, and its first entry is written now."""
        self.lease = lease
        self.log = log
        self.state = state or RunnerState([], {})
        self.broadcaster = Broadcaster(log.last.seq if state else 0)
        self.seat_of = {terms.player: seat for seat, terms in enumerate(log.opening.seats) if terms.player}
        self.payer: Budget | None = None
        """Of the seat that last acted. It pays for the bots, and for the house's moves when nobody is playing."""
        self.moves_within_turns = Counter(
            entry.seat for entry in log.entries if entry.kind == kinds.MOVE and not entry.deadline
        )
        """By seat, its moves that began no new turn."""
        self._context = context
        self._lead = max(0, log.last.at - now_ms())
        self._outgoing = OutgoingEvents(log)
        self._bots = HouseBots(log) if not self.state.fault else None
        self._deadline = log.deadline
        self._looking_until = 0
        """Until then the players are shown what has just ended, such as a trick, and lose no time by it."""
        self._timed_turn = 0
        self._has_logged_a_refusal = False
        self._why_unstarted = NOT_READY
        self._excused_until: dict[int, int] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._bot_timer: asyncio.TimerHandle | None = None
        self._absent_timer: asyncio.TimerHandle | None = None
        if state is None:
            self._publish(log.last, "", None)

    @property
    def _is_running(self) -> bool:
        return self.lease.is_serving and not (self.state.seal or self.state.fault)

    def attach(self, subscriber: Subscriber, after_seq: int | None) -> Iterator[bytes]:
        """Gives what was missed since `after_seq`, made as it is taken. An entry that shows nothing gives b"".

        None of it may be said until the subscriber's first message has come, which follows the commit.
        """
        if not self.lease.is_serving:
            raise table_moving()
        log, seat = self.log, subscriber.seat
        if seat is not None and seat in log.away and self._is_running:
            self.append(Act(kinds.BACK, seat))
        if seat is not None and self._excused_until.pop(seat, 0) > self._now() and seat in self._waited_for():
            self.give_grace()
        self.broadcaster.add(subscriber)
        self.describe(subscriber)
        if self.state.seal:
            self.send(subscriber, None)
        missed = range(0) if after_seq is None else range(after_seq, len(log.entries))
        return (updates.missed(log, log.entries[index], self.state.events[index], seat) for index in missed)

    def describe(self, subscriber: Subscriber) -> None:
        try:
            whole = updates.whole_table(
                self.log, subscriber.seat, self._now(), self._deadline, self.ending(), subscriber.structured
            )
        except Exception as error:
            self._set_aside(error)
            subscriber.close(set_aside())
        else:
            self.send(subscriber, whole)

    def ending(self) -> pb.Ending | None:
        """How the match ended, once it has."""
        if self.state.seal is None:
            return None
        return updates.ending_of(self.log, self.state.seal, self._context.upgrade.finished_at)

    def send(self, subscriber: Subscriber, message: bytes | None) -> None:
        """Once all that the table has done so far is committed."""
        self.broadcaster.send(self.log.last.seq, subscriber, message)

    async def committed(self) -> None:
        """Raises a passing error if that is not known to have happened."""
        if self.lease.is_over:
            raise table_moving()
        waiting = Subscriber(None)
        self.send(waiting, b"")
        await anext(waiting)

    def append(self, act: Act, action_id: str = "", answer_to: Subscriber | None = None) -> None:
        """An entry, and those that follow from it. Raises IllegalMove and changes nothing if it is refused."""
        if not self.lease.is_serving:
            raise table_moving()
        was_sound = not self.state.fault
        try:
            entry = self._logged(act)
        except RulesFault as fault:
            self._set_aside(fault)
            raise set_aside() from None
        try:
            self._publish(entry, action_id, answer_to)
            if was_sound:
                self._follow_up()
        except Exception as error:
            self._set_aside(error)
            raise set_aside() from None

    def _follow_up(self) -> None:
        for following in house.consequences(self.log, self._why_unstarted):
            self._publish(self._logged(following), "", None)
        if self.log.last.kind == kinds.LEFT and (player := house.deserter(self.log)):
            self._on_desertion(player)

    def on_commit(self, seq: int) -> None:
        self.broadcaster.release(seq)
        if self.state.seal and seq == self.state.seal.seq:
            self._stop_timers()
            self._context.on_over(self)
        elif self._is_running:
            if self._timed_turn < self.log.turn_seq <= seq:
                self._start_turn(self.log.turn_ms)
            self._prompt_the_house()

    def give_grace(self) -> None:
        """Start the turn afresh, after an outage that was none of the players' doing."""
        if self._is_running:
            self._start_turn(max(self.log.turn_ms, round(self._context.clocks.grace * 1000)))
            self._prompt_the_house()

    def excuse(self, why: str, hung: Collection[str] = ()) -> None:
        """For a while, or until it attaches again, no turn runs out for a seat that may be stuck on a hung replica.

        That is one connected through a replica named in `hung`, or one that is not connected at all.
        If the match then fails to start, it is voided for the reason `why`, which is nobody's dodge.
        """
        self._why_unstarted = why
        for seat in self.seat_of.values():
            if not self.broadcaster.is_connected(seat) or self.broadcaster.seats[seat].forwarder in hung:
                self._excused_until[seat] = self._now() + _EXCUSED_MS

    def close(self) -> None:
        self._stop_timers()
        self.broadcaster.close_all(table_moving())

    def _now(self) -> int:
        """The table's own time. It is ahead of the server's if the log was, when this replica took it over."""
        return now_ms() + self._lead

    def _on_desertion(self, player: str) -> None:
        """Bots play for nobody. A match between people has a result, so it is played out, within a limit."""
        if self._bots or (
            self._context.note_desertion(self.log.table, player) and not self.log.opening.stake
        ):
            self._publish(self._logged(house.VOID_DESERTED), "", None)

    def _logged(self, act: Act) -> Entry:
        try:
            return self.log.append(self._now(), *act)
        except IllegalMove as illegal:
            if illegal.__cause__ and not self._has_logged_a_refusal:
                self._has_logged_a_refusal = True
                _log.error(
                    "a game failed to word a refusal",
                    table_id=self.log.table,
                    game=self.log.opening.game,
                    exc_info=illegal.__cause__,
                )
            raise
        except Exception:
            if not self.state.fault:
                self._rebuild()
            raise

    def _rebuild(self) -> None:
        """A fault in the rules may have left half a move made. The entries are whole, so start again from them."""
        try:
            self.log = replay(self.log.table, self.log.entries, self.log.secret)
        except Exception as error:
            self.log.match = None  # it may count as decided, and then could not be voided
            self._set_aside(error)

    def _publish(self, entry: Entry, action_id: str, answer_to: Subscriber | None) -> None:
        log, state = self.log, self.state
        if action_id:
            state.actions[entry.seat, action_id] = entry.seq
        if not entry.deadline and entry.kind == kinds.MOVE:
            self.moves_within_turns[entry.seat] += 1
        if entry.kind in kinds.LAST:
            state.seal = seal(self._context.keys.signer("table"), log.table, entry)
        sealed = state.seal.model_dump_json() if state.seal else ""
        self._context.writer.add(self, entry, action_id, sealed, self._outgoing.of_last_entry(log))
        try:
            state.events.append(serialised(log.events))
            if look := updates.time_to_look(log):
                self._looking_until = max(self._looking_until, entry.at + look)
            if entry.deadline:
                self._deadline = entry.deadline + max(0, self._looking_until - entry.at)
            if self._bots:
                self._bots.watch(log)
            self._tell(entry, look, updates.accepted(action_id, entry) if answer_to else b"", answer_to)
        except Exception as error:
            self._set_aside(error)  # and not raised: a move that has decided the match must still get its end

    def _tell(self, entry: Entry, look: int, answer: bytes, answer_to: Subscriber | None) -> None:
        log, broadcaster, events = self.log, self.broadcaster, self.state.events[-1]
        subscribers = broadcaster.among(updates.told_seats(log, entry, events))
        if subscribers:
            current = updates.CurrentUpdate(
                log, updates.heading(entry, look), events, self._deadline, self.ending()
            )
            for subscriber in subscribers:
                broadcaster.send(
                    entry.seq,
                    subscriber,
                    current.to(subscriber.seat, subscriber.structured)
                    + (answer if subscriber is answer_to else b""),
                )
                if self.state.seal:
                    broadcaster.send(entry.seq, subscriber, None)
        if answer_to and answer_to not in subscribers:
            broadcaster.send(entry.seq, answer_to, answer)

    def _start_turn(self, milliseconds: int) -> None:
        """A turn runs from when its players could first hear of it, which is after the commit."""
        self._stop_timers()
        self._timed_turn, told = self.log.turn_seq, self._deadline
        self._deadline = max(told, self._now() + milliseconds)
        self._set_timer()
        if self._deadline - told > _NOTICEABLE_MS:
            # Only those whose clock it is. Telling thousands at once would stall the replica all over again.
            for subscriber in self.broadcaster.among(self._waited_for()):
                self.describe(subscriber)

    def _waited_for(self) -> Collection[int]:
        try:
            return self.log.match.waiting_for() if self.log.match else ()
        except Exception as error:  # the callers go on to other matches
            self._set_aside(error)
            return ()

    def _set_timer(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(
            (self._deadline - self._now()) / 1000, self._time_out
        )

    def _time_out(self) -> None:
        if not (self._is_running and self._timed_turn == self.log.turn_seq and self._context.may_time_out()):
            return
        now = self._now()
        excused = max((self._excused_until.get(seat, 0) for seat in self._waited_for()), default=0) - now
        if now < self._deadline:
            self._set_timer()
        elif excused > 0:
            self._start_turn(excused)
        else:
            self._do(house.at_the_deadline(self.log, self.broadcaster.is_connected, self._why_unstarted))

    def _prompt_the_house(self) -> None:
        if self.log.away or self.log.left:
            if not house.is_unattended(self.log):
                self._do(house.for_the_absent(self.log))
            elif self._absent_timer is None:
                self._absent_timer = self._after(_UNATTENDED_PAUSE_SECONDS, self._move_for_the_absent)
        if self._bots and self._bot_timer is None and self.log.match:
            delay = self._context.clocks.bot_delay
            looking = max(0, self._looking_until - self._now()) / 1000 if delay else 0
            self._bot_timer = self._after(self._bots.pause(delay), self._move_a_bot, looking)

    def _after(self, usual_pause: float, move: Callable[[], None], looking: float = 0) -> asyncio.TimerHandle:
        """A table with short clocks pauses less, and one whose payer is in debt waits until that is paid."""
        pause = looking + usual_pause * min(1, self.log.opening.clock_percent / 100)
        return asyncio.get_running_loop().call_later(max(pause, self.payer.wait() if self.payer else 0), move)

    def _move_a_bot(self) -> None:
        self._bot_timer = None
        if self._bots:
            self._do_for_the_payer(self._bots.next_move(self.log))

    def _move_for_the_absent(self) -> None:
        self._absent_timer = None
        self._do_for_the_payer(house.for_the_absent(self.log))

    def _do_for_the_payer(self, acts: Iterable[Act]) -> None:
        if self._is_running:
            began = time.thread_time()
            self._do(acts)
            if self.payer:
                self.payer.charge(time.thread_time() - began + _COMMIT_SECONDS)

    def _do(self, acts: Iterable[Act]) -> None:
        """The house's own acts. If one fails the match cannot go on, but its neighbours must."""
        try:
            for act in acts:
                if self.state.fault:
                    return
                self.append(act)
                if self.state.seal:
                    return
        except Exception as error:
            self._set_aside(error)

    def _set_aside(self, error: Exception) -> None:
        if not self.state.fault:
            self.state.fault = repr(error)
            _log.error(
                "a match is set aside", table_id=self.log.table, game=self.log.opening.game, exc_info=error
            )
        self._stop_timers()
        self.broadcaster.close_all(set_aside())

    def _stop_timers(self) -> None:
        for timer in (self._timer, self._bot_timer, self._absent_timer):
            if timer:
                timer.cancel()
        self._timer = self._bot_timer = self._absent_timer = None
