"""Commands that work on the databases themselves."""

from contextlib import nullcontext
from typing import TYPE_CHECKING

from tapete_cli.options import Config, Data, run, settings_from
from tapete_cli.output import say

if TYPE_CHECKING:
    from tapete_runtime.settings import Settings


def migrate(data: Data = None, config: Config = None) -> None:
    """Bring every service's schema up to this version. It is safe to repeat, and while older replicas run."""
    run(_migrate(settings_from(config, data=data)))


async def _migrate(settings: "Settings") -> None:
    from tapete_cli.wiring import service
    from tapete_runtime import schema
    from tapete_runtime.database import Database
    from tapete_runtime.listening import holding_folder
    from tapete_runtime.serving import reaching_database
    from tapete_runtime.settings import SERVICES

    with nullcontext() if settings.database_url else holding_folder(settings.data):
        for name in SERVICES:
            db = Database(settings, name)
            try:
                async with reaching_database():
                    await schema.migrate(db, service(name).migrations)
                    say(f"{name}: revision {await schema.stored_revision(db)}")
            finally:
                await db.close()
