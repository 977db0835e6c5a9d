"""How long each of the notifications' SQL tables keeps a row."""

from tapete_lobby.notifications import schema
from tapete_lobby.notifications.coins import CREDITS_KEPT_MS
from tapete_lobby.notifications.inboxes import CLOSED_KEPT_MS, KEPT_MS
from tapete_lobby.storage.expiry import Expiry


def expire_notifications(expiry: Expiry) -> None:
    expiry.add(schema.notifications.c.created_at, KEPT_MS)
    expiry.add(schema.inboxes.c.closed_at, CLOSED_KEPT_MS)
    expiry.add(schema.announcements.c.expires_at, KEPT_MS)
    expiry.add(schema.told_credits.c.credited_at, CREDITS_KEPT_MS)
