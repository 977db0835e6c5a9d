"""Wiring the parts of the lobby by which players reach each other, and protect themselves."""

from tapete.v1 import (
    chat_pb2,
    friends_pb2,
    invitations_pb2,
    notifications_pb2,
    own_data_pb2,
    play_limits_pb2,
    profiles_pb2,
    reports_pb2,
)
from tapete_lobby.api.social.chat import ChatApi
from tapete_lobby.api.social.friends import FriendApi
from tapete_lobby.api.social.invitations import InvitationApi
from tapete_lobby.api.social.notifications import NotificationApi
from tapete_lobby.api.social.own_data import OwnDataApi
from tapete_lobby.api.social.play_limits import PlayLimitApi
from tapete_lobby.api.social.profiles import ProfileApi
from tapete_lobby.api.social.reports import ReportApi
from tapete_lobby.chat.schema import chat_messages, chats
from tapete_lobby.chat.table_chat import TableChat
from tapete_lobby.friends.changes import PresenceChanges
from tapete_lobby.friends.online import OnlinePlayers
from tapete_lobby.friends.requests import FriendRequests
from tapete_lobby.friends.schema import friendships
from tapete_lobby.friends.watching import FriendWatchers
from tapete_lobby.invitations.keeper import InvitationKeeper
from tapete_lobby.notifications.inboxes import Inboxes
from tapete_lobby.notifications.reader import InboxReader
from tapete_lobby.notifications.retention import expire_notifications
from tapete_lobby.own_data.document import OwnData
from tapete_lobby.personal_data import PersonalData
from tapete_lobby.play_limits import PlayerLimits
from tapete_lobby.queues.unplayed_tickets import UnplayedTickets
from tapete_lobby.reports.review import count_open
from tapete_lobby.reports.schema import report_quotes, reports
from tapete_lobby.storage.expiry import Expiry
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.tournaments.entering import Entering
from tapete_runtime.service import ServiceRuntime


def start(
    runtime: ServiceRuntime,
    store: LobbyStore,
    inboxes: Inboxes,
    expiry: Expiry,
    keeper: InvitationKeeper,
    unplayed: UnplayedTickets,
    limits: PlayerLimits,
    entering: Entering,
) -> PersonalData:
    friends, reader = _start_friends(runtime, store, expiry), InboxReader(runtime, store, inboxes)
    expire_notifications(expiry)
    keeper.sweep(store)
    for module, api in (
        (invitations_pb2, InvitationApi(store, keeper.followers, unplayed)),
        (friends_pb2, friends),
        (notifications_pb2, NotificationApi(store, inboxes, reader, runtime.upgrade, friends.online)),
        (profiles_pb2, ProfileApi(store, runtime.upgrade)),
        (chat_pb2, _start_chat(runtime, store, expiry)),
        (reports_pb2, _start_reports(runtime, store, expiry)),
        (play_limits_pb2, PlayLimitApi(limits)),
        (own_data_pb2, OwnDataApi(store, OwnData(runtime, store, limits))),
    ):
        (service,) = module.DESCRIPTOR.services_by_name.values()
        runtime.serve(service, api)
    return PersonalData(friends.requests, entering)


def _start_chat(runtime: ServiceRuntime, store: LobbyStore, expiry: Expiry) -> ChatApi:
    chat = TableChat(runtime, store)
    for time in (chat_messages.c.sent_at, chats.c.changed_at):
        expiry.add(time, chat.kept_ms)
    return ChatApi(store, chat, runtime.upgrade)


def _start_reports(runtime: ServiceRuntime, store: LobbyStore, expiry: Expiry) -> ReportApi:
    for table in (report_quotes, reports):
        expiry.add(table.c.closed_at, round(runtime.settings.chat.closed_report_days * 86_400_000))

    async def count_open_reports() -> None:
        await count_open(runtime.db)

    runtime.every(5, count_open_reports)
    return ReportApi(runtime, store)


def _start_friends(runtime: ServiceRuntime, store: LobbyStore, expiry: Expiry) -> FriendApi:
    watchers = FriendWatchers(runtime)
    changes = PresenceChanges(runtime.hints, watchers.mark_stale)
    online = OnlinePlayers(runtime, changes, watchers.mark_all_stale)
    store.after_write.append(online.note_seats)
    expiry.add(friendships.c.due_at)
    return FriendApi(store, runtime.upgrade, FriendRequests(changes), online, watchers)
