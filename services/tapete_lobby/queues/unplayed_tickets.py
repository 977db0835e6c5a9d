"""The limit on tickets that come to nothing. Each leaves a row here for a day, and rows in the wallet for good."""

from tapete_runtime.config.settings import Limits
from tapete_runtime.limits.rate_limit import RateLimit, past_limit


class UnplayedTickets:
    def __init__(self, limits: Limits) -> None:
        self._most = limits.unplayed_tickets_per_hour
        self._rate = RateLimit(self._most / 3600, self._most)

    def check(self, player: str) -> None:
        """Before a join."""
        if wait := self._rate.peek(player):
            raise past_limit("unplayed_tickets_per_hour", self._most, wait)

    def count(self, player: str) -> None:
        self._rate.wait_for(player)
