"""Real PostgreSQL and NATS for tests, benchmarks and chaos runs: from Docker, or from the installed binaries."""

import glob
import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import psutil
import psycopg

from testkit.hosts import LOOPBACK, SUBNET, Host
from testkit.programs import NotInstalled as NotInstalled
from testkit.programs import wait_until as wait_until

HOW_TO_GET = "Start a Docker engine, or install PostgreSQL and NATS: apt-get install postgresql nats-server."
NEVER_CRASHED = ("--fsync=off", "--full_page_writes=off", "--wal_init_zero=off", "--autovacuum=off")
"""Options for a PostgreSQL that no test stops or times, and whose data is thrown away."""
_MANY_CONNECTIONS = ("--max_connections=300",)
_ports = itertools.count(int.from_bytes(os.urandom(2)))


def chromium_program() -> str:
    """The headless shell if there is one: the whole browser spends over a second on each new profile."""
    for name in ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"):
        if program := shutil.which(name):
            return program
    raise NotInstalled("Chromium is not installed: apt-get install chromium-headless-shell.")


def free_port() -> int:
    """Below the range that the system gives to connections, so that it is still free after a restart.

    They are given in turn, because one that was given before may not be listened on yet.
    """
    while True:
        port = 10_000 + next(_ports) % 20_000
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port


def listens(port: int, host: Host = LOOPBACK) -> bool:
    """Asked on the host itself, so that no partition is in the way."""
    with host.entered(), socket.socket() as probe:
        return probe.connect_ex((host.ip, port)) == 0


def postgres_program(name: str) -> str:
    folders = sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)
    if shutil.which("pg_config"):
        folders.append(
            subprocess.run(["pg_config", "--bindir"], capture_output=True, text=True).stdout.strip()
        )
    return _program(name, folders)


def _program(name: str, folders: Sequence[str]) -> str:
    if found := shutil.which(name, path=os.pathsep.join([*folders, os.environ.get("PATH", "")])):
        return found
    raise NotInstalled(f"{name} is not installed. {HOW_TO_GET}")


class Server(ABC):
    """A process with a folder and a port of its own, which can be stopped and started again."""

    def __init__(self, host: Host = LOOPBACK) -> None:
        self.host = host
        self.folder = Path(tempfile.mkdtemp(prefix="tapete-"))
        self.port = free_port()
        self.address = f"{host.ip}:{self.port}"
        self.process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        assert self.process, "It has not been started."
        return self.process.pid

    @abstractmethod
    def start(self) -> None:
        """Returns once it answers."""

    def stop(self) -> None:
        """Keeps its folder, so that it can be started again."""
        if self.process:
            self.process.kill()
            self.process.wait()

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _launch(self, command: Sequence[str], **options: Any) -> None:
        with self.host.entered(), (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, **options)


class Postgres(Server):
    """With its default durability, unless `options` say otherwise: `fsync` and `synchronous_commit` are on."""

    def __init__(self, options: Sequence[str] = (), host: Host = LOOPBACK) -> None:
        self._options = [*_MANY_CONNECTIONS, *options]
        if host != LOOPBACK:  # or a run that is killed would leave files in /dev/shm
            self._options.append("--dynamic_shared_memory_type=sysv")
        self._postgres = postgres_program("postgres")
        super().__init__(host)
        self.url = f"postgresql://tapete@{self.address}/postgres"
        self._user: dict[str, Any] = {}
        if os.geteuid() == 0:  # it will not run as root
            nobody = pwd.getpwnam("nobody")
            self._user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)

    def start(self) -> None:
        if not (self.folder / "data").exists():
            self._make_data("initdb", "-A", "trust", "-E", "UTF8", "--no-locale")
            if self.host != LOOPBACK:
                with (self.folder / "data" / "pg_hba.conf").open("a") as rules:
                    rules.write(f"host all all {SUBNET} trust\nhost replication all {SUBNET} trust\n")
        options = ["-p", str(self.port), "-h", self.host.ip, "-k", "", *self._options]
        self._launch([self._postgres, "-D", "data", *options], **self._user)
        wait_until(self._answers, "PostgreSQL")

    def stop(self) -> None:
        """At once, with no checkpoint: the next start recovers as after a crash.

        PostgreSQL would wait a minute for a silent caller that it took in while it was starting or stopping.
        """
        while self.process and self.process.poll() is None:
            for each in ((server := psutil.Process(self.pid)), *server.children()):
                with suppress(psutil.NoSuchProcess):
                    each.send_signal(signal.SIGQUIT)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(0.5)

    def copy_from(self, primary: "Postgres") -> None:
        """Replaces its data, so that it next starts as a standby of `primary`."""
        shutil.rmtree(self.folder / "data", ignore_errors=True)
        self._make_data("pg_basebackup", "-d", primary.url, "--write-recovery-conf", "--checkpoint=fast")

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        """Asked on its own host, so that no partition is in the way."""
        with self.host.entered(), psycopg.connect(self.url, autocommit=True, connect_timeout=2) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description is not None else []

    def _make_data(self, program: str, *options: str) -> None:
        command = [postgres_program(program), "-D", "data", "-U", "tapete", "--no-sync", *options]
        with self.host.entered():
            subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self._user)

    def _answers(self) -> bool:
        try:
            return bool(self.query("SELECT 1"))
        except psycopg.OperationalError:
            return False


class Nats(Server):
    def __init__(self, options: Sequence[str] = (), host: Host = LOOPBACK) -> None:
        self._command = [_program("nats-server", ["/usr/sbin"]), "-js", "-sd", "store", *options]
        super().__init__(host)
        self.url = f"nats://{self.address}"

    def start(self) -> None:
        self._launch([*self._command, "-a", self.host.ip, "-p", str(self.port)])
        wait_until(lambda: listens(self.port, self.host), "NATS")

    def wipe(self) -> None:
        shutil.rmtree(self.folder / "store")


def docker_answers() -> bool:
    try:
        import docker

        return bool(docker.from_env(timeout=2).ping())
    except Exception:
        return False


@contextmanager
def shared_servers() -> Iterator[tuple[str, str]]:
    """Gives PostgreSQL's URL and NATS's, for tests that stop neither."""
    with ExitStack() as stack:
        if docker_answers():
            from testcontainers.community.nats import NatsContainer
            from testcontainers.community.postgres import PostgresContainer

            postgres = PostgresContainer("postgres:17", driver="psycopg").with_command(
                " ".join([*_MANY_CONNECTIONS, *NEVER_CRASHED])
            )
            stack.enter_context(postgres)
            nats = stack.enter_context(NatsContainer("nats:2.11", jetstream=True))
            yield postgres.get_connection_url(driver=None), nats.nats_uri()
        else:
            yield stack.enter_context(Postgres(NEVER_CRASHED)).url, stack.enter_context(Nats()).url
