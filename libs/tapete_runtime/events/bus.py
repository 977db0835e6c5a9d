"""How events travel between services. A bus may lose, repeat and reorder: the outbox makes up for that."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from tapete.v1.events_pb2 import Delivery, DeliveryReceipt

OnDelivery = Callable[[Delivery], Awaitable[DeliveryReceipt]]
OnReceipt = Callable[[DeliveryReceipt], None]
OnHint = Callable[[str], None]


class Bus(Protocol):
    @property
    def is_up(self) -> bool: ...

    def attach(self, service: str, on_delivery: OnDelivery, on_receipt: OnReceipt, on_hint: OnHint) -> None:
        """Called for each service of this process, before `run`."""

    async def run(self) -> None:
        """Until cancelled."""

    async def send(self, delivery: Delivery) -> None:
        """Raises a passing TapeteError if it could not."""

    def hint(self, service: str, hint: str) -> None:
        """To every replica of the service, if that can be done now."""


class LocalBus:
    """For four services in one process."""

    is_up = True

    def __init__(self) -> None:
        self._consumers: dict[str, OnDelivery] = {}
        self._producers: dict[str, OnReceipt] = {}

    def attach(self, service: str, on_delivery: OnDelivery, on_receipt: OnReceipt, on_hint: OnHint) -> None:
        self._consumers[service], self._producers[service] = on_delivery, on_receipt

    async def run(self) -> None:
        """Deliveries are made by their senders."""

    async def send(self, delivery: Delivery) -> None:
        if consumer := self._consumers.get(delivery.consumer):
            self._producers[delivery.producer](await consumer(delivery))

    def hint(self, service: str, hint: str) -> None:
        """There is no other replica."""
