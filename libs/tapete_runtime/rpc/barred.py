"""Who is suspended or deleted, as each process knows it from the lobby."""

from typing import Any

import structlog
from grpc import StatusCode

from tapete.v1.lobby_admin_pb2 import ListBarsRequest, ListedBar
from tapete.v1.lobby_admin_pb2_grpc import LobbyAdminServiceStub
from tapete_rpc.errors import TapeteError
from tapete_runtime.clock import now_ms
from tapete_runtime.rpc.service_client import ServiceClient

ASK_SECONDS = 2
_QUIET_FAILURES = 15
"""As many as a restart of the lobby may cause."""

_log = structlog.get_logger()


class BarredPlayers:
    def __init__(self, service_client: ServiceClient) -> None:
        self._service_client = service_client
        self._bars: dict[str, tuple[bool, int]] = {}
        """Whether each is deleted, and when their last token expires."""
        self.position = 0
        """Of the last change that it has heard of."""
        self._failures = 0

    def refusal(self, player: str) -> TapeteError | None:
        if not (bar := self._bars.get(player)):
            return None
        if bar[0]:
            return TapeteError(
                StatusCode.PERMISSION_DENIED, "ACCOUNT_DELETED", "This account has been deleted."
            )
        sentence = "The operator has suspended this account."
        return TapeteError(
            StatusCode.PERMISSION_DENIED, "PLAYER_SUSPENDED", sentence, metadata={"player_id": player}
        )

    async def ask_for_bars(self) -> None:
        """While the lobby does not answer, what it last said stands. That is no fault of this process."""
        lobby: Any = LobbyAdminServiceStub(self._service_client.channel("lobby"))
        try:
            while True:
                request = ListBarsRequest(after_position=self.position)
                page = await self._service_client.call(lobby.ListBars, request)
                for bar in page.bars:
                    self._take(bar)
                if not page.more:
                    self._failures = 0
                    return
        except TapeteError as error:
            self._failures += 1
            if self._failures == _QUIET_FAILURES:
                _log.warning("the lobby at lobby_address does not say who is barred", problem=str(error))

    def forget_expired(self) -> None:
        now = now_ms()
        self._bars = {player: bar for player, bar in self._bars.items() if bar[1] > now}

    def _take(self, bar: ListedBar) -> None:
        self.position = bar.position
        if bar.suspended or bar.deleted:
            self._bars[bar.player_id] = bar.deleted, bar.until_ms
        else:
            self._bars.pop(bar.player_id, None)
