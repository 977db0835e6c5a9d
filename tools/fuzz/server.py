"""The server under test, and what can be seen of it from outside: its log, its memory and its open files."""

import asyncio
import json
import re
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple, TextIO
from urllib.parse import urlsplit

import psutil

from tapete.v1.table_pb2 import GetLastPeriodRequest
from tapete_client import Client, TapeteError
from tapete_runtime.auth.tokens import Role
from testkit.processes import Deployment
from testkit.servers import Nats, Postgres, free_port

_SETTINGS: dict[str, Any] = {
    # A request that a rate limit turns away tests nothing behind it.
    "limits": {"calls_per_second": 100_000, "guests_per_hour": 1_000_000, "trusted_proxies": 1},
    "money": {"reward": 50, "top_up": 20_000, "broke_below": 10_000},
    "clocks": {"percent": 10, "ready": 1, "ticket": 1, "countdown": 0.3, "bots_after": 1, "bot_delay": 0.2},
}


class Footprint(NamedTuple):
    memory_mb: float
    """Resident."""
    files: int
    """Sockets too, but not the database's: its pools open them as they are needed, up to a fixed number."""


class Server:
    def __init__(self, deployment: Deployment, log: TextIO) -> None:
        (self._process,) = deployment.all
        self.address, self.port = self._process.address, self._process.port
        self.web_port: int = deployment.settings["web"]["port"]
        staff = [role for role in Role if role is not Role.PLAYER]
        self.tokens = {role.value: deployment.tokens.issue(role, "fuzz", 200_000) for role in staff}
        self._database_port = urlsplit(deployment.settings["database_url"]).port
        self._log = log
        self._unfinished_line = ""

    def footprint(self) -> Footprint:
        process = psutil.Process(self._process.pid)
        pooled = [
            *(file for file in process.open_files() if ".sqlite" in Path(file.path).name),
            *(
                each
                for each in process.net_connections()
                if each.raddr and each.raddr.port == self._database_port
            ),
        ]
        return Footprint(round(process.memory_info().rss / 2**20, 1), process.num_fds() - len(pooled))

    def sockets(self) -> Counter[str]:
        """For telling what has leaked."""
        names = {self.port: "the gRPC port", self.web_port: "the web port"}
        return Counter(
            f"{each.status} on {names.get(each.laddr.port if each.laddr else 0, 'another port')}"
            for each in psutil.Process(self._process.pid).net_connections()
        )

    async def answers(self) -> bool:
        """Whether a new connection gets an answer that needs the database."""
        if not self._process.process or self._process.process.poll() is not None:
            return False
        async with Client(self.address, token=self.tokens[Role.OPERATOR], patience=20) as operator:
            try:
                await operator.call(operator.table.GetLastPeriod, GetLastPeriodRequest())
            except TapeteError:
                return False
        return True

    def new_tracebacks(self) -> Iterator[str]:
        """Each as its error and its place, so that repeats are alike. One in plain text is a library's own."""
        *lines, self._unfinished_line = (self._unfinished_line + self._log.read()).split("\n")
        for number, line in enumerate(lines):
            if line.startswith("Traceback"):
                yield " ".join(lines[max(number - 1, 0) : number + 1])[:300]
            elif line.startswith("{") and "exception" in (logged := json.loads(line)):
                places = re.findall(r'/(tapete_[^"]+)", (line \d+)', logged["exception"])
                errors = re.findall(r"^([\w.]+)(?::|$)", logged["exception"], re.MULTILINE)
                yield f"{logged['event']}: {' '.join([*errors[-1:], *(places[-1] if places else ())])}"


@asynccontextmanager
async def started(folder: Path, program: Sequence[str], *, on_postgres: bool) -> AsyncIterator[Server]:
    """`tapete up`, with its log and its data in the folder."""
    settings = {**_SETTINGS, "host": "127.0.0.1", "data": folder / "data", "web": {"port": free_port()}}
    with ExitStack() as stack:
        # Set even when empty, so that the caller's own TAPETE_ variables cannot point it at a real store.
        settings["database_url"] = stack.enter_context(Postgres()).url if on_postgres else ""
        settings["nats_url"] = stack.enter_context(Nats()).url if on_postgres else ""
        deployment = Deployment(folder, settings, 0, program)
        stack.callback(deployment.stop)
        await asyncio.to_thread(deployment.start)
        yield Server(deployment, stack.enter_context(deployment.all[0].log.open(errors="replace")))
