"""A finished match told again, as serialised `ReplayResponse`s."""

from collections.abc import Iterator, Sequence

from tapete.v1 import table_pb2 as pb
from tapete_log import entries as kinds
from tapete_log.entries import NO_SEAT, Entry
from tapete_log.replay import replay_steps
from tapete_log.signing import Seal
from tapete_log.table_log import TableLog
from tapete_rules import Event
from tapete_rules.core.wire import view_bytes
from tapete_runtime.clock import now_ms
from tapete_table.streams import updates
from tapete_table.streams.serialised_events import serialised


def retold(
    request: pb.ReplayRequest, seat: int | None, entries: Sequence[Entry], seal: Seal, upgraded_at: int | None
) -> Iterator[bytes]:
    """A message for each entry, made as it is taken, and b"" for one that is skipped. Raises LogFault."""
    for log in replay_steps(request.table_id, entries):
        ending = updates.ending_of(log, seal, upgraded_at) if log.is_over else None
        if log.last.seq <= request.after_seq:
            yield b""
        elif log.last.seq == 1:
            yield updates.whole_table(log, seat, now_ms(), log.deadline, ending)
        else:
            yield _after_entry(log, request, seat, ending)


def _after_entry(
    log: TableLog, request: pb.ReplayRequest, seat: int | None, ending: pb.Ending | None
) -> bytes:
    entry, events, beside = log.last, serialised(log.events), pb.ReplayResponse()
    told = updates.told_seats(log, entry, events)
    if request.open_hands:
        events = serialised(Event(event.message) for event in log.events)
        for other in range(len(log.opening.seats)) if told is None else told:
            if log.match and other != NO_SEAT:
                beside.views[other].MergeFromString(view_bytes(log.match.view(other)))
    elif told is not None and seat not in told:
        return b""
    if entry.kind in kinds.STEPS and (request.open_hands or entry.seat == seat):
        mover = None if entry.seat == NO_SEAT else entry.seat
        beside.move.CopyFrom(
            pb.ReplayedMove(seat=mover, move=str(entry.data), by_house=entry.kind != kinds.MOVE)
        )
    heading = updates.heading(entry, updates.time_to_look(log))
    current = updates.CurrentUpdate(log, heading, events, log.deadline, ending)
    return current.to(seat, request.structured_moves) + beside.SerializeToString()
