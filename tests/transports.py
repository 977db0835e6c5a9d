"""Marks that run a test over the socket as well as over gRPC. A transport knows no store, so SQLite alone serves."""

import pytest

from testkit.harness import SOCKET, TRANSPORTS

each_transport = pytest.mark.parametrize("sqlite_store", TRANSPORTS, indirect=True)
each_store_and_transport = pytest.mark.parametrize("store", ["sqlite", "postgresql", SOCKET], indirect=True)
