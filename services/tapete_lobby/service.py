"""Wiring the lobby."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from tapete.v1 import accounts_pb2, lobby_admin_pb2, lobby_pb2, records_pb2, tournaments_pb2
from tapete_lobby import event_handler, metrics, operations_wiring, social_wiring
from tapete_lobby.accounts.credentials import Credentials
from tapete_lobby.accounts.jwts import Jwts
from tapete_lobby.accounts.profiles import NameRules
from tapete_lobby.accounts.sign_in import SignIn
from tapete_lobby.after_restore import AFTER_RESTORE
from tapete_lobby.api.accounts import AccountApi
from tapete_lobby.api.listings import QueueCounts
from tapete_lobby.api.lobby import LobbyApi
from tapete_lobby.api.operations.admin import LobbyAdminApi
from tapete_lobby.api.records import RecordApi
from tapete_lobby.api.tournaments import TournamentApi
from tapete_lobby.bars import Bars, note_every_bar
from tapete_lobby.catalogue import Catalogue
from tapete_lobby.figures import pairs, totals
from tapete_lobby.handoff.holds import StakeHolds
from tapete_lobby.handoff.restore_cleanup import RestoreCleanup
from tapete_lobby.handoff.seat_checker import SeatChecker
from tapete_lobby.handoff.table_opener import TableOpener
from tapete_lobby.invitations.keeper import InvitationKeeper
from tapete_lobby.notifications.inboxes import Inboxes
from tapete_lobby.operations.player_search import fold_every_name
from tapete_lobby.operations.suspensions import Suspensions
from tapete_lobby.play_limits import PlayerLimits
from tapete_lobby.queues.admission import Admission
from tapete_lobby.queues.load_shedding import LoadShedder
from tapete_lobby.queues.seating import Seating
from tapete_lobby.queues.ticket_service import TicketService
from tapete_lobby.queues.ticket_watchers import TicketWatchers
from tapete_lobby.queues.unplayed_tickets import UnplayedTickets
from tapete_lobby.queues.upkeep import Upkeep
from tapete_lobby.records.feed import Entry
from tapete_lobby.records.projections import Projections, begin_rebuild
from tapete_lobby.storage.expiry import Expiry
from tapete_lobby.storage.schema import allowances, bar_list, closed_tickets, tickets
from tapete_lobby.storage.store import Alarms, LobbyStore
from tapete_lobby.tournaments.director import Director
from tapete_lobby.tournaments.entering import Entering
from tapete_lobby.tournaments.relay import StepRelay, oldest_unsent_result
from tapete_lobby.tournaments.schedules import Schedules
from tapete_lobby.tournaments.store import TournamentStore
from tapete_lobby.tournaments.views import Views
from tapete_runtime.db.statements import Connection
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.rpc.backlog import Backlog
from tapete_runtime.service import Service, ServiceRuntime


async def start(runtime: ServiceRuntime) -> None:
    settings = runtime.settings
    catalogue = Catalogue(settings)

    # What every write ends with: seating players, moving tournaments on, and telling of it.
    watchers = TicketWatchers(runtime.db, runtime.hints, settings.clocks)
    keeper, tournaments, inboxes = InvitationKeeper(runtime), TournamentStore(runtime), Inboxes(runtime)
    director = Director(tournaments, settings.clocks)
    seating = Seating(settings, catalogue, watchers, runtime.upgrade, keeper, director)
    store = LobbyStore(runtime.db, seating.seat_players, inboxes.deliver, watchers.tell_everywhere)

    # From a Join to a table.
    upkeep, alarms = Upkeep(store, watchers, tournaments.due), store.alarms
    stakes, seat_checker = StakeHolds(runtime, store), SeatChecker(runtime)
    opener, backlog = TableOpener(runtime.service_client, store), Backlog(runtime.service_client, "lobby")
    shedder, unplayed = LoadShedder(settings.limits, store, backlog), UnplayedTickets(settings.limits)
    admission = Admission(settings, shedder, catalogue, store, watchers, seat_checker, tournaments)
    ticket_service = TicketService(store, watchers, upkeep, stakes, seat_checker, runtime.stopping)
    entering = Entering(store, tournaments, stakes, catalogue, settings)

    # Players' accounts.
    credentials = await Credentials.load(runtime.db)
    sign_in, jwts = SignIn(runtime, store, credentials), Jwts(settings.sign_in)
    bars, limits, expiry = Bars(runtime, store), PlayerLimits(runtime, store, entering), Expiry(runtime.db)
    personal_data = social_wiring.start(runtime, store, inboxes, expiry, keeper, unplayed, limits, entering)
    name_rules, suspensions = NameRules(settings.names), Suspensions(store, bars, entering)
    await operations_wiring.start(runtime, catalogue, store, expiry)

    counts, cleanup = QueueCounts(store), RestoreCleanup(store, opener, seat_checker)
    for module, api in {
        lobby_pb2: LobbyApi(catalogue, store, sign_in, admission, ticket_service, unplayed, counts),
        accounts_pb2: AccountApi(store, sign_in, jwts, credentials, bars, personal_data, name_rules, limits),
        records_pb2: RecordApi(runtime),
        lobby_admin_pb2: LobbyAdminApi(
            store, ticket_service, cleanup, bars, runtime, tournaments, suspensions, jwts
        ),
        tournaments_pb2: _start_tournaments(
            runtime, catalogue, store, tournaments, entering, sign_in, limits
        ),
    }.items():
        (service,) = module.DESCRIPTOR.services_by_name.values()
        runtime.serve(service, api)
    runtime.consumer = partial(event_handler.consume, store, director)
    runtime.upgrade.steps.append(partial(_finish_upgrade, alarms))
    runtime.before_stop.append(watchers.wake_all)

    async def measure() -> None:
        await metrics.measure(runtime.db)

    runtime.when(alarms.table_decided, opener.open_decided)
    runtime.when(alarms.tournament_table_decided, opener.open_for_tournaments)
    runtime.when(alarms.table_due, opener.try_again)
    runtime.when(alarms.ticket_due, upkeep.match_due_queues)
    runtime.when(tournaments.due, upkeep.match_due_tournaments)
    runtime.when(alarms.hold_released, stakes.release_due)
    runtime.when(alarms.bar_changed, bars.carry_changes)
    runtime.when(alarms.feed_grew, Projections(runtime.db, figures=_record_figures).catch_up)
    runtime.when(watchers.hinted, watchers.read_hinted)
    runtime.when(Alarm(poll_s=runtime.hints.poll_s), watchers.poll)
    runtime.every(watchers.renewal_s, upkeep.renew_watched)
    runtime.every(0.25, backlog.measure)
    runtime.every(5, measure)
    runtime.every(5, suspensions.end_suspensions)
    for table in (closed_tickets, allowances, bar_list):
        expiry.add(table.c.due_at)
    runtime.every(30, expiry.delete_expired)


def _start_tournaments(
    runtime: ServiceRuntime,
    catalogue: Catalogue,
    store: LobbyStore,
    tournaments: TournamentStore,
    entering: Entering,
    sign_in: SignIn,
    limits: PlayerLimits,
) -> TournamentApi:
    schedules, relay, views = Schedules(store, tournaments), StepRelay(runtime), Views(store)
    runtime.oldest_cause = oldest_unsent_result
    runtime.when(tournaments.has_steps, relay.relay_steps)
    runtime.when(tournaments.has_begun, schedules.open_due)
    runtime.every(30, entering.release_abandoned)
    return TournamentApi(
        runtime, catalogue, store, tournaments, views, entering, schedules, relay, sign_in, limits
    )


async def _record_figures(connection: Connection, entries: Sequence[Entry]) -> None:
    await totals.record(connection, entries)
    await pairs.record(connection, entries)


async def _finish_upgrade(alarms: Alarms, connection: Connection, who: str, why: str) -> None:
    """0.1.0 ranked barred players and private tables."""
    await note_every_bar(connection)
    await begin_rebuild(connection)
    await fold_every_name(connection)
    connection.after_commit += [alarms.bar_changed.ring, alarms.feed_grew.ring]


_LATEST_TIMES = [sa.select(sa.func.max(tickets.c.created_at))]
SERVICE = Service(
    "lobby",
    Path(__file__).parent / "storage" / "migrations",
    start,
    AFTER_RESTORE,
    sign_of_use="players",
    latest_times=_LATEST_TIMES,
)
