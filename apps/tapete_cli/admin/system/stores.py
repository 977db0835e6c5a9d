"""Commands that work on the databases themselves."""

from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.admin.operator_command import Why
from tapete_cli.options import Config, Data, run, settings_from, user_name
from tapete_commands.output import Failure, Json, print_json, progress, say, warn
from tapete_runtime.clock import moment

if TYPE_CHECKING:
    from tapete_runtime.config.settings import Settings

Folder = Annotated[Path, typer.Argument(metavar="DIR")]


def migrate(
    roles: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Give each service a PostgreSQL role, and write its URL to DIR/SERVICE/database-url.",
        ),
    ] = None,
    new_passwords: Annotated[
        bool, typer.Option("--new-passwords", help="With --roles: change the passwords that they have.")
    ] = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Bring every service's schema up to this version. It is safe to repeat, and while older replicas run."""
    settings = settings_from(config, data=data)
    if (roles and not settings.database_url) or (new_passwords and not roles):
        raise Failure("--roles needs the setting database_url, and --new-passwords needs --roles.", 2)
    run(_migrate(settings))
    if roles:
        from tapete_runtime.backup.postgres_stores import PostgresStores
        from tapete_runtime.backup.service_roles import make_roles

        with PostgresStores(settings).connected() as connection:
            files = make_roles(connection, settings, roles, new_passwords=new_passwords)
        say(f"Each service's database URL is in its file: {', '.join(map(str, files))}.")


async def _migrate(settings: "Settings") -> None:
    from tapete_cli.wiring import service
    from tapete_runtime.config.settings import SERVICES
    from tapete_runtime.db.migrate import newest_revision
    from tapete_runtime.rpc.ports import holding_folder
    from tapete_runtime.serving import reaching_database
    from tapete_runtime.store_set import prepare_stores

    services = [service(name) for name in SERVICES]
    with nullcontext() if settings.database_url else holding_folder(settings.data):
        async with reaching_database():
            revisions = await prepare_stores(settings, services, may_migrate=True)
    for each in services:
        say(f"{each.name}: revision {max(revisions[each.name], newest_revision(each.migrations))}")
    if made := [name for name, revision in revisions.items() if not revision]:
        warn(f"These stores were made new: {', '.join(made)}.")


def backup(folder: Folder, data: Data = None, config: Config = None) -> None:
    """Copy all four services' stores, as they are at one instant, into a new folder. Play goes on."""
    from tapete_runtime.backup.folder import take_backup

    with progress("Copying the stores"):
        manifest = take_backup(settings_from(config, data=data), folder)
    say(f"The backup of {moment(manifest.taken_at)} is in {folder}. It holds secrets: keep it private.")


def restore(
    folder: Folder,
    why: Why,
    replace: Annotated[
        bool, typer.Option("--replace", help="Set the stores that are there aside, under another name.")
    ] = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Put a backup in place, with every service stopped. None will start until `restored` has run."""
    from tapete_runtime.backup.folder import restore_backup

    with progress("Restoring the stores"):
        manifest, aside = restore_backup(
            settings_from(config, data=data), folder, user_name(), why, replace=replace
        )
    if aside:
        say(f"What was there is now in {aside}.")
    say(f"The backup of {moment(manifest.taken_at)} is in place. Now run `tapete admin restored`.")


def restored(
    why: Annotated[str, typer.Option(help="Recorded with your name, and shown to the players.")],
    data: Data = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """After any restore, and before any service starts: void and refund what was live.

    Players have seen cards that the restored logs have forgotten. It is safe to repeat.
    """
    from tapete_cli.admin.system.after_restore import clear_up

    with progress("Refunding what was live"):
        done = run(clear_up(settings_from(config, data=data), user_name(), why))
    if as_json:
        print_json(asdict(done))
        return
    say(f"Matches voided: {done.voided_matches}. Waiting tickets refunded: {done.refunded_tickets}.")
    if done.unreadable_tables:
        say(
            f"These logs cannot be read, so their stakes are still held: {', '.join(done.unreadable_tables)}."
        )
    say(
        f"The next export is period {done.next_period}. If auditors hold it already, tell them of the restore."
    )
    say("The services can start now.")
