"""Wiring the parts of the lobby that serve the staff."""

from tapete.v1 import figures_pb2, staff_pb2, webhooks_pb2
from tapete_lobby.api.operations.figures import FigureApi
from tapete_lobby.api.operations.staff import StaffApi
from tapete_lobby.api.operations.webhooks import WebhookApi
from tapete_lobby.catalogue import Catalogue
from tapete_lobby.operations.live_offers import LiveOffers
from tapete_lobby.operations.schema import staff_tokens
from tapete_lobby.storage.expiry import Expiry
from tapete_lobby.storage.store import LobbyStore
from tapete_runtime.service import ServiceRuntime

WEBHOOK_SECONDS = 0.5


async def start(runtime: ServiceRuntime, catalogue: Catalogue, store: LobbyStore, expiry: Expiry) -> None:
    await LiveOffers(runtime, catalogue, store).take_changed_settings()
    expiry.add(staff_tokens.c.expires_at)
    for module, api in (
        (staff_pb2, StaffApi(runtime)),
        (figures_pb2, FigureApi(runtime)),
        (webhooks_pb2, await _start_webhooks(runtime)),
    ):
        (service,) = module.DESCRIPTOR.services_by_name.values()
        runtime.serve(service, api)


async def _start_webhooks(runtime: ServiceRuntime) -> WebhookApi:
    senders = {}
    for name, webhook in runtime.settings.webhooks.items():
        from tapete_lobby.operations.webhooks import WebhookSender  # its HTTP client is slow to import

        sender = senders[name] = WebhookSender(runtime.db, name, webhook)
        await sender.begin()
        runtime.every(WEBHOOK_SECONDS, sender.send_webhook)
        runtime.after_stop.append(sender.close)
    return WebhookApi(senders)
