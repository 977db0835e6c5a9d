"""Migrating a service's store, and refusing one that its code cannot run on.

Revisions are `migrations/NNNN_name.py` in the service's package. One that only adds leaves `oldest_reader`
alone, so that old and new replicas run together.
"""

from pathlib import Path

import sqlalchemy as sa

from tapete_runtime.config.errors import SetupError
from tapete_runtime.db.database import Database
from tapete_runtime.db.schema import oldest_reader
from tapete_runtime.db.upgrade import FINISH

_alembic_version = sa.Table("alembic_version", sa.MetaData(), sa.Column("version_num", sa.Text))


def newest_revision(migrations: Path) -> int:
    return max(int(path.name[:4]) for path in migrations.glob("[0-9][0-9][0-9][0-9]_*.py"))


async def stored_revision(db: Database) -> int:
    """0 for an empty store."""
    async with db.read() as connection:
        if not await connection.raw.run_sync(
            lambda raw: sa.inspect(raw).has_table("alembic_version", db.schema)
        ):
            return 0
        return int(await connection.value(sa.select(_alembic_version.c.version_num)) or 0)


async def check_schema(db: Database, migrations: Path) -> None:
    stored, known = await stored_revision(db), newest_revision(migrations)
    state = f"The {db.service} database is at revision {stored}, and this program at {known}."
    if stored < known:
        raise SetupError(f"{state} Run `tapete admin migrate`.")
    async with db.read() as connection:
        if await connection.value(sa.select(oldest_reader.c.revision)) > known:
            raise SetupError(f"{state} It is too new for this version of Tapete: upgrade the program.")


async def migrate(db: Database, migrations: Path) -> None:
    """Bring the store up to this program's revision, in one transaction. A newer one is left alone.

    A new store has no old replicas to wait for, so its upgrade is finished from the start.
    """
    if (stored := await stored_revision(db)) < newest_revision(migrations):
        async with db.write() as connection:
            await connection.allow_long_pauses()
            if db.schema:
                await connection.raw.exec_driver_sql(
                    f"CREATE SCHEMA IF NOT EXISTS {db.schema}; SET LOCAL search_path = {db.schema}"
                )
            await connection.raw.run_sync(_upgrade, migrations)
            if not stored:
                await connection.run(FINISH, at=0)
    await check_schema(db, migrations)


def _upgrade(connection: sa.Connection, migrations: Path) -> None:
    from alembic import command, config  # slow to import, and seldom needed

    alembic = config.Config(attributes={"connection": connection})
    alembic.set_main_option(
        "script_location", str(Path(__file__).with_name("alembic_env")).replace("%", "%%")
    )
    alembic.set_main_option("path_separator", "newline")
    alembic.set_main_option("version_locations", str(migrations).replace("%", "%%"))
    command.upgrade(alembic, "head")
