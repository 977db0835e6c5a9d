import signal
import socket
import subprocess
import sys

import pytest

from testkit.hosts import Hosts
from testkit.isolation import call_isolated


def reaches(source, target):
    """A refusal raises: a cut must be silent."""
    with target.entered():
        listener = socket.create_server((target.ip, 0))
    with listener, source.entered(), socket.socket() as caller:
        caller.settimeout(0.2)
        try:
            caller.connect(listener.getsockname())
        except TimeoutError:
            return False
        return True


def cut_and_heal():
    hosts = Hosts()
    a, b, c = hosts.add(), hosts.add(), hosts.here
    with hosts.partitioned([a], [b]):
        with hosts.vanished(b):
            assert [reaches(b, c), reaches(c, b), reaches(a, c)] == [False, False, True]
        assert [reaches(a, b), reaches(b, a), reaches(b, c)] == [False, False, True]
    assert reaches(a, b)


def test_a_cut_is_silent_and_parts_only_its_sides_until_it_ends():
    call_isolated(cut_and_heal)


def test_no_host_is_made_in_the_machines_own_network():
    with pytest.raises(RuntimeError, match="only in a process"):
        Hosts()


def test_a_failure_in_isolation_fails_the_caller():
    with pytest.raises(AssertionError, match="int failed"):
        call_isolated(int, "one")


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_nothing_outlives_the_caller(how, tmp_path, monkeypatch):
    call_isolated(int)  # skips where it is not allowed
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    daemon = ["sh", "-c", "setsid sleep 600 & echo started; wait"]
    script = (
        "import signal; from testkit.isolation import run_isolated\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # a shell's background job ignores it
        f"run_isolated({daemon})"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as caller:
        assert caller.stdout.readline() == b"started\n"
        caller.send_signal(getattr(signal, how))
        caller.communicate(timeout=60)  # the daemon holds the pipe open for as long as it lives
    assert how == "SIGKILL" or not list(tmp_path.iterdir())
