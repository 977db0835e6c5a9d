"""Running a program in Linux namespaces of its own, with no way out to the machine's network.

They have no names, so runs cannot clash. When the program or its caller ends, however that happens, the kernel ends
every process in them, and drops their interfaces, routes and rules.
"""

import asyncio
import inspect
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from testkit.programs import NotInstalled, wait_until

_OUTER_NETWORK = "TESTKIT_OUTER_NETWORK"
_PACKAGES = {"setpriv": "util-linux", "unshare": "util-linux", "ip": "iproute2", "nft": "nftables"}
_PROBE = "ip link add near type veth peer name far && nft add table ip probe"


def is_isolated() -> bool:
    return _OUTER_NETWORK in os.environ and os.environ[_OUTER_NETWORK] != _own_network()


def can_isolate() -> bool:
    try:
        _checked_variables()
    except NotInstalled:
        return False
    return True


def run_isolated(command: Sequence[str], stdin: bytes | None = None) -> int:
    """Gives the exit status. Raises NotInstalled if this machine does not allow it."""
    variables = _checked_variables()
    scratch = Path(tempfile.mkdtemp(prefix="tapete-"))
    try:
        scratch.chmod(0o711)  # PostgreSQL may run as another user
        variables["TMPDIR"] = str(scratch)
        return subprocess.run(_isolating(command), env=variables, input=stdin).returncode
    finally:
        wait_until(lambda: _is_removed(scratch), "The removal of the run's files")


def call_isolated(function: Callable[..., object], *arguments: object) -> None:
    """Calls a module's function or coroutine function in a new, isolated process. Fails if it raises."""
    call = pickle.dumps(sys.path) + pickle.dumps((function, arguments))
    status = run_isolated([sys.executable, "-m", __name__], call)
    assert status == 0, f"{function.__name__} failed: its traceback is in the error output."


def _checked_variables() -> dict[str, str]:
    """The environment for an isolated program, once a trial of one has worked."""
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/sbin"])
    if missing := {package for name, package in _PACKAGES.items() if not shutil.which(name, path=path)}:
        raise NotInstalled(f"Hosts need Linux, and these are not installed: {', '.join(sorted(missing))}.")
    variables = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    variables |= {"PATH": path, _OUTER_NETWORK: _own_network()}
    probe = subprocess.run(_isolating(["sh", "-c", _PROBE]), env=variables, capture_output=True, text=True)
    if probe.returncode:
        why = " ".join(probe.stderr.split())
        raise NotInstalled(f"This machine does not allow network namespaces with nftables ({why}).")
    return variables


def _own_network() -> str:
    return os.readlink("/proc/thread-self/ns/net")


def _isolating(command: Sequence[str]) -> list[str]:
    as_user = ["--map-current-user", "--keep-caps"] if os.geteuid() else []
    return [
        *("setpriv", "--pdeathsig", "KILL"),
        *("unshare", *as_user, "--net", "--ipc", "--pid", "--mount-proc", "--fork", "--kill-child"),
        *("sh", "-c", 'ip link set lo up && exec "$@"', "sh", *command),
    ]


def _is_removed(folder: Path) -> bool:
    """Processes that are being killed can still be writing to it."""
    shutil.rmtree(folder, ignore_errors=True)
    return not folder.exists()


def _answer_call() -> None:
    sys.path[:] = pickle.load(sys.stdin.buffer)
    function, arguments = pickle.load(sys.stdin.buffer)
    if inspect.iscoroutine(result := function(*arguments)):
        asyncio.run(result)


if __name__ == "__main__":
    _answer_call()
