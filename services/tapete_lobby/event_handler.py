"""What the lobby does with the other services' events, which come in any order and any number of times."""

from collections.abc import Sequence

from tapete.v1.events_pb2 import END_KIND_ABORTED, DomainEvent, MatchEnded, SeatLeft
from tapete.v1.table_pb2 import OPEN_STATE_ABORTED
from tapete_lobby.handoff.table_opener import record_openings
from tapete_lobby.model.tickets import Stage
from tapete_lobby.notifications.coins import tell_credits, tell_winnings
from tapete_lobby.queues.admission import has_earned_its_place
from tapete_lobby.queues.dodging import note_dodge
from tapete_lobby.records import feed
from tapete_lobby.storage.scopes import FEED
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.director import Director
from tapete_lobby.tournaments.store import scope_of
from tapete_log.rulings import dodgers
from tapete_log.tournaments.tables import tournament_of


async def consume(store: LobbyStore, director: Director, events: Sequence[DomainEvent]) -> None:
    ends = [event.match_ended for event in events if event.HasField("match_ended")]
    left = [event.seat_left for event in events if event.HasField("seat_left")]
    credited = [event.players_credited for event in events if event.HasField("players_credited")]
    aborted = {match.table_id: OPEN_STATE_ABORTED for match in ends if match.kind == END_KIND_ABORTED}

    async def take(uow: UnitOfWork) -> bool:
        await record_openings(uow, aborted)
        new = await feed.append(uow.connection, events)
        tell_winnings(uow, new)
        await tell_credits(uow, credited)
        # A settlement can bring the news of an end first.
        ended = ends + [entry.match_ended for entry in new if entry.HasField("match_ended")]
        await _free_seats(uow, {each.table_id: each for each in ended if each.table_id not in aborted}, left)
        await director.take_results(uow, ends)
        return bool(new)

    tournaments = {tournament_of(match.table_id) for match in ends} - {""}
    if await store.transact([FEED, *map(scope_of, tournaments)], take):
        store.alarms.feed_grew.ring()


async def _free_seats(uow: UnitOfWork, ended: dict[str, MatchEnded], left: list[SeatLeft]) -> None:
    """A seat is freed only by its own table's id: the player may be at the next table already."""
    seats = {(seat.player_id, table) for table, match in ended.items() for seat in match.seats}
    seats |= {(seat.player_id, seat.table_id) for seat in left}
    for ticket in await uow.tickets.having("player", {player for player, _ in seats}):
        before = ended.get(ticket.requeued_from)
        if ticket.stage in (Stage.OPENING, Stage.SEATED) and (ticket.player, ticket.table_id) in seats:
            uow.finish(ticket)
            if ticket.table_id in ended and ticket.player in dodgers(ended[ticket.table_id]):
                await note_dodge(uow, ticket)
        elif before and ticket.stage < Stage.SEATED and not has_earned_its_place(before, ticket.player):
            ticket.queued_at = ticket.created_at
    await uow.end_tables(ended)
