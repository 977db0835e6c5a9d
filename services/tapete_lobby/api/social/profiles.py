"""ProfileService."""

from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from tapete.v1 import profiles_pb2 as pb
from tapete_lobby.accounts import profiles
from tapete_lobby.accounts.names import checked_name
from tapete_lobby.errors import not_found
from tapete_lobby.model.players import in_good_standing, known, present
from tapete_lobby.records.history import statistics_of
from tapete_lobby.storage.schema import blocks
from tapete_lobby.storage.scopes import of_player
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.db.statements import among
from tapete_runtime.db.upgrade import Upgrade
from tapete_runtime.rpc.access import STAFF, Caller, allow
from tapete_runtime.rpc.fields import check_batch, checked_id, checked_why

MOST_PROFILES = 200

_viewer = sa.bindparam("viewer", type_=sa.Text)
_BLOCKED_EITHER_WAY = sa.union_all(
    sa.select(blocks.c.other).where(blocks.c.player == _viewer),
    sa.select(blocks.c.player).where(among(blocks.c.player, "players"), blocks.c.other == _viewer),
)


@dataclass
class ProfileApi:
    store: LobbyStore
    upgrade: Upgrade

    @allow(Role.PLAYER, *STAFF)
    async def get_profile(self, request: pb.GetProfileRequest, caller: Caller) -> pb.GetProfileResponse:
        player = checked_id("player_id", request.player_id) if request.player_id else caller.player("")
        async with self.store.read() as uow:
            shown, hidden = await _shown_to(uow, caller, [player])
            if not shown:
                raise not_found("UNKNOWN_PLAYER", "There is no such player.")
            games = [] if player in hidden else await statistics_of(uow.connection, player)
        records = [
            pb.GameRecord(
                game=each.game,
                played=each.played,
                won=each.won,
                abandoned=each.abandoned,
                best_score=each.best_score if each.HasField("best_score") else None,
                rating=each.rating if each.HasField("rating") else None,
            )
            for each in games
        ]
        return pb.GetProfileResponse(profile=shown[0], games=records)

    @allow(Role.PLAYER, *STAFF)
    async def get_profiles(self, request: pb.GetProfilesRequest, caller: Caller) -> pb.GetProfilesResponse:
        check_batch("player_ids", request.player_ids, MOST_PROFILES)
        wanted = dict.fromkeys(checked_id("player_ids", player) for player in request.player_ids if player)
        async with self.store.read() as uow:
            shown, _ = await _shown_to(uow, caller, wanted)
        return pb.GetProfilesResponse(profiles=shown)

    @allow(Role.PLAYER)
    async def set_avatar(self, request: pb.SetAvatarRequest, caller: Caller) -> pb.SetAvatarResponse:
        if not 0 <= request.avatar_id <= profiles.HIGHEST_AVATAR:
            raise invalid("avatar_id", f"avatar_id runs from 0 to {profiles.HIGHEST_AVATAR}.")
        await self.upgrade.require("avatars")

        async def change(uow: UnitOfWork) -> None:
            in_good_standing(await uow.players.get(caller.id))
            await profiles.set_avatar(uow, caller.id, request.avatar_id)

        await self.store.transact([of_player(caller.id)], change)
        return pb.SetAvatarResponse()

    @allow(Role.OPERATOR)
    async def reset_name(self, request: pb.ResetNameRequest, caller: Caller) -> pb.ResetNameResponse:
        player_id, why = checked_id("player_id", request.player_id), checked_why(request.why)
        await self.upgrade.require("the resetting of names")
        async with self.store.write() as uow:
            player = known(await uow.players.get(player_id))
            if player.name:
                await profiles.reset_name(uow, player)
                await record_change(uow.connection, caller.id, "reset name", player.id, why)
        return pb.ResetNameResponse()

    @allow(Role.OPERATOR)
    async def rename_player(self, request: pb.RenamePlayerRequest, caller: Caller) -> pb.RenamePlayerResponse:
        player_id, why = checked_id("player_id", request.player_id), checked_why(request.why)
        if not (name := checked_name(request.display_name)):
            raise invalid("display_name", "Give the new name.")
        await self.upgrade.require("the renaming of players")
        async with self.store.write() as uow:
            if (player := present(await uow.players.get(player_id))).name != name:
                if player.name:
                    await profiles.reset_name(uow, player)
                player.name = name
                await record_change(uow.connection, caller.id, "rename player", player.id, why)
        return pb.RenamePlayerResponse()


async def _shown_to(
    uow: UnitOfWork, caller: Caller, ids: Collection[str]
) -> tuple[list[pb.Profile], set[str]]:
    """Also gives those whom a block hides. They look like new players, so that a block is not given away."""
    players, stored = await uow.players.by_id(ids), await profiles.profiles_of(uow, ids)
    is_staff, hidden = caller.role in STAFF, set[str]()
    if not is_staff:
        hidden = {
            row[0] for row in await uow.connection.rows(_BLOCKED_EITHER_WAY, viewer=caller.id, players=ids)
        }
    shown = [
        pb.Profile(
            player_id=key, display_name=player.name, avatar_id=0 if key in hidden else stored[key].avatar
        )
        for key in ids
        if (player := players.get(key)) and not (player.deleted if is_staff else player.is_barred)
    ]
    return shown, hidden
