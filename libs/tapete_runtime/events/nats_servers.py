"""Connecting to NATS, and keeping the stream there."""

import ssl
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import structlog
from nats.aio.client import Client
from nats.js import JetStreamContext, api
from nats.js.errors import APIError, NotFoundError, ServiceUnavailableError

from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.pem_files import socket_tls
from tapete_runtime.config.settings import Tls, nats_urls_in

_USUAL_REPLICAS = 3
_STREAM_BYTES = 64 * 2**20
_STREAM_SECONDS = 120
"""By then the outbox has sent a newer copy, so a consumer that was down does not come back to a pile of them."""

_log = structlog.get_logger()


class NatsClient(Client):
    async def _attempt_reconnect(self) -> None:
        """Its own would first wait 30 s for a node that has vanished to answer TLS's farewell."""
        transport: Any = self._transport
        with suppress(AttributeError):
            transport._io_writer.transport.abort()
        await super()._attempt_reconnect()


class NatsServers:
    def __init__(self, urls: str, tls: Tls | None = None) -> None:
        self._urls = nats_urls_in(urls)
        self._login: dict[str, Any] = {}
        parts = [_split(url) for url in self._urls]
        if len(logins := {login for login, _ in parts if login}) == 1:  # the client would not decode it
            user, has_password, password = map(unquote, logins.pop().partition(":"))
            self._login = {"user": user, "password": password} if has_password else {"token": user}
            self._urls = [url for _, url in parts]
        self._tls: ssl.SSLContext | None = None
        if tls and tls.authority:
            self._tls = socket_tls(tls)
            self._tls.load_default_certs()  # the services' own authority need not be that of a hosted NATS

    async def connect(self, client: Client, **options: Any) -> None:
        if self._tls:
            client.options["tls"] = self._tls  # as an argument, it would demand TLS of a nats:// URL too
        await client.connect(self._urls, **self._login, **options)


class Stream:
    """Its consumers have as many replicas as it has."""

    def __init__(self, name: str, subjects: str, replicas: int | None) -> None:
        self._name = name
        self._subjects = subjects
        self._replicas = replicas
        self._last_refusal = ""

    async def keep(self, jetstream: JetStreamContext) -> None:
        """Make it if it is gone, and raise its replicas if they are too few. Payouts do not wait for more nodes."""
        wanted = self._replicas or _USUAL_REPLICAS
        try:
            config = (await jetstream.stream_info(self._name)).config
        except NotFoundError:
            config = api.StreamConfig(
                name=self._name,
                subjects=[self._subjects],
                retention=api.RetentionPolicy.WORK_QUEUE,
                max_bytes=_STREAM_BYTES,
                max_age=_STREAM_SECONDS,
            )
            try:
                await jetstream.add_stream(config, num_replicas=wanted)
            except APIError as refusal:
                await jetstream.add_stream(config)
                self._report(refusal)
            return
        if (config.num_replicas or 1) < wanted:
            try:
                await jetstream.update_stream(config, num_replicas=wanted)
            except APIError as refusal:
                self._report(refusal)

    async def drop_silent_consumer(self, jetstream: JetStreamContext, consumer: str) -> None:
        """Its messages stay in the stream for the next one."""
        try:
            await jetstream.consumer_info(self._name, consumer)
        except (TimeoutError, ServiceUnavailableError):
            _log.warning("a NATS consumer has no leader, and is made again", consumer=consumer)
            await jetstream.delete_consumer(self._name, consumer)

    def _report(self, refusal: APIError) -> None:
        if self._replicas and str(refusal) != self._last_refusal:
            self._last_refusal = str(refusal)
            _log.warning("the NATS stream has fewer replicas than nats_replicas", problem=refusal.description)


def _split(url: str) -> tuple[str, str]:
    """What is before the `@`, and the URL without that."""
    scheme, _, rest = url.partition("://")
    login, _, place = rest.rpartition("@")
    port = place.rstrip("/").rpartition("]")[2].partition(":")[2]
    if not place or (port and not (port.isdecimal() and int(port) < 2**16)):
        raise SetupError("The setting nats_url is wrong: each URL must end in HOST or HOST:PORT.")
    return login, f"{scheme}://{place}"
