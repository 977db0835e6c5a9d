"""What the house does at a table, as entries to append. Each function reads the log again after every one."""

import random
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from tapete_bots import Bot, new_bot
from tapete_log import entries as kinds
from tapete_log.entries import NO_SEAT, Data
from tapete_log.table_log import THE_HOUSE, TableLog


class Act(NamedTuple):
    kind: str
    seat: int = NO_SEAT
    data: Data = ""


def _void(why: str) -> Act:
    return Act(kinds.VOID, data={"by": THE_HOUSE, "why": why})


VOID_DESERTED = _void("deserted")


def is_unattended(log: TableLog) -> bool:
    """Whether every person at the table is away or has left."""
    seats = enumerate(log.opening.seats)
    return all(seat in log.left or seat in log.away for seat, terms in seats if terms.player)


def deserter(log: TableLog) -> str:
    """The last person to leave, once all have. Until then, ""."""
    seats = log.opening.seats
    if any(terms.player and seat not in log.left for seat, terms in enumerate(seats)):
        return ""
    leavers = (seats[entry.seat].player for entry in reversed(log.entries) if entry.kind == kinds.LEFT)
    return next(filter(None, leavers), "")


def consequences(log: TableLog, why_unstarted: str) -> Iterator[Act]:
    """What follows at once from the last entry. `why_unstarted` is the reason for a void before the start."""
    if log.is_over:
        return
    if log.match is None and log.left and not (log.opening.kind.room or log.all_ready):
        yield _void(why_unstarted)
    elif log.match is None and log.all_ready:
        yield Act(kinds.START)
    if log.match is None:
        return
    if log.match.outcome():
        yield Act(kinds.END)
        return
    log.match.check_progress()
    for seat in log.match.cashed_out():
        if seat not in log.left:
            yield Act(kinds.LEFT, seat)


def at_the_deadline(log: TableLog, is_connected: Callable[[int], bool], why_unstarted: str) -> Iterator[Act]:
    is_room, match, turn = log.opening.kind.room, log.match, log.turn_seq
    if match is None:
        yield Act(kinds.START) if is_room else _void(why_unstarted)
        return
    if is_room:
        yield from _cover_the_absent(log, is_connected)
    late = match.late_seats()
    if not late and not log.is_over:
        yield Act(kinds.HOUSE)
    for seat in late:
        made = 0
        while log.turn_seq == turn and seat in match.late_seats():
            match.check_progress(made := made + 1)
            yield Act(kinds.LATE, seat)
        if log.is_overdue(seat) and not (log.is_over or seat in log.away or seat in log.left):
            yield Act(kinds.AWAY, seat)


def _cover_the_absent(log: TableLog, is_connected: Callable[[int], bool]) -> Iterator[Act]:
    for seat, terms in enumerate(log.opening.seats):
        if terms.player and not (is_connected(seat) or seat in log.away or seat in log.left):
            yield Act(kinds.AWAY, seat)
        made = 0
        while (seat in log.away or seat in log.left) and log.match and log.house_move(seat):
            log.match.check_progress(made := made + 1)
            yield Act(kinds.AUTO, seat)


def for_the_absent(log: TableLog) -> Iterator[Act]:
    """One move for each absent seat that is waited for. The next waits for the commit, so other tables get a turn."""
    if log.match and (log.away or log.left):
        for seat in log.match.waiting_for():
            is_absent = seat in log.away or seat in log.left
            if is_absent and seat in log.match.waiting_for() and log.house_move(seat):
                yield Act(kinds.AUTO, seat)


class HouseBots:
    def __init__(self, log: TableLog) -> None:
        opening = log.opening
        self._bots: list[Bot[Any]] = [
            new_bot(opening.game, seat, options=opening.options)
            for seat, terms in enumerate(opening.seats)
            if not terms.player and not log.is_over
        ]

    def __bool__(self) -> bool:
        return bool(self._bots)

    def pause(self, usual: float) -> float:
        return usual * self._bots[0].thinks * random.uniform(0.7, 1.3)

    def watch(self, log: TableLog) -> None:
        for bot in self._bots:
            if bot.remembers and log.match:
                bot.see(log.match.view(bot.seat))

    def next_move(self, log: TableLog) -> Iterator[Act]:
        for bot in random.sample(self._bots, len(self._bots)):
            legal = log.match.legal_moves(bot.seat) if log.match and bot.seat not in log.left else []
            if legal and log.match and (move := bot.choose(log.match.view(bot.seat), legal)):
                if bot.seat in log.away:
                    yield Act(kinds.BACK, bot.seat)
                yield Act(kinds.MOVE, bot.seat, move)
                return
