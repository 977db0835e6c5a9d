import signal
import socket

import psycopg
import pytest

from testkit.programs import wait_until
from testkit.servers import Postgres


def test_postgresql_is_stopped_without_waiting_for_a_silent_caller_that_it_meant_to_refuse():
    """To wait would take ten minutes, and so pass the limit on a test's time."""
    with Postgres(["--authentication_timeout=600"]) as server, psycopg.connect(server.url) as session:
        server.process.send_signal(signal.SIGTERM)  # it refuses callers, and waits for the session
        wait_until(lambda: not server._answers(), "A refusal")
        with socket.create_connection((server.host.ip, server.port), timeout=30) as silent:
            assert not server._answers()  # so the silent one, which came first, has been taken in
            server.stop()
            assert silent.recv(1) == b""
        with pytest.raises(psycopg.OperationalError):
            session.execute("SELECT 1")
