"""Telling a service's other replicas which things have changed, so that they need not keep asking the store."""

import secrets
from collections.abc import Callable, Collection

from tapete_runtime.db.upgrade import Upgrade
from tapete_runtime.events.bus import Bus

POLL_S, UNAIDED_POLL_S = 2, 0.25


class Hints:
    """A hint is a topic and some keys, with no spaces in them. It may be lost, so whoever listens also polls."""

    def __init__(self, service: str, bus: Bus, upgrade: Upgrade) -> None:
        self._service = service
        self._bus = bus
        self._upgrade = upgrade
        self._replica = secrets.token_hex(8)
        self._listeners: dict[str, Callable[[list[str]], None]] = {}

    def listen(self, topic: str, listener: Callable[[list[str]], None]) -> None:
        self._listeners[topic] = listener

    def send(self, topic: str, keys: Collection[str]) -> None:
        """After the commit. This replica's own listener is not called."""
        self._bus.hint(self._service, " ".join([self._replica, topic, *keys]))

    def take(self, hint: str) -> None:
        replica, topic, *keys = hint.split(" ")
        if replica != self._replica and topic in self._listeners:
            self._listeners[topic](keys)

    def poll_s(self) -> float:
        """How often a listener should poll. No hints come while NATS is down, nor from replicas of 0.1.0."""
        return POLL_S if self._bus.is_up and self._upgrade.finished_at is not None else UNAIDED_POLL_S
