"""The bus on NATS: deliveries through a JetStream work queue, and receipts and hints straight to their readers.

Nothing here retries a message. One that is lost, or whose consumer fails, is still in its outbox.
"""

import asyncio
import contextlib
import math
import time
from functools import partial

import nats.errors
import structlog
from google.protobuf.message import DecodeError
from nats.aio.msg import Msg
from nats.js import api

from tapete.v1.events_pb2 import Delivery, DeliveryReceipt
from tapete_rpc.errors import TapeteError, unavailable
from tapete_runtime.config.settings import Tls
from tapete_runtime.events.bus import OnDelivery, OnHint, OnReceipt
from tapete_runtime.events.nats_servers import NatsClient, NatsServers, Stream
from tapete_runtime.jobs import stray_cancellation_as_error

_log = structlog.get_logger()
_FAILURES = (nats.errors.Error, TimeoutError, OSError, RuntimeError)
"""uvloop raises the last for a write to a socket that has closed, and the NATS client passes it on."""
_MOST_HINTS = 100
_SILENT_NODE = {"ping_interval": 1, "max_outstanding_pings": 2, "connect_timeout": 1}
"""A node that has vanished is left within 3 s."""
_STREAM_CHECK_SECONDS = 60
_ELECTION_SECONDS = 10
"""A consumer that has lost its leader should have another by then."""


class NatsBus:
    def __init__(
        self, urls: str, namespace: str, *, tls: Tls | None = None, replicas: int | None = None
    ) -> None:
        self._servers = NatsServers(urls, tls)
        self._namespace = namespace
        self._stream = Stream(namespace, self._subject("events", "*"), replicas)
        self._client = NatsClient()
        self._jetstream = self._client.jetstream(timeout=2)
        self._services: dict[str, tuple[OnDelivery, OnReceipt, OnHint]] = {}
        self._hints: asyncio.Queue[tuple[str, str]] = asyncio.Queue(_MOST_HINTS)
        self._is_listening = False
        self._last_problem = ""
        self._failing_since: dict[str, float] = {}

    @property
    def is_up(self) -> bool:
        return self._is_listening and self._client.is_connected

    def attach(self, service: str, on_delivery: OnDelivery, on_receipt: OnReceipt, on_hint: OnHint) -> None:
        self._services[service] = on_delivery, on_receipt, on_hint

    async def run(self) -> None:
        while True:
            try:
                await self._serve()
            except _FAILURES as error:
                await self._report(error)
            await asyncio.sleep(1)

    async def send(self, delivery: Delivery) -> None:
        try:
            await self._jetstream.publish(
                self._subject("events", delivery.consumer), delivery.SerializeToString()
            )
        except _FAILURES as error:
            raise unavailable("BUS_UNAVAILABLE", f"NATS did not take a delivery: {error!r}.") from None

    def hint(self, service: str, hint: str) -> None:
        if self.is_up and not self._hints.full():
            self._hints.put_nowait((service, hint))

    async def _serve(self) -> None:
        """One client's life. It reconnects by itself, but closes for good after some errors of the server's."""
        self._client = NatsClient()
        self._jetstream = self._client.jetstream(timeout=2)
        try:
            await self._servers.connect(
                self._client,
                max_reconnect_attempts=-1,
                reconnect_time_wait=1,
                error_cb=self._report,
                **_SILENT_NODE,
            )
            for service, (_, on_receipt, on_hint) in self._services.items():
                subject = self._subject("receipts", service)
                await self._client.subscribe(subject, queue=service, cb=partial(_take_receipt, on_receipt))
                await self._client.subscribe(self._subject("hints", service), cb=partial(_take_hint, on_hint))
            await self._make_stream()
            self._is_listening = True
            async with asyncio.TaskGroup() as tasks:
                hinting = tasks.create_task(self._send_hints())
                await asyncio.wait([tasks.create_task(self._consume(service)) for service in self._services])
                hinting.cancel()
        finally:
            self._is_listening = False
            with contextlib.suppress(*_FAILURES):
                await asyncio.wait_for(self._client.close(), 1)

    async def _send_hints(self) -> None:
        while not _is_cancelled():
            service, hint = await self._hints.get()
            with contextlib.suppress(*_FAILURES):
                await self._client.publish(self._subject("hints", service), hint.encode())

    async def _make_stream(self) -> None:
        await self._stream.keep(self._jetstream)

    async def _consume(self, service: str) -> None:
        while not (self._client.is_closed or _is_cancelled()):
            try:
                with stray_cancellation_as_error():
                    await self._make_stream()
                    await self._drop_if_leaderless(service)
                    await self._pull(service)
            except _FAILURES as error:
                self._failing_since.setdefault(service, time.monotonic())
                await self._report(error)
                await asyncio.sleep(0.5)

    async def _drop_if_leaderless(self, service: str) -> None:
        """In NATS 2.9, a consumer that was raised from one replica may never elect a second leader."""
        if time.monotonic() > self._failing_since.get(service, math.inf) + _ELECTION_SECONDS:
            del self._failing_since[service]
            await self._stream.drop_silent_consumer(self._jetstream, service)

    async def _pull(self, service: str) -> None:
        """Until the connection is new: a server that came back may have lost the stream."""
        subject, config = self._subject("events", service), api.ConsumerConfig(ack_wait=5, max_deliver=2)
        subscription = await self._jetstream.pull_subscribe(subject, service, self._namespace, config)
        reconnects = self._client.stats["reconnects"]
        self._last_problem, checked = "", time.monotonic()
        self._failing_since.pop(service, None)
        try:
            while reconnects == self._client.stats["reconnects"] and not _is_cancelled():
                if time.monotonic() > checked + _STREAM_CHECK_SECONDS:  # the cluster may have grown
                    await self._make_stream()
                    checked = time.monotonic()
                try:
                    (message,) = await subscription.fetch(1, timeout=1)
                except TimeoutError:
                    await subscription.consumer_info()  # fails if the stream has gone
                else:
                    await self._deliver(service, message)
        finally:
            with contextlib.suppress(*_FAILURES):
                await subscription.unsubscribe()

    async def _deliver(self, service: str, message: Msg) -> None:
        try:
            receipt = await self._services[service][0](Delivery.FromString(message.data))
            await self._client.publish(
                self._subject("receipts", receipt.producer), receipt.SerializeToString()
            )
        except (TapeteError, DecodeError) as error:
            await self._report(error)
        await message.ack()

    def _subject(self, kind: str, service: str) -> str:
        return f"{self._namespace}.{kind}.{service}"

    async def _report(self, error: Exception) -> None:
        if (problem := f"{type(error).__name__}: {error}") != self._last_problem:
            self._last_problem = problem
            _log.warning("events are held up", problem=problem)


def _is_cancelled() -> bool:
    """The NATS client can swallow a cancellation, and a task group sends only one."""
    task = asyncio.current_task()
    return bool(task and task.cancelling())


async def _take_receipt(on_receipt: OnReceipt, message: Msg) -> None:
    on_receipt(DeliveryReceipt.FromString(message.data))


async def _take_hint(on_hint: OnHint, message: Msg) -> None:
    on_hint(message.data.decode())
