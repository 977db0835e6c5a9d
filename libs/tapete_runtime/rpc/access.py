"""Who may call a method. One that states no role is closed."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from grpc import StatusCode

from tapete_rpc.errors import TapeteError, invalid
from tapete_runtime.auth.tokens import Identity, Role
from tapete_runtime.config.settings import SERVICES, ServiceName
from tapete_runtime.limits.budget import OVERDRAFT, Budget
from tapete_runtime.rpc.fields import checked_id

Method = TypeVar("Method", bound=Callable[..., Any])

ANY_ROLE = tuple(role for role in Role if role is not Role.BACK_END)
"""But for the operator's back end, which has only credits, debits and the feed."""
STAFF = (Role.OPERATOR, Role.SUPPORT)
"""Those who may look at any player and match."""


class Caller(NamedTuple):
    role: Role | None
    """None where the method needs no token."""
    id: str
    headers: Mapping[str, Any]
    peer: Callable[[], str]
    """Gives the connection's address, as gRPC spells it: `ipv4:127.0.0.1:51234`."""
    budget: Budget | None = None
    """The player's, or the address's if there is no good token. None for staff and services."""
    identity: Identity | None = None

    def charge(self, seconds: float) -> None:
        """Count work that is done for the caller outside the call's own task, such as in a shared one.

        The call's own task, its messages and its statements are charged without this.
        """
        if self.budget:
            self.budget.charge(seconds)

    async def pace(self) -> None:
        """Wait while the caller is in debt."""
        if self.budget:
            await self.budget.pace()

    async def give_way(self) -> None:
        """Between two slices of long work: wait one turn of the event loop, and while the overdraft is used up."""
        await asyncio.sleep(0)
        if self.budget:
            await self.budget.pace(OVERDRAFT)

    def player(self, asked: str) -> str:
        """Whose data a request is about: a player's own, or whoever the staff name."""
        if self.role is not Role.PLAYER:
            if not asked:
                raise invalid("player_id", "Say which player.")
            return checked_id("player_id", asked)
        if asked not in ("", self.id):
            raise TapeteError(StatusCode.PERMISSION_DENIED, "NOT_YOURS", "You can only ask about yourself.")
        return self.id


def allow(*callers: Role | ServiceName) -> Callable[[Method], Method]:
    """Marks the method for an RPC. It takes the request and the Caller. `Role.SERVICE` stands for all four."""
    services = frozenset(SERVICES if Role.SERVICE in callers else set(callers).intersection(SERVICES))
    roles = frozenset(each if isinstance(each, Role) else Role.SERVICE for each in callers)

    def mark(method: Method) -> Method:
        method.roles, method.services = roles, services  # type: ignore[attr-defined]
        return method

    return mark


def without_token(method: Method) -> Method:
    method.roles = None  # type: ignore[attr-defined]
    return method


def for_own_match(when: Callable[[Any], bool] = lambda request: True) -> Callable[[Method], Method]:
    """Marks a method by which a player takes part in their own match, if `when` holds for its first request.

    Such a stream outlives a bar, and any call of such a method may overdraw the player's budget.
    """

    def mark(method: Method) -> Method:
        method.is_own_match = when  # type: ignore[attr-defined]
        return method

    return mark
