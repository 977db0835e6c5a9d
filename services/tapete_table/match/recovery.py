"""Turning a stored log back into a match."""

from collections.abc import Generator, Iterator

import structlog

from tapete_log.replay import logged_opening, replay_steps
from tapete_log.signing import Seal
from tapete_log.table_log import TableLog
from tapete_rules.catalogue import find_game
from tapete_table.match.runner import RunnerState
from tapete_table.storage.log_store import StoredLog
from tapete_table.streams.serialised_events import serialised

_log = structlog.get_logger()

Recovered = tuple[TableLog, RunnerState]


class Recovery:
    """The replay of one stored log, an entry at a time. One that does not replay comes back with its fault."""

    def __init__(self, stored: StoredLog) -> None:
        self.stored = stored
        self.result: Recovered | None = None
        """Set by the last of `steps`. It stays None for a match that cannot even be voided."""

    def steps(self) -> Iterator[None]:
        stored = self.stored
        state = RunnerState(
            [], stored.actions, Seal.model_validate_json(stored.seal) if stored.seal else None
        )
        try:
            for log in replay_steps(stored.table, stored.entries, stored.secret):
                state.events.append(serialised(log.events))
                yield
        except Exception as error:
            state.fault = f"Entry {len(state.events) + 1} does not replay: {error}"
            _log.error(
                "a match is set aside", table_id=stored.table, game=_game_of(stored), problem=state.fault
            )
            try:
                log = yield from _as_far_as_it_replays(stored, len(state.events))
            except Exception:
                _log.exception("a match's opening cannot be read", table_id=stored.table)
                return
        self.result = log, state


def recover(stored: StoredLog) -> Recovered | None:
    """All at once, so only for a log that is known to be short."""
    recovery = Recovery(stored)
    for _ in recovery.steps():
        pass
    return recovery.result


def _game_of(stored: StoredLog) -> str:
    try:
        return logged_opening(stored.entries[0]).game
    except (IndexError, ValueError):
        return ""


def _as_far_as_it_replays(stored: StoredLog, good: int) -> Generator[None, None, TableLog]:
    """The state after the good entries, which gives a banked game's chips, on top of the chain as it is stored."""
    if good:
        for log in replay_steps(stored.table, stored.entries[:good], stored.secret):  # noqa: B007 (the last is kept)
            yield
    else:
        log = TableLog(stored.table, stored.secret, logged_opening(stored.entries[0]), 0, abort=True)
    if log.match and log.match.outcome():
        log.match = None
    log.entries = list(stored.entries)
    find_game(log.opening.game)  # without its game, a match cannot even be refunded
    return log
