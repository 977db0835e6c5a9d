"""What the lobby keeps about a player beside their account, for when they delete it or block someone.

Each part of the lobby that stores such data has a line here. Its step runs in the write that makes the change.
"""

from dataclasses import dataclass

from tapete_lobby.accounts import blocking, profiles
from tapete_lobby.chat import messages
from tapete_lobby.friends.requests import FriendRequests
from tapete_lobby.invitations import own_places
from tapete_lobby.notifications import inboxes
from tapete_lobby.reports import review
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.entering import Entering


@dataclass
class PersonalData:
    friends: FriendRequests
    entering: Entering

    async def erase(self, uow: UnitOfWork, player: str) -> None:
        await blocking.unblock_all(uow, player)
        await profiles.erase(uow, player)
        await self.friends.erase(uow, player)
        await own_places.erase(uow, player)
        await self.entering.withdraw_from_all(uow, player)
        await inboxes.erase(uow, player)
        await messages.erase(uow, player)
        await review.erase(uow, player)

    async def part(self, uow: UnitOfWork, player: str, blocked: str) -> None:
        """End all that there is between two players, both ways."""
        await self.friends.part(uow, player, blocked)
        await own_places.part(uow, player)
        await inboxes.withdraw_between(uow, player, blocked)
