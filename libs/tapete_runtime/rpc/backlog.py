"""How long calls wait inside gRPC before this process takes them. No handler can see that, so it calls itself."""

import time
from collections import deque
from contextlib import suppress
from typing import Any

from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from tapete_rpc.errors import TapeteError
from tapete_runtime.rpc.service_client import ServiceClient

_LONGEST_SECONDS = 1


class Backlog:
    def __init__(self, service_client: ServiceClient, own_service: str) -> None:
        self._service_client = service_client
        self._health: Any = HealthStub(service_client.channel(own_service))
        self._is_wanted = False
        self._waits = deque([0.0], maxlen=2)

    def seconds(self) -> float:
        """The shorter of the last two waits, since one stall is no backlog."""
        self._is_wanted = True
        return min(self._waits)

    async def measure(self) -> None:
        """Only if the figure has been asked for since the last time."""
        was_wanted, self._is_wanted, began = self._is_wanted, False, time.monotonic()
        if was_wanted:
            with suppress(TapeteError):
                await self._service_client.call(self._health.Check, HealthCheckRequest(), _LONGEST_SECONDS)
        self._waits.append(time.monotonic() - began)
