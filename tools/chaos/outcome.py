"""Running a trial as a command: its progress, its figures and its exit status."""

import asyncio
import json
import math
import os
import resource
import shutil
import signal
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

import uvloop

from testkit.isolation import run_isolated
from testkit.servers import NotInstalled

_MOST_SHOWN = 30
_STOPPED = "Stopped before the verdict."


class Outcome(NamedTuple):
    figures: Mapping[str, float | None]
    problems: list[str]


Trial = Callable[[Path, Callable[[str], object]], Awaitable[Outcome]]


def percentile(samples: Sequence[float], percent: int) -> float:
    """The nearest rank; 0 if there are no samples."""
    return round(sorted(samples)[math.ceil(len(samples) * percent / 100) - 1], 3) if samples else 0


def run_command(trial: Trial, report: Path) -> NoReturn:
    """Logs and exports go into the folder named as the report is, with `.run` in place of its suffix."""
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    folder = report.with_suffix(".run")
    shutil.rmtree(folder, ignore_errors=True)
    report.unlink(missing_ok=True)
    try:
        figures, problems = uvloop.run(_until_stopped(trial, folder))
    except NotInstalled as error:
        sys.exit(str(error))
    except (KeyboardInterrupt, asyncio.CancelledError):
        sys.exit(_STOPPED)
    report.write_text(json.dumps(figures, indent=2) + "\n")
    (folder / "problems.txt").write_text("".join(f"{problem}\n" for problem in problems))
    print(report.read_text(), end="")
    for problem, count in list(Counter(problems).items())[:_MOST_SHOWN]:
        _say(problem + (f" ({count} times)" if count > 1 else ""))
    _say(
        f"{f'{len(problems)} problems' if problems else 'Clean'}. The problems, logs and exports are in {folder}."
    )
    sys.exit(1 if problems else 0)


def run_command_isolated(command: Sequence[str], report: Path) -> NoReturn:
    """Hands over to a command that calls `run_command`, in namespaces of its own."""
    report.unlink(missing_ok=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(run_isolated(command))
    except NotInstalled as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(_STOPPED)


async def _until_stopped(trial: Trial, folder: Path) -> Outcome:
    running = asyncio.ensure_future(trial(folder, _say))
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, running.cancel)
    return await running


def _say(line: str) -> None:
    """In UTC, as the services' logs are."""
    print(time.strftime("%H:%M:%S", time.gmtime()), line, file=sys.stderr, flush=True)
