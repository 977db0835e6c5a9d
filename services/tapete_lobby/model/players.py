"""A player, as the lobby knows them. No other service has more than the id."""

import secrets
import unicodedata
from dataclasses import dataclass, field

from tapete.v1.accounts_pb2 import Account
from tapete_lobby.errors import forbidden, not_found
from tapete_runtime.clock import moment, now_ms

DODGES_COUNT_FOR_MS = 60 * 60_000
FIRST_DODGE_WAIT_MS, LONGEST_DODGE_WAIT_MS = 30_000, 15 * 60_000
_LONGEST_FOLDED = 48
"""So that one fits in a page token."""


def new_id() -> str:
    """For a player, ticket or table. Nobody can guess one, and none looks like a command's flag."""
    return secrets.token_hex(12)


def folded(name: str) -> str:
    """As names are searched: without case, accents, spaces or invisible characters."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(each for each in letters if unicodedata.category(each)[0] not in "MZC")[:_LONGEST_FOLDED]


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
    secret_mark: str | None = None
    subject_mark: str | None = None
    """Keyed hashes of the two credentials. A deleted player has them, and so has whoever brings one again."""
    bar_version: int = 0
    """Rises whenever `is_barred` may have changed."""
    dodged_at: str = ""
    """The times of the dodges in the hour up to the last, oldest first, with spaces between."""
    version: int = 0
    """Rises with each change to the player, their blocks included, and with each new ticket."""
    folded_name: str = ""
    """It is set as the player is saved."""
    suspended_until: int | None = None

    @property
    def is_barred(self) -> bool:
        return self.suspended or self.deleted

    @property
    def marks(self) -> list[str]:
        return [mark for mark in (self.secret_mark, self.subject_mark) if mark]

    @property
    def waits_until(self) -> int:
        """When the player may next join a public staked table. The first dodge in an hour costs no wait."""
        times = self.dodged_at.split()
        if len(times) < 2:
            return 0
        return int(times[-1]) + min(FIRST_DODGE_WAIT_MS << (len(times) - 2), LONGEST_DODGE_WAIT_MS)

    def add_dodges(self, *times: int) -> None:
        known = sorted({*map(int, self.dodged_at.split()), *times})
        self.dodged_at = " ".join(str(time) for time in known if time > known[-1] - DODGES_COUNT_FOR_MS)

    def shown(self) -> Account:
        return Account(
            player_id=self.id,
            display_name=self.name,
            linked=bool(self.subject_hash),
            created_ms=self.created_at,
            suspended=self.suspended,
            suspended_until_ms=self.suspended_until or 0,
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
        until = player.suspended_until or 0
        sentence = f"The operator has suspended this account{f' until {moment(until)}' if until else ''}."
        raise forbidden("PLAYER_SUSPENDED", sentence, player_id=player.id, until_ms=until)
    return player
