"""Old and new replicas on one store."""

import shutil

import pytest

from tapete_cli.wiring import service
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import SERVICES
from tapete_runtime.db.database import Database
from tapete_runtime.db.migrate import check_schema, migrate, newest_revision
from testkit.harness import played, settled, tapete

LATER = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "{number:04}", "{before:04}"

def upgrade():
    op.create_table("novelties", sa.Column("id", sa.Text, primary_key=True))
    op.add_column("{table}", sa.Column("novelty", sa.Text))
    if {removes}:
        op.execute("UPDATE oldest_reader SET revision = {number}")
"""
CUT = 28
"""Of a pot of 400: 5% in rake and 2% for the jackpot."""
BUSIEST = {"lobby": "tickets", "table": "entries", "wallet": "holds", "jackpot": "journal"}


async def migrate_as_a_later_version(settings, name, folder, *, removes):
    later = shutil.copytree(service(name).migrations, folder / name)
    known = newest_revision(later)
    script = LATER.format(number=known + 1, before=known, table=BUSIEST[name], removes=removes)
    (later / f"{known + 1:04}_later.py").write_text(script)
    db = Database(settings, name)
    try:
        with pytest.raises(SetupError, match="Run `tapete admin migrate`"):
            await check_schema(db, later)
        await migrate(db, later)
    finally:
        await db.close()


async def test_services_go_on_and_start_again_on_a_schema_that_only_adds(store, settings, tmp_path):
    async with tapete(store) as system:
        players = await system.guests(4)
        for _ in range(2):  # so that PostgreSQL has prepared its statements
            await played(players, "cinquillo", 100)
        for name in SERVICES:
            await migrate_as_a_later_version(settings, name, tmp_path, removes=False)
        await played(players, "cinquillo", 100)
        assert sum(await settled(players)) == 40_000 - 3 * CUT
    async with tapete(store) as system:
        players = await system.guests(4)
        await played(players, "cinquillo", 100)
        assert sum(await settled(players)) == 40_000 - CUT


async def test_a_service_refuses_a_schema_that_has_removed_what_it_needs(store, settings, tmp_path):
    settings.data.mkdir()
    await migrate_as_a_later_version(settings, "wallet", tmp_path, removes=True)
    with pytest.raises(SetupError, match=r"The wallet database .* too new for this version"):
        async with tapete(store, services=["wallet"]):
            pass
