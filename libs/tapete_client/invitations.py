"""Private tables and rematches, and the lists of queues and rooms to join and tables to watch."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence

from tapete.v1 import lobby_pb2 as pb
from tapete_client import joining
from tapete_client.connection import Connection
from tapete_client.support import client_support
from tapete_client.table import Table


class InvitationCalls(Connection):
    """As with `join`, a Table is given once its match is in play, and cancelling the task cancels the ticket."""

    async def host(
        self,
        game: str,
        stake: int = 0,
        *,
        seats: int = 0,
        options: Mapping[str, int] | None = None,
        bot_seats: int = 0,
        entry: int = 0,
        partner: str = "",
        wait_for_start: bool = False,
        on_code: Callable[[str], object] | None = None,
    ) -> Table:
        """Set up a private table. `on_code` is given its invitation code, to pass on to the others.

        With `wait_for_start` it starts only on `private_tables.start`, which leaves time to choose seats.
        """
        told = ""

        def on_ticket(ticket: pb.Ticket) -> None:
            nonlocal told
            if on_code and ticket.invitation_code != told:
                on_code(told := ticket.invitation_code)

        numbers = {name: int(value) for name, value in (options or {}).items()}
        terms = pb.PrivateTable(options=numbers, bot_seats=bot_seats, wait_for_start=wait_for_start)
        request = pb.JoinRequest(
            game=game, stake=stake, seats=seats, entry=entry, partner_id=partner, host=terms
        )
        return await joining.join(self, request, on_ticket)

    async def invitation(self, code: str) -> pb.Invitation:
        """A private table's terms, and who waits there."""
        return (
            await self.call(
                self.lobby.GetInvitation, pb.GetInvitationRequest(code=code, support=client_support())
            )
        ).invitation

    async def accept(
        self,
        code: str,
        stake: int = 0,
        *,
        entry: int = 0,
        partner: str = "",
        on_ticket: joining.OnTicket | None = None,
    ) -> Table:
        """Sit at a private table, or come back to one. It is refused unless `stake` is the table's."""
        request = pb.JoinRequest(invitation_code=code, stake=stake, entry=entry, partner_id=partner)
        return await joining.join(self, request, on_ticket)

    async def rematch_offer(self, table_id: str) -> pb.Invitation:
        """The terms of a table's rematch, and who has asked for it."""
        request = pb.GetInvitationRequest(rematch_table_id=table_id, support=client_support())
        return (await self.call(self.lobby.GetInvitation, request)).invitation

    async def rematch(
        self, table_id: str, stake: int = 0, *, entry: int = 0, on_ticket: joining.OnTicket | None = None
    ) -> Table:
        """Play a table again, once all its players have asked to. It is refused unless `stake` is the table's."""
        request = pb.JoinRequest(rematch_table_id=table_id, stake=stake, entry=entry)
        return await joining.join(self, request, on_ticket)

    async def rooms(self) -> Sequence[pb.Room]:
        return (await self.call(self.lobby.ListRooms, pb.ListRoomsRequest(support=client_support()))).rooms

    async def queues(self) -> Sequence[pb.Queue]:
        """The public queues in which somebody waits."""
        return (await self.call(self.lobby.ListQueues, pb.ListQueuesRequest())).queues

    async def public_tables(self, game: str = "") -> AsyncIterator[pb.PublicTable]:
        """The matches that can be watched, newest first."""
        async for page in self.pages(
            self.lobby.ListPublicTables, pb.ListPublicTablesRequest(game=game, support=client_support())
        ):
            for table in page.tables:
                yield table
