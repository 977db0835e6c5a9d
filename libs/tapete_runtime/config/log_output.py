"""Structured logs on standard error. A line about a match has its `table_id`, in every service."""

import logging
import os
import select
import sys
import threading
from contextlib import suppress
from typing import TextIO, cast

import structlog
from prometheus_client import Counter

from tapete_runtime.config.settings import Settings

MOST_KEPT_BYTES = 2**20
_LOST = Counter("tapete_log_lines_lost", "Log lines dropped because the log could not be written.")


class LogOutput:
    """Writes lines to a file or pipe, and never raises or waits.

    What a full disk or a blocked pipe will not take is kept, up to a limit, and written when it can be. So the
    first lines of a mishap, which name its cause, outlast it.
    """

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self._kept = bytearray()
        self._lost = 0
        self._lock = threading.RLock()

    def write(self, line: str) -> None:
        with self._lock:
            self.flush()
            if len(self._kept) < MOST_KEPT_BYTES:
                self._kept += line.encode(errors="backslashreplace")
            else:
                self._lost += 1
                _LOST.inc()

    def flush(self) -> None:
        with self._lock, suppress(OSError, ValueError):
            while self._kept and self._has_room():
                del self._kept[: os.write(self.stream.fileno(), self._kept[: select.PIPE_BUF])]

    def catch_up(self) -> int:
        """Write what was kept. Once all of it is written, gives the number of lines lost meanwhile."""
        with self._lock:
            self.flush()
            if self._kept:
                return 0
            lost, self._lost = self._lost, 0
            return lost

    def _has_room(self) -> bool:
        """For PIPE_BUF bytes. To make the stream non-blocking would change it for every process that shares it."""
        poll = select.poll()
        poll.register(self.stream, select.POLLOUT)
        return bool(poll.poll(0))


_output = LogOutput(sys.stderr)


def configure_logs(settings: Settings) -> None:
    as_text = settings.log_format == "text" or (settings.log_format == "auto" and sys.stderr.isatty())
    _output.stream = sys.stderr
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,  # without local variables, which can hold secrets
            structlog.dev.ConsoleRenderer(repr_native_str=True)
            if as_text
            else structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(settings.log_level),
        logger_factory=structlog.WriteLoggerFactory(cast(TextIO, _output)),
    )
    logging.lastResort = logging.StreamHandler(_output)  # for the libraries' own lines
    logging.lastResort.setLevel(logging.WARNING)
    # These report, with a traceback, each lost connection that our own lines tell of.
    for library in ("sqlalchemy.pool", "psycopg", "nats"):
        logging.getLogger(library).setLevel(logging.CRITICAL)


async def write_kept_lines() -> None:
    if lost := _output.catch_up():
        structlog.get_logger().warning("log lines were lost while the log could not be written", lines=lost)
