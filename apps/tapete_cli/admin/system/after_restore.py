"""Handing the four services, and the SDK's client, to the runtime's steps after a restore."""

from tapete_cli.wiring import service
from tapete_client import Client
from tapete_runtime.backup.after_restore import run_restore_steps
from tapete_runtime.config.settings import SERVICES, Settings
from tapete_runtime.restore_steps import RestoreReport


async def clear_up(settings: Settings, who: str, why: str) -> RestoreReport:
    services = [service(name) for name in SERVICES]
    return await run_restore_steps(
        settings, services, lambda address, token: Client(address, token=token), who, why
    )
