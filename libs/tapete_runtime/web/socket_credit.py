"""How much a socket may send that no call pays for."""

import time

from tapete_runtime.limits.budget import OVERDRAFT, Budget
from tapete_runtime.limits.budgets import Budgets

FIRST_CREDIT, MOST_CREDIT = 400, 2000
FIRST_CREDIT_IN_DEBT = 30
_EARNED_BY_A_FRAME, _BYTES_THAT_EARN_ONE = 5, 256
_EARNED_BY_A_SECOND, _EARNED_BY_A_SECOND_IN_DEBT = 4, 0.5
_PRICE_OF_ONE, _PRICE_OF_A_SOCKET = 25e-6, 1.5e-3
_SHORT_LIFE = 10


class Credit:
    """Each read, message and frame costs one. A frame that somebody pays for earns more, and so does time.

    What is lost is charged to the client's address, and an address in debt gets little. So more sockets buy no more.
    """

    def __init__(self, budgets: Budgets, network: str) -> None:
        self.player: Budget | None = None
        """That of the last player to use the socket, who pays too. Otherwise they would have two budgets to spend."""
        self._budgets = budgets
        self._network = network
        self._began = self._earned_until = time.monotonic()
        self.left: float = FIRST_CREDIT_IN_DEBT if self.address_wait() else FIRST_CREDIT
        self._settled: float = self.left

    def address_wait(self) -> float:
        """Seconds until its address is out of debt."""
        budget = self._budgets.addresses.get(self._network)
        return budget.wait() if budget else 0

    def count_read(self) -> None:
        """It first earns for the time that has passed."""
        now = time.monotonic()
        if (seconds := now - self._earned_until) >= 1:
            rate = _EARNED_BY_A_SECOND_IN_DEBT if self.address_wait() else _EARNED_BY_A_SECOND
            self.left = self._settled = min(self.left + rate * seconds, MOST_CREDIT)
            self._earned_until = now
        self.left -= 1

    def earn(self, size: int) -> None:
        """For a frame that was paid for, with a request of this size."""
        self.left = min(self.left + _EARNED_BY_A_FRAME + size // _BYTES_THAT_EARN_ONE, MOST_CREDIT)

    def forfeit(self) -> None:
        """For a frame that its address could not pay for. That is dearer than one that is ignored."""
        self.left -= _EARNED_BY_A_FRAME

    def settle(self) -> None:
        if self.left < self._settled:
            self._charge((self._settled - self.left) * _PRICE_OF_ONE)
        self._settled = self.left

    def end(self) -> None:
        """A socket that lasts is free, so that a school's players can all connect at once."""
        if time.monotonic() < self._began + _SHORT_LIFE:
            self._charge(_PRICE_OF_A_SOCKET)

    def _charge(self, seconds: float) -> None:
        """Never so far into debt that others at the address could not sign in."""
        budget = self._budgets.of_address(self._network)
        if not budget.wait(OVERDRAFT / 2):
            budget.charge(seconds)
        if self.player:
            self.player.charge(seconds)
