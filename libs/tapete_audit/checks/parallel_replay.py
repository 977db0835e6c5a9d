"""Cutting `tables.jsonl` into stretches of whole matches, and spreading them over the cores."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress

from tapete_audit.checks.matches import Stretch, check_stretch
from tapete_audit.findings import UnusableInput
from tapete_audit.limits import LONGEST_LOG, MIB
from tapete_audit.reading.exports import PartFile
from tapete_audit.reading.parsing import BadRecord, parse
from tapete_audit.reading.sources import Line
from tapete_log.signing import PublicKeys
from tapete_log.transparency.leaves import RECORDS

_STRETCH = MIB // 2
_LINES_WORTH_A_PROCESS = 20_000


def checked_stretches(part: PartFile, keys: PublicKeys, jobs: int) -> Iterator[Stretch]:
    """In the file's order. Only a few are ever in memory."""
    public = list(keys.signing("tables").by_id.values())
    jobs = min(jobs, part.bottom.line // _LINES_WORTH_A_PROCESS)
    if jobs < 2:
        yield from (check_stretch(part.name, lines, public) for lines in stretches_of(part))
        return
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, spawn, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        running: deque[Future[Stretch]] = deque()
        for lines in stretches_of(part):
            running.append(pool.submit(check_stretch, part.name, lines, public))
            if len(running) > 2 * jobs:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def stretches_of(part: PartFile) -> Iterator[list[Line]]:
    lines: list[Line] = []
    size = 0
    for line in part.body():
        if size > _STRETCH:
            if _is_of_no_log(line):
                yield lines
                lines, size = [], 0
            elif size > LONGEST_LOG:
                limit = f"the limit of {LONGEST_LOG // MIB} MiB"
                raise UnusableInput(f"{part.name}, line {line[0]}: one match's log is longer than {limit}.")
        lines.append(line)
        size += len(line[1])
    if lines:
        yield lines


def _is_of_no_log(line: Line) -> bool:
    with suppress(BadRecord, UnusableInput):  # whoever checks the stretch reports these
        return '"entry"' not in line[1] and parse(line[1], "", 0)[0]["type"] in ("match", "live", *RECORDS)
    return False
