"""Wiring the lobby."""

from functools import partial
from pathlib import Path

from tapete.v1 import accounts_pb2, lobby_admin_pb2, lobby_pb2, records_pb2
from tapete_lobby import events, measures
from tapete_lobby.accounts_api import AccountApi
from tapete_lobby.admin_api import LobbyAdminApi
from tapete_lobby.admission import Admission
from tapete_lobby.api import LobbyApi
from tapete_lobby.attendance import POLL_S, Attendance
from tapete_lobby.box_office import BoxOffice
from tapete_lobby.catalogue import Catalogue
from tapete_lobby.desk import Desk
from tapete_lobby.jwts import Jwts
from tapete_lobby.opening import Opener
from tapete_lobby.pressure import Pressure
from tapete_lobby.projections import Projections
from tapete_lobby.records_api import RecordApi
from tapete_lobby.restoring import Restorer
from tapete_lobby.seating import Seating
from tapete_lobby.sign_in import SignIn
from tapete_lobby.stakes import Stakes
from tapete_lobby.vacancies import Vacancies
from tapete_runtime.backlog import Backlog
from tapete_runtime.node import Node, Service


async def start(node: Node) -> None:
    settings = node.settings
    catalogue = Catalogue(settings)
    attendance = Attendance(node.db, settings.clocks)
    desk = Desk(node.db, Seating(settings, catalogue, attendance), attendance)
    stakes, opener, vacancies = Stakes(node, desk), Opener(node.peers, desk), Vacancies(node)
    backlog = Backlog(node.peers.channel("lobby"))
    admission = Admission(Pressure(settings.limits, desk, backlog), catalogue, desk, attendance, vacancies)
    box_office = BoxOffice(desk, attendance, stakes, vacancies, node.stopping)
    sign_in = SignIn(node, desk)

    for module, api in (
        (lobby_pb2, LobbyApi(catalogue, desk, sign_in, admission, box_office)),
        (accounts_pb2, AccountApi(desk, sign_in, Jwts(settings.sign_in))),
        (records_pb2, RecordApi(node)),
        (lobby_admin_pb2, LobbyAdminApi(desk, box_office, Restorer(desk, opener, vacancies))),
    ):
        (service,) = module.DESCRIPTOR.services_by_name.values()
        node.serve(service, api)
    node.consumer = partial(events.consume, desk)
    node.before_stop.append(attendance.wake_all)

    async def measure() -> None:
        await measures.measure(node.db)

    node.every(0, opener.open_decided)
    node.every(0, stakes.release_due)
    node.every(POLL_S, attendance.poll)
    node.every(attendance.renewal_s, attendance.renew)
    node.every(0.2, desk.keep_time)
    node.every(0.25, backlog.measure)
    node.every(0.25, opener.try_again)
    node.every(0.5, Projections(node.db).catch_up)
    node.every(5, measure)
    node.every(30, desk.forget)


SERVICE = Service("lobby", Path(__file__).with_name("migrations"), start)
