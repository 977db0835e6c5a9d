"""A player's account: signing in with the operator's JWT, names, blocks and deletion."""

from collections.abc import Awaitable, Callable, Iterable
from functools import cached_property

from tapete.v1 import accounts_pb2 as pb
from tapete.v1.accounts_pb2_grpc import AccountServiceStub
from tapete.v1.lobby_pb2 import Session
from tapete_client.connection import Connection

_MOST_NAMES = 200


class AccountCalls(Connection):
    @cached_property
    def accounts(self) -> AccountServiceStub:
        return AccountServiceStub(self.channel("lobby"))

    async def sign_in_with_jwt(self, jwt: str | Callable[[], Awaitable[str]]) -> None:
        """Pass a function that fetches a fresh JWT, and the client stays signed in after this one has expired."""

        async def sign_in() -> Session:
            request = pb.SignInWithJwtRequest(jwt=jwt if isinstance(jwt, str) else await jwt())
            return (await self.call(self.accounts.SignInWithJwt, request)).session

        await self.keep_signed_in(sign_in)

    async def link_account(self, jwt: str) -> pb.Account:
        """From now on that account's JWTs sign in as this guest."""
        return (await self.call(self.accounts.LinkAccount, pb.LinkAccountRequest(jwt=jwt))).account

    async def account(self) -> pb.Account:
        return (await self.call(self.accounts.GetAccount, pb.GetAccountRequest())).account

    async def set_display_name(self, name: str) -> pb.Account:
        request = pb.SetDisplayNameRequest(display_name=name)
        return (await self.call(self.accounts.SetDisplayName, request)).account

    async def display_names(self, player_ids: Iterable[str]) -> dict[str, str]:
        """By player id. Those who have no name are left out."""
        wanted, names = list(player_ids), dict[str, str]()
        for start in range(0, len(wanted), _MOST_NAMES):
            request = pb.GetDisplayNamesRequest(player_ids=wanted[start : start + _MOST_NAMES])
            names.update((await self.call(self.accounts.GetDisplayNames, request)).display_names)
        return names

    async def block(self, player_id: str) -> None:
        await self.call(self.accounts.BlockPlayer, pb.BlockPlayerRequest(player_id=player_id))

    async def unblock(self, player_id: str) -> None:
        await self.call(self.accounts.UnblockPlayer, pb.UnblockPlayerRequest(player_id=player_id))

    async def blocked(self) -> list[str]:
        pages = self.pages(self.accounts.ListBlockedPlayers, pb.ListBlockedPlayersRequest())
        return [player async for page in pages for player in page.player_ids]

    async def delete_account(self, player_id: str = "", why: str = "") -> None:
        """For good. Only an operator names a player, and says why."""
        await self.call(self.accounts.DeleteAccount, pb.DeleteAccountRequest(player_id=player_id, why=why))
        self._sign_in = None  # signing in again would make a new player
