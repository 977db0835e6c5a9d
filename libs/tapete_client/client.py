"""One player's, operator's or auditor's client."""

import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import aclosing
from functools import cached_property
from pathlib import Path

from tapete.v1 import jackpot_pb2, lobby_pb2, table_pb2, wallet_pb2
from tapete_client import joining
from tapete_client.accounts import AccountCalls
from tapete_client.exporting import take_export
from tapete_client.invitations import InvitationCalls
from tapete_client.lobby_admin import LobbyAdminCalls
from tapete_client.records import RecordCalls
from tapete_client.social.chat import Chat
from tapete_client.social.friends import Friends
from tapete_client.social.notifications import Notifications
from tapete_client.social.own_data import OwnData
from tapete_client.social.play_limits import Limits
from tapete_client.social.private_tables import PrivateTables
from tapete_client.social.profiles import Profiles
from tapete_client.social.reports import Reports
from tapete_client.support import client_support
from tapete_client.table import Table
from tapete_client.tournaments import Tournaments


class Client(AccountCalls, InvitationCalls, RecordCalls, LobbyAdminCalls):
    """Every method retries what is worth retrying, and raises TapeteError for the rest."""

    @cached_property
    def profiles(self) -> Profiles:
        return Profiles(self)

    @cached_property
    def friends(self) -> Friends:
        return Friends(self)

    @cached_property
    def notifications(self) -> Notifications:
        return Notifications(self)

    @cached_property
    def chat(self) -> Chat:
        return Chat(self)

    @cached_property
    def reports(self) -> Reports:
        return Reports(self)

    @cached_property
    def limits(self) -> Limits:
        return Limits(self)

    @cached_property
    def private_tables(self) -> PrivateTables:
        return PrivateTables(self)

    @cached_property
    def own_data(self) -> OwnData:
        return OwnData(self)

    @cached_property
    def tournaments(self) -> Tournaments:
        return Tournaments(self)

    async def sign_in_guest(self, device_secret: str | None = None) -> str:
        """Gives the device secret, a new one if none was passed. Keep it to be the same player next time."""
        request = lobby_pb2.SignInGuestRequest(device_secret=device_secret or secrets.token_urlsafe(32))

        async def sign_in() -> lobby_pb2.Session:
            return (await self.call(self.lobby.SignInGuest, request)).session

        await self.keep_signed_in(sign_in)
        return request.device_secret

    async def games(self) -> Sequence[lobby_pb2.GameOffer]:
        return (
            await self.call(self.lobby.ListGames, lobby_pb2.ListGamesRequest(support=client_support()))
        ).games

    async def join(
        self,
        game: str,
        stake: int = 0,
        *,
        seats: int = 0,
        entry: int = 0,
        bots: bool = False,
        partner: str = "",
        on_ticket: joining.OnTicket | None = None,
    ) -> Table:
        """Queue, sit down, and return once the match is in play. Cancelling the task cancels the ticket.

        With `bots`, an unstaked table of bots starts at once, and a staked queue falls back on one after a wait.
        `partner` is a player to be paired with, who joins the same game and stake and names this one.
        """
        wanted = lobby_pb2.BOTS_AFTER_WAIT if stake else lobby_pb2.BOTS_NOW
        request = lobby_pb2.JoinRequest(
            game=game,
            stake=stake,
            seats=seats,
            entry=entry,
            partner_id=partner,
            bots=wanted if bots else lobby_pb2.BOTS_UNSPECIFIED,
        )
        return await joining.join(self, request, on_ticket)

    async def tickets(self) -> Sequence[lobby_pb2.Ticket]:
        """Where this player is queued or seated."""
        return (await self.call(self.lobby.ListTickets, lobby_pb2.ListTicketsRequest())).tickets

    async def cancel(self, ticket_id: str) -> lobby_pb2.Ticket:
        return (
            await self.call(self.lobby.CancelTicket, lobby_pb2.CancelTicketRequest(ticket_id=ticket_id))
        ).ticket

    async def resume(self, table_id: str, seed: bytes = b"") -> Table:
        """Take up a seat again. The seed is needed only if the match has yet to start."""
        return await joining.sit(self, table_id, seed)

    async def watch(self, table_id: str) -> Table:
        """Follow a public table as a spectator."""
        table = Table(self, table_id, spectate=True)
        await table.described()
        return table

    async def balance(self, player_id: str = "") -> wallet_pb2.Balance:
        """Only an operator names a player."""
        return (
            await self.call(self.wallet.GetBalance, wallet_pb2.GetBalanceRequest(player_id=player_id))
        ).balance

    async def balances(self) -> AsyncIterator[wallet_pb2.Balance]:
        """The balance now, and whenever it changes."""
        last = None
        async with aclosing(
            self.follow(self.wallet.WatchBalance, wallet_pb2.WatchBalanceRequest)
        ) as responses:
            async for response in responses:
                if response.balance != last:
                    yield (last := response.balance)

    async def statement(self, player_id: str = "") -> AsyncIterator[wallet_pb2.StatementLine]:
        """Newest first."""
        request = wallet_pb2.ListStatementRequest(player_id=player_id)
        async for page in self.pages(self.wallet.ListStatement, request):
            for line in page.lines:
                yield line

    async def claim_daily_grant(self) -> wallet_pb2.ClaimDailyGrantResponse:
        return await self.call(self.wallet.ClaimDailyGrant, wallet_pb2.ClaimDailyGrantRequest())

    async def claim_top_up(self) -> wallet_pb2.ClaimTopUpResponse:
        """For a player who is broke."""
        return await self.call(self.wallet.ClaimTopUp, wallet_pb2.ClaimTopUpRequest())

    async def grants(self) -> wallet_pb2.GetGrantsResponse:
        """What the operator gives, and when this player can next have it."""
        return await self.call(self.wallet.GetGrants, wallet_pb2.GetGrantsRequest())

    async def pools(
        self, game: str = "", *, seats: int = 0, all_seats: bool = False
    ) -> Sequence[jackpot_pb2.Pool]:
        """In streak games each seat count has a pool. By default those of four seats are given."""
        request = jackpot_pb2.ListPoolsRequest(game=game, seats=seats, all_seats=all_seats)
        return (await self.call(self.jackpot.ListPools, request)).pools

    async def watch_pools(
        self, game: str = "", *, seats: int = 0, all_seats: bool = False
    ) -> AsyncIterator[Sequence[jackpot_pb2.Pool]]:
        """The jackpots now, and whenever one changes."""
        last, request = None, jackpot_pb2.WatchPoolsRequest(game=game, seats=seats, all_seats=all_seats)
        async with aclosing(self.follow(self.jackpot.WatchPools, lambda: request)) as responses:
            async for response in responses:
                if response != last:
                    yield (last := response).pools

    async def streaks(
        self, player_id: str = "", *, seats: int = 0, all_seats: bool = False
    ) -> Sequence[jackpot_pb2.Streak]:
        """Each seat count has its own streak. By default those of four seats are given."""
        request = jackpot_pb2.ListStreaksRequest(player_id=player_id, seats=seats, all_seats=all_seats)
        return (await self.call(self.jackpot.ListStreaks, request)).streaks

    async def adjust(self, player_id: str, amount: int, why: str, key: str | None = None) -> int:
        """For operators: credit a player, or with a negative amount debit. Gives the balance afterwards."""
        adjustment = wallet_pb2.Adjustment(
            key=key or secrets.token_hex(16), player_id=player_id, amount=amount, why=why
        )
        return (await self.call(self.wallet.Adjust, wallet_pb2.AdjustRequest(adjustment=adjustment))).balance

    async def export(
        self,
        folder: Path | str,
        period: int | None = None,
        on_progress: Callable[[str, int], object] | None = None,
    ) -> int:
        """For auditors: write the next period, or an earlier one again, into a folder. Gives its number."""
        return await take_export(self, Path(folder), period, on_progress)

    async def retention(self) -> table_pb2.Retention:
        """For operators: how far logs are pruned, and how far they can be."""
        return (await self.call(self.table.GetRetention, table_pb2.GetRetentionRequest())).retention

    async def prune_logs(self, through_period: int, why: str) -> table_pb2.Retention:
        """For operators: delete the logs of exported periods for good. It returns once that has begun."""
        request = table_pb2.PruneLogsRequest(through_period=through_period, why=why)
        return (await self.call(self.table.PruneLogs, request)).retention
