"""Tapete as an operator runs it: `tapete up` or `tapete serve`, in processes that can be killed."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from tapete_client import Addresses
from tapete_runtime.auth.key_file import create_keys, split_keys
from tapete_runtime.auth.keys import Keys
from tapete_runtime.auth.tokens import Tokens
from tapete_runtime.config.settings import SERVICES
from tapete_runtime.config.sources import variable_of
from testkit.harness import Clients
from testkit.hosts import LOOPBACK, Host
from testkit.servers import free_port, listens, wait_until

TAPETE = [sys.executable, "-m", "tapete_cli"]


def environment(settings: Mapping[str, Any]) -> dict[str, str]:
    """Settings as variables. Sections are dicts."""
    own = {
        variable_of(name): json.dumps(value) if isinstance(value, dict | list) else str(value)
        for name, value in settings.items()
    }
    return {**os.environ, **own}


def command(
    *arguments: object,
    settings: Mapping[str, Any] | None = None,
    program: Sequence[str] = TAPETE,
    **options: Any,
) -> subprocess.CompletedProcess[str]:
    """Run `tapete` to its end."""
    run = [*program, *map(str, arguments)]
    return subprocess.run(
        run, env=environment(settings or {}), capture_output=True, text=True, timeout=200, **options
    )


class Process:
    def __init__(
        self,
        arguments: Sequence[str],
        settings: Mapping[str, Any],
        log: Path,
        port: int | None = None,
        program: Sequence[str] = TAPETE,
        host: Host = LOOPBACK,
    ) -> None:
        self.host = host
        self.port = port or free_port()
        self.address = f"{host.ip}:{self.port}"
        self.log = Path(log)
        web = {"port": free_port(), **settings.get("web", {})}
        self.socket_address = f"{'wss' if settings.get('tls') else 'ws'}://{host.ip}:{web['port']}"
        self.settings = {"metrics_port": 0, **settings, "web": web, "port": self.port}
        if host != LOOPBACK:
            self.settings["host"] = host.ip
        self.program = program
        self._arguments = arguments
        self.process: subprocess.Popen[bytes] | None = None

    @property
    def _command(self) -> list[str]:
        return [*self.program, *self._arguments]

    @property
    def pid(self) -> int:
        assert self.process, "It has not been started."
        return self.process.pid

    def launch(self) -> None:
        with self.host.entered(), self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, env=environment(self.settings), stdout=log, stderr=log
            )

    def is_serving(self) -> bool:
        assert self.process, "It has not been started."
        if self.process.poll() is not None:
            raise RuntimeError(f"{' '.join(self._command)} has ended:\n{self.log.read_text()[-3000:]}")
        return listens(self.port, self.host)

    def start(self) -> None:
        self.launch()
        wait_until(self.is_serving, " ".join(self._command))

    def stop(self, how: signal.Signals = signal.SIGKILL) -> int | None:
        """Gives the exit status."""
        if self.process and self.process.poll() is None:
            self.process.send_signal(how)
            self.process.send_signal(signal.SIGCONT)
        return self.process.wait(30) if self.process else None


class Deployment:
    """`replicas` of each service, by `tapete serve`; or with `replicas` 0, one `tapete up`.

    `new_host` is called for each replica's host.
    """

    def __init__(
        self,
        folder: Path,
        settings: Mapping[str, Any],
        replicas: int | dict[str, int] = 1,
        program: Sequence[str] = TAPETE,
        new_host: Callable[[], Host] = lambda: LOOPBACK,
    ) -> None:
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        create_keys(folder / "keys.json")
        self.tokens = Tokens(Keys(folder / "keys.json"))
        self.settings = {**settings, "keys": folder / "keys.json"}
        self.address: str | Addresses
        if replicas == 0:
            self.processes = {"up": [Process(["up"], self.settings, folder / "up.log", program=program)]}
            self.address = self.settings["address"] = self.processes["up"][0].address
            return
        counts = replicas if isinstance(replicas, dict) else dict.fromkeys(SERVICES, replicas)
        places = {name: [(new_host(), free_port()) for _ in range(counts[name])] for name in SERVICES}
        listed = {name: ",".join(f"{host.ip}:{port}" for host, port in places[name]) for name in SERVICES}
        self.address = Addresses(**listed)
        self.settings |= {f"{name}_address": listed[name] for name in SERVICES}
        self.processes = {
            name: [
                Process(["serve", name], self.settings, folder / f"{name}-{number}.log", port, program, host)
                for number, (host, port) in enumerate(places[name])
            ]
            for name in SERVICES
        }

    @property
    def all(self) -> list[Process]:
        return [process for replicas in self.processes.values() for process in replicas]

    @property
    def socket_address(self) -> str | Addresses:
        listed = {
            name: ",".join(each.socket_address for each in replicas)
            for name, replicas in self.processes.items()
        }
        return listed.get("up") or Addresses(**listed)

    def split_keys(self) -> None:
        """Before it starts: each service gets a key file of its own."""
        for file in split_keys(self.settings["keys"], after_s=0):
            for process in self.processes[file.parent.name]:
                process.settings["keys"] = file
        self.tokens.reload_keys()

    def start(self, migrator: Sequence[str] = TAPETE, *options: object) -> None:
        """The options are those of `tapete admin migrate`."""
        if "up" not in self.processes:
            migrated = command("admin", "migrate", *options, settings=self.settings, program=migrator)
            assert migrated.returncode == 0, migrated.stderr
        for process in self.all:
            process.launch()
        wait_until(lambda: all(process.is_serving() for process in self.all), "Tapete", 120)

    def stop(self) -> None:
        for process in self.all:
            process.stop()


class DeployedClients(Clients):
    """Clients of services that run in processes of their own."""

    def __init__(self, deployment: Deployment, stack: AsyncExitStack) -> None:
        super().__init__(deployment.address, deployment.tokens, stack, deployment.socket_address)
        self.deployment = deployment


@asynccontextmanager
async def deployed(
    folder: Path,
    settings: Mapping[str, Any],
    replicas: int | dict[str, int] = 1,
    program: Sequence[str] = TAPETE,
) -> AsyncIterator[DeployedClients]:
    """Starts a Deployment, and kills it when the block ends."""
    deployment = Deployment(folder, settings, replicas, program)
    async with AsyncExitStack() as stack:
        stack.callback(deployment.stop)
        deployment.start()
        yield DeployedClients(deployment, stack)
