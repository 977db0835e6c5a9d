"""Wiring the parts of the lobby by which players reach each other."""

from tapete.v1 import notifications_pb2
from tapete_lobby.api.social.notifications import NotificationApi
from tapete_lobby.notifications.inboxes import KEPT_MS, Inboxes
from tapete_lobby.notifications.schema import notifications
from tapete_lobby.personal_data import PersonalData
from tapete_lobby.storage.expiry import Expiry
from tapete_lobby.storage.store import LobbyStore
from tapete_runtime.service import ServiceRuntime


def start(runtime: ServiceRuntime, store: LobbyStore, inboxes: Inboxes, expiry: Expiry) -> PersonalData:
    expiry.add(notifications.c.created_at, KEPT_MS)
    runtime.serve(
        notifications_pb2.DESCRIPTOR.services_by_name["NotificationService"], NotificationApi(store, inboxes)
    )
    return PersonalData()
