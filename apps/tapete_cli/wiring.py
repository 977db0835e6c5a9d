"""The four services, by name."""

import importlib
from contextlib import AbstractAsyncContextManager

from tapete_runtime.config.settings import SERVICES, Settings
from tapete_runtime.events.bus import Bus
from tapete_runtime.service import Service
from tapete_runtime.serving import Running, running


def service(name: str) -> Service:
    found: Service = importlib.import_module(f"tapete_{name}.service").SERVICE
    return found


def embedded(settings: Settings, bus: Bus | None = None) -> AbstractAsyncContextManager[Running]:
    """All four, in this process and on one port."""
    return running(settings, [service(name) for name in SERVICES], embedded=True, bus=bus)
