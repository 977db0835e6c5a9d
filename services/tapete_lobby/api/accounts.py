"""AccountService."""

from contextlib import suppress
from dataclasses import dataclass

from grpc import StatusCode

from tapete.v1 import accounts_pb2 as pb
from tapete_lobby.accounts import blocking
from tapete_lobby.accounts.credentials import Credentials
from tapete_lobby.accounts.jwts import Jwts
from tapete_lobby.accounts.names import checked_name, names_of
from tapete_lobby.accounts.profiles import NameRules
from tapete_lobby.accounts.sign_in import SignIn
from tapete_lobby.bars import Bars
from tapete_lobby.errors import forbidden, refused
from tapete_lobby.model.players import Player, in_good_standing, known, present
from tapete_lobby.model.tickets import Reason
from tapete_lobby.personal_data import PersonalData
from tapete_lobby.play_limits import PlayerLimits
from tapete_lobby.storage.scopes import ACCOUNTS, of_player
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import TapeteError
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.rpc.access import ANY_ROLE, Caller, allow, without_token
from tapete_runtime.rpc.fields import check_batch, checked_id, checked_why, page_of, page_size, place_in

MOST_NAMES = 200


@dataclass
class AccountApi:
    store: LobbyStore
    sign_in: SignIn
    jwts: Jwts
    credentials: Credentials
    bars: Bars
    personal_data: PersonalData
    name_rules: NameRules
    limits: PlayerLimits

    @without_token
    async def sign_in_with_jwt(
        self, request: pb.SignInWithJwtRequest, caller: Caller
    ) -> pb.SignInWithJwtResponse:
        subject_hash = await self.jwts.subject_hash(request.jwt)
        return pb.SignInWithJwtResponse(session=await self.sign_in.account(subject_hash))

    @allow(Role.PLAYER)
    async def link_account(self, request: pb.LinkAccountRequest, caller: Caller) -> pb.LinkAccountResponse:
        try:
            subject_hash = await self.jwts.subject_hash(request.jwt)
        except TapeteError as error:
            if error.code is StatusCode.UNAUTHENTICATED:  # which would tell an app that its session is over
                error.code = StatusCode.INVALID_ARGUMENT
            raise

        async def link(uow: UnitOfWork) -> Player:
            player = in_good_standing(await uow.players.get(caller.id))
            if player.subject_hash not in (None, subject_hash):
                raise refused("ALREADY_LINKED", "You are linked to another account already.")
            if any(owner is not player for owner in await uow.players.having("subject_hash", [subject_hash])):
                sentence = "That account has a player already. Sign in with it instead."
                raise TapeteError(StatusCode.ALREADY_EXISTS, "ACCOUNT_TAKEN", sentence)
            player.subject_hash = subject_hash
            await self.credentials.inherit(uow, [player])
            if player.suspended:  # raising undoes the link
                raise forbidden("PLAYER_SUSPENDED", "The operator has suspended that account.")
            return player

        player = await self.store.transact([ACCOUNTS], link)
        await self.sign_in.open_accounts(
            [player]
        )  # if the wallet is away, the next sign-in or stake tells it
        if player.marks:
            with suppress(TapeteError):
                await self.limits.check_tickets(player.id)
        return pb.LinkAccountResponse(account=player.shown())

    @allow(Role.PLAYER)
    async def get_account(self, request: pb.GetAccountRequest, caller: Caller) -> pb.GetAccountResponse:
        async with self.store.read() as uow:
            return pb.GetAccountResponse(account=present(await uow.players.get(caller.id)).shown())

    @allow(Role.PLAYER)
    async def set_display_name(
        self, request: pb.SetDisplayNameRequest, caller: Caller
    ) -> pb.SetDisplayNameResponse:
        name = checked_name(request.display_name)
        self.name_rules.check_words(name)

        async def rename(uow: UnitOfWork) -> Player:
            player = in_good_standing(await uow.players.get(caller.id))
            await self.name_rules.rename(uow, player, name)
            return player

        player = await self.store.transact([], rename)
        return pb.SetDisplayNameResponse(account=player.shown())

    @allow(*ANY_ROLE)
    async def get_display_names(
        self, request: pb.GetDisplayNamesRequest, caller: Caller
    ) -> pb.GetDisplayNamesResponse:
        check_batch("player_ids", request.player_ids, MOST_NAMES)
        wanted = [checked_id("player_ids", player) for player in request.player_ids if player]
        async with self.store.read() as uow:
            return pb.GetDisplayNamesResponse(display_names=await names_of(uow.connection, wanted))

    @allow(Role.PLAYER)
    async def block_player(self, request: pb.BlockPlayerRequest, caller: Caller) -> pb.BlockPlayerResponse:
        async def block(uow: UnitOfWork) -> None:
            present(await uow.players.get(caller.id))
            await blocking.block(uow, caller.id, checked_id("player_id", request.player_id))
            await self.personal_data.part(uow, caller.id, request.player_id)

        await self.store.transact([of_player(caller.id), of_player(request.player_id)], block)
        return pb.BlockPlayerResponse()

    @allow(Role.PLAYER)
    async def unblock_player(
        self, request: pb.UnblockPlayerRequest, caller: Caller
    ) -> pb.UnblockPlayerResponse:
        async def unblock(uow: UnitOfWork) -> None:
            await uow.players.get(caller.id)
            await blocking.unblock(uow, caller.id, checked_id("player_id", request.player_id))

        await self.store.transact([of_player(caller.id)], unblock)
        return pb.UnblockPlayerResponse()

    @allow(Role.PLAYER)
    async def list_blocked_players(
        self, request: pb.ListBlockedPlayersRequest, caller: Caller
    ) -> pb.ListBlockedPlayersResponse:
        size, (after,) = page_size(request.page_size), place_in(request.page_token, "")
        async with self.store.read() as uow:
            blocked = [other for other in await blocking.blocked_by(uow, caller.id) if other > after]
        page, token = page_of(blocked, size, lambda other: [other])
        return pb.ListBlockedPlayersResponse(player_ids=page, next_page_token=token)

    @allow(Role.PLAYER, Role.OPERATOR)
    async def delete_account(
        self, request: pb.DeleteAccountRequest, caller: Caller
    ) -> pb.DeleteAccountResponse:
        player_id = caller.player(request.player_id)

        async def delete(uow: UnitOfWork) -> bool:
            player = known(await uow.players.get(player_id))
            if player.deleted:
                return False
            if caller.role is Role.PLAYER:
                in_good_standing(player)  # or deleting would be a way out of a suspension
            else:  # every other change of an operator's takes the whole store, so their numbers cannot clash
                await record_change(
                    uow.connection, caller.id, "delete account", player.id, checked_why(request.why)
                )
            self.credentials.erase(player)
            player.name, player.deleted = "", True
            uow.note_bar_change(player)
            await self.personal_data.erase(uow, player.id)
            await uow.withdraw_player(player.id, Reason.ACCOUNT_DELETED)
            return True

        if await self.store.transact([ACCOUNTS, of_player(player_id)], delete):
            await self.bars.try_now()
        return pb.DeleteAccountResponse()
