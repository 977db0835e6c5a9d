"""A player, as the lobby knows them. No other service has more than the id."""

import secrets
from dataclasses import dataclass, field

from tapete.v1.accounts_pb2 import Account
from tapete_lobby.errors import forbidden, not_found
from tapete_runtime.clock import now_ms


def new_id() -> str:
    """For a player, ticket or table. Nobody can guess one, and none looks like a command's flag."""
    return secrets.token_hex(12)


@dataclass
class Player:
    id: str = field(default_factory=new_id)
    secret_hash: str | None = None
    subject_hash: str | None = None
    """Of their account in the operator's own sign-in service."""
    name: str = ""
    created_at: int = field(default_factory=now_ms)
    match_number: int = 0
    """Of the last staked table that was decided for them."""
    has_wallet: bool = False
    suspended: bool = False
    deleted: bool = False

    def shown(self) -> Account:
        return Account(
            player_id=self.id,
            display_name=self.name,
            linked=bool(self.subject_hash),
            created_ms=self.created_at,
            suspended=self.suspended,
        )


def known(player: Player | None) -> Player:
    if player is None:
        raise not_found("UNKNOWN_PLAYER", "There is no such player.")
    return player


def present(player: Player | None) -> Player:
    player = known(player)
    if player.deleted:
        raise forbidden("ACCOUNT_DELETED", "This account has been deleted.")
    return player


def in_good_standing(player: Player | None) -> Player:
    player = present(player)
    if player.suspended:
        raise forbidden("PLAYER_SUSPENDED", "The operator has suspended this account.")
    return player
