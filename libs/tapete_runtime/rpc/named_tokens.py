"""Whether a named token of the staff's may still be used, as each process learns it from the lobby."""

import math
import time
from typing import Any

from grpc import StatusCode

from tapete.v1.staff_pb2 import CheckStaffTokenRequest
from tapete.v1.staff_pb2_grpc import StaffServiceStub
from tapete_rpc.errors import TapeteError, unavailable
from tapete_runtime.rpc.service_client import ServiceClient

FRESH_SECONDS = 2.0
"""How long the lobby's answer is taken on trust."""
STALE_SECONDS = 30.0
"""The same, while the lobby cannot be asked. After that the token waits, since it may have been revoked."""


class NamedTokens:
    def __init__(self, service_client: ServiceClient) -> None:
        self._service_client = service_client
        self._answers: dict[str, tuple[bool, float]] = {}
        """Whether each was good, and when the lobby was asked."""

    async def refusal(self, token_id: str) -> TapeteError | None:
        is_good, asked_at = self._answers.get(token_id, (False, -math.inf))
        if (now := time.monotonic()) - asked_at >= FRESH_SECONDS:
            lobby: Any = StaffServiceStub(self._service_client.channel("lobby"))
            try:
                asked = CheckStaffTokenRequest(id=token_id)
                is_good = (await self._service_client.call(lobby.CheckStaffToken, asked, timeout=1)).good
                self._answers[token_id] = is_good, now
            except TapeteError:
                if now - asked_at >= STALE_SECONDS:
                    sentence = (
                        "The lobby, which knows whether this token is revoked, cannot be reached. Try again."
                    )
                    return unavailable("SERVICE_UNAVAILABLE", sentence, 1)
        if is_good:
            return None
        return TapeteError(
            StatusCode.UNAUTHENTICATED, "TOKEN_INVALID", "The token has been revoked. Ask for another."
        )

    def forget_stale(self) -> None:
        oldest = time.monotonic() - STALE_SECONDS
        self._answers = {key: answer for key, answer in self._answers.items() if answer[1] > oldest}
