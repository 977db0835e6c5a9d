"""An invitation with its places, as one transaction has loaded them."""

from collections.abc import Collection
from dataclasses import dataclass

from tapete.v1 import invitations_pb2 as pb
from tapete_lobby.errors import not_found
from tapete_lobby.invitations.seat_plan import seat_plan
from tapete_lobby.model.invitations import Invitation, Place, Standing
from tapete_lobby.model.tickets import Reason, Ticket
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import TapeteError


@dataclass
class WaitingTable:
    """A change is saved only if the table's queue is matched, so call `touch` with it."""

    uow: UnitOfWork
    invitation: Invitation
    rows: dict[str, Place]
    """By player, in the order in which they came. Those who have been removed, or have just left, are here too."""

    @property
    def places(self) -> list[Place]:
        return [place for place in self.rows.values() if place.is_kept]

    @property
    def present(self) -> list[Place]:
        return [place for place in self.rows.values() if place.standing == Standing.HERE]

    def place_of(self, player: str) -> Place | None:
        place = self.rows.get(player)
        return place if place and place.is_kept else None

    def touch(self) -> None:
        self.uow.queues_to_match.add(self.invitation.id)

    async def tickets(self) -> list[Ticket]:
        """Those that have no table yet."""
        queue = self.invitation.id
        return [ticket for ticket in (await self.uow.queues([queue]))[queue] if ticket.is_waiting]

    async def send_away(self, place: Place, reason: Reason) -> None:
        """End a place, and refund its ticket if it has one."""
        for ticket in await self.tickets():
            if ticket.player == place.player:
                self.uow.refund(ticket, reason)
        self.vacate(place)
        if reason == Reason.REMOVED:
            place.standing = Standing.REMOVED

    def vacate(self, place: Place) -> None:
        """A table that loses its host starts by itself, and one that loses everyone is closed."""
        place.standing, place.seat, place.partner, place.fewest_seats = Standing.LEFT, None, "", 0
        if place.player == self.invitation.host:
            self.invitation.host, self.invitation.waits_for_start = "", False
        if not self.places:
            self.invitation.closed = True
        self.touch()

    def shown(self) -> pb.WaitingTable:
        invitation = self.invitation
        state = pb.WAITING_STATE_STARTED if invitation.table_id else pb.WAITING_STATE_WAITING
        return pb.WaitingTable(
            code=invitation.code,
            state=pb.WAITING_STATE_CLOSED if invitation.closed else state,
            game=invitation.game,
            stake=invitation.stake,
            seats=invitation.seats,
            bot_seats=invitation.bot_seats,
            host_id=invitation.host,
            waits_for_start=invitation.waits_for_start,
            in_pairs=invitation.in_pairs,
            players=map(_shown, self.places),
            partners_apart=seat_plan(self.present, invitation.seats) is None,
            expires_ms=0 if self.present else invitation.due_at,
        )


def _shown(place: Place) -> pb.WaitingPlayer:
    return pb.WaitingPlayer(
        player_id=place.player,
        here=place.standing == Standing.HERE,
        seat=place.seat,
        partner_id=place.partner,
        fewest_seats=place.fewest_seats,
    )


async def load_tables(uow: UnitOfWork, queues: Collection[str]) -> dict[str, WaitingTable]:
    """By queue, expired ones included. A private queue that was made before the upgrade was finished has none."""
    tables = {key: WaitingTable(uow, each, {}) for key, each in (await uow.invitations.by_id(queues)).items()}
    await uow.places.having("invitation", tables)
    for place in sorted(uow.places.known.values(), key=lambda each: each.came_at):
        if place.invitation in tables:
            tables[place.invitation].rows[place.player] = place
    return tables


async def load_table(uow: UnitOfWork, queue: str) -> WaitingTable | None:
    """None if it has expired."""
    table = (await load_tables(uow, [queue])).get(queue)
    return table if table and table.invitation.due_at > uow.now else None


async def tables_of(uow: UnitOfWork, player: str) -> list[WaitingTable]:
    """Every one that has a row for the player, whatever its state, in the order in which they came."""
    own = sorted(await uow.places.having("player", [player]), key=lambda each: each.came_at)
    tables = await load_tables(uow, [place.invitation for place in own])
    return [tables[place.invitation] for place in own if place.invitation in tables]


async def waiting_for(uow: UnitOfWork, player: str) -> list[WaitingTable]:
    """Those that the player could come back to, oldest first."""
    return [
        table
        for table in await tables_of(uow, player)
        if table.invitation.is_waiting and table.invitation.due_at > uow.now and table.place_of(player)
    ]


def unknown_invitation() -> TapeteError:
    return not_found("UNKNOWN_INVITATION", "No table is waiting under that code. It may have started.")
