"""What each release stored, read by today's code."""

import asyncio
import shutil

import pytest

from tapete_audit import audit
from tapete_cli.admin.system.after_restore import clear_up
from tapete_cli.demo_players import play_as_bot
from tapete_runtime.auth.keys import Keys
from tapete_runtime.backup.folder import restore_backup
from tapete_runtime.config.settings import Settings
from testkit.harness import settled, tapete
from testkit.servers import postgres_program
from tests.deploy.files import output_of
from tests.operations.release_data import CREDIT, RELEASES, guests_of

STORED = sorted(RELEASES.glob("*/*.zip"))


@pytest.fixture(params=STORED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def place(request, embedded, tmp_path):
    """The settings of an empty store of the right kind. The release's files are unpacked in `tmp_path`."""
    shutil.unpack_archive(request.param, tmp_path)
    if request.param.stem == "sqlite":
        return embedded
    return embedded | {"database_url": request.getfixturevalue("new_database")()}


async def test_its_store_opens_its_match_resumes_and_all_audits_clean(place, tmp_path):
    shutil.copytree(tmp_path / "backup", place["data"])
    if url := place.get("database_url"):
        output_of(postgres_program("pg_restore"), "--dbname", url, tmp_path / "backup/postgresql.dump")
    async with tapete(place) as system:
        *players, waiter = await guests_of(system)
        (ticket,) = await players[0].tickets()
        tables = [await player.resume(ticket.table_id) for player in players]
        assert tables[0].latest.seq == 1 + 4 + 1 + 6  # opened, four ready, started, six moves
        await asyncio.gather(*map(play_as_bot, tables))
        assert sum(await settled(players)) == 40_000 - (400 + 2000) * 7 // 100
        assert await settled([waiter]) == [10_000 + CREDIT]  # its ticket has expired
        periods = [tmp_path / "export", await system.export(tmp_path / "next")]
    report = audit(periods, Keys(tmp_path / "backup/keys.json").public)
    assert (report.findings, report.matches) == ([], 2)


async def test_its_backup_restores(place, tmp_path):
    restore_backup(Settings(**place), tmp_path / "backup", "ana", "a drill", replace=False)
    assert (await clear_up(Settings(**place), "ana", "a drill")).voided_matches == 1
    async with tapete(place) as system:
        assert sum(await settled(await guests_of(system))) == 50_000 + CREDIT - 400 * 7 // 100
