"""Several hosts on one machine: network namespaces, joined by a router that can drop their packets in silence.

The process that makes them must itself be isolated: see `isolation.py`.
"""

import ctypes
import os
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from testkit.isolation import is_isolated

SUBNET = "10.77.0.0/24"
_ROUTER = "10.77.0.254"
_CLONE_NEWNET = 0x40000000
_OWN_NAMESPACE = "/proc/thread-self/ns/net"


@dataclass(frozen=True)
class Host:
    ip: str
    namespace: int | None = None
    """A file descriptor. None stands for this process's own."""

    @contextmanager
    def entered(self) -> Iterator[None]:
        """The sockets and processes that this thread makes in the block are on the host. Do not await in it."""
        if self.namespace is None:
            yield
            return
        with _coming_back():
            _call_libc("setns", self.namespace, _CLONE_NEWNET)
            yield

    def run(self, command: str, lines: str) -> None:
        with self.entered():
            subprocess.run(command.split(), input=lines, text=True, check=True)


LOOPBACK = Host("127.0.0.1")


class Hosts:
    """This process is on the host `here`. An isolated process can have one `Hosts`."""

    def __init__(self) -> None:
        if not is_isolated():
            raise RuntimeError("Hosts are made only in a process that `testkit.isolation` has started.")
        self.all: list[Host] = []
        self._cuts: list[list[str]] = []
        self._router = Host(_ROUTER, _new_namespace())
        with self._router.entered(), open("/proc/sys/net/ipv4/ip_forward", "w") as forwarding:
            forwarding.write("1")
        self._router.run(
            "nft -f -",
            "add table ip faults; add chain ip faults cuts { type filter hook forward priority 0; }",
        )
        self.here = self._connect(os.open(_OWN_NAMESPACE, os.O_RDONLY))

    def add(self) -> Host:
        return self._connect(_new_namespace())

    @contextmanager
    def partitioned(self, side: Iterable[Host], other_side: Iterable[Host]) -> Iterator[None]:
        """In the block no packet passes between the sides, and neither is told. Blocks can overlap."""
        near, far = (", ".join(host.ip for host in hosts) for hosts in (side, other_side))
        cut = [f"ip saddr {{ {a} }} ip daddr {{ {b} }} drop" for a, b in ((near, far), (far, near))]
        self._cuts.append(cut)
        try:
            self._apply_cuts()
            yield
        finally:
            self._cuts.remove(cut)
            self._apply_cuts()

    def vanished(self, host: Host) -> AbstractContextManager[None]:
        """Its processes run on. Kill them in the block for a host that has lost power."""
        return self.partitioned([host], self.all)

    def _apply_cuts(self) -> None:
        rules = [f"add rule ip faults cuts {rule}" for cut in self._cuts for rule in cut]
        self._router.run("nft -f -", "\n".join(["flush chain ip faults cuts", *rules]))

    def _connect(self, namespace: int) -> Host:
        number = len(self.all) + 1
        host, cable = Host(f"10.77.0.{number}", namespace), f"host{number}"
        self._router.run(
            "ip -batch -",
            f"""link add {cable} type veth peer name eth0 netns /proc/{os.getpid()}/fd/{namespace}
            address add {_ROUTER} peer {host.ip} dev {cable}
            link set {cable} up
            """.rstrip(),
        )
        host.run(
            "ip -batch -",
            f"""link set lo up
            address add {host.ip} peer {_ROUTER} dev eth0
            link set eth0 up
            route add {SUBNET} via {_ROUTER}
            """.rstrip(),
        )
        self.all.append(host)
        return host


def _new_namespace() -> int:
    with _coming_back():
        _call_libc("unshare", _CLONE_NEWNET)
        return os.open(_OWN_NAMESPACE, os.O_RDONLY)


@contextmanager
def _coming_back() -> Iterator[None]:
    with open(_OWN_NAMESPACE, "rb") as own:
        try:
            yield
        finally:
            _call_libc("setns", own.fileno(), _CLONE_NEWNET)


def _call_libc(function: str, *arguments: int) -> None:
    """`os` has these two only from Python 3.12."""
    if getattr(ctypes.CDLL(None, use_errno=True), function)(*arguments):
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
