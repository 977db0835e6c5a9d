"""What each release stored, read by today's code."""

import asyncio
import json
import shutil

import pytest

from tapete_audit import audit
from tapete_cli.admin.system.after_restore import clear_up
from tapete_cli.demo_players import play_as_bot
from tapete_client import check_proof
from tapete_runtime.auth.keys import Keys
from tapete_runtime.auth.tokens import Role, Tokens
from tapete_runtime.backup.folder import restore_backup
from tapete_runtime.config.settings import SERVICES, Settings
from testkit.harness import settled, tapete
from testkit.servers import postgres_program
from tests.deploy.files import output_of
from tests.operations.release_data import CREDIT, RELEASES, guests_of, refused_by, witness_in
from tests.operations.release_features import answers_of
from tests.witnesses import serving

STORED = sorted(RELEASES.glob("*/*.zip"))
WITH_FEATURES = [path for path in STORED if path.parent.name != "0.1.0"]


def name_of(path):
    return f"{path.parent.name}-{path.stem}"


@pytest.fixture(params=STORED, ids=name_of)
def place(request, embedded, tmp_path):
    """The settings of an empty store of the right kind. The release's files are unpacked in `tmp_path`."""
    shutil.unpack_archive(request.param, tmp_path)
    if request.param.stem == "sqlite":
        return embedded
    return embedded | {"database_url": request.getfixturevalue("new_database")()}


@pytest.fixture
def reopened(place, tmp_path):
    """The release's store as it was, and not as a restore leaves it."""
    shutil.copytree(tmp_path / "backup", place["data"])
    if url := place.get("database_url"):
        output_of(postgres_program("pg_restore"), "--dbname", url, tmp_path / "backup/postgresql.dump")
    return place


@pytest.fixture
def told(place, tmp_path):
    """What the release said of its own data. 0.1.0 kept no such file, and had exported one match."""
    file = tmp_path / "told.json"
    return json.loads(file.read_text()) if file.exists() else {"matches": 1}


def known_part(now, then):
    """`now`, without the fields that have been added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: known_part(now[name], then[name]) for name in now if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(known_part, now, then))
    return now


async def test_its_store_opens_its_match_resumes_and_all_audits_clean(reopened, told, tmp_path):
    async with tapete(reopened) as system:
        *players, waiter = await guests_of(system)
        (ticket,) = await players[0].tickets()
        tables = [await player.resume(ticket.table_id) for player in players]
        assert tables[0].latest.seq == 1 + 4 + 1 + 6  # opened, four ready, started, six moves
        await asyncio.gather(*map(play_as_bot, tables))
        assert sum(await settled(players)) == 40_000 - (400 + 2000) * 7 // 100
        assert await settled([waiter]) == [10_000 + CREDIT]  # its ticket has expired
        periods = [tmp_path / "export", await system.export(tmp_path / "next")]
    report = audit(periods, Keys(tmp_path / "backup/keys.json").public)
    assert (report.findings, report.matches) == ([], told["matches"] + 1)


@pytest.mark.parametrize("place", WITH_FEATURES, ids=name_of, indirect=True)
async def test_the_api_says_of_its_store_what_the_release_said(reopened, told, tmp_path, server_clock):
    """At the time of the backup, since chat, notifications and invitations are not kept for long."""
    server_clock.stop()
    server_clock.advance(told["at_ms"] / 1000 - server_clock.time_ns() / 1e9)
    with serving(witness_in(tmp_path, Keys(tmp_path / "backup/keys.json"))) as server:
        async with tapete(reopened, webhooks=refused_by(server)) as system:
            answers = await answers_of(system, told["token"])
            await system.operator().export(tmp_path / "again", period=4)
    assert known_part(answers, told["answers"]) == told["answers"]
    assert audit(tmp_path / "again", earlier=[tmp_path / "export/4"]).findings == []


@pytest.mark.parametrize("archive", WITH_FEATURES, ids=name_of)
def test_its_keys_witness_and_proof_vouch_for_its_exports(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    proof, witness = tmp_path / "match.tlog-proof", tmp_path / "witness"
    evidence = {"checkpoints": [witness, proof], "witnesses": [witness / "public-key"]}
    report = audit(
        tmp_path / "export", [tmp_path / "public-keys.json"], seals=[tmp_path / "seals.json"], **evidence
    )
    assert (report.findings, report.seals_checked, len(report.witnessed)) == (
        [],
        2,
        1,
    )  # the proof has a seal too
    assert [each.purpose for each in report.trusted_keys].count("any") == 1  # the key from before the split
    keys = Keys(tmp_path / "backup/keys.json")
    witness_key = str(witness_in(tmp_path, keys).key)
    assert check_proof(proof.read_text(), keys.public.by_id.values(), [witness_key]).has_opening
    for service in SERVICES:
        own = Keys(tmp_path / "services" / service / "keys.json")
        token = Tokens(own).issue(Role.SERVICE, service, 600)
        assert own.are_least
        assert Tokens(keys).check(f"Bearer {token}").id == service


async def test_its_backup_restores(place, tmp_path):
    restore_backup(Settings(**place), tmp_path / "backup", "ana", "a drill", replace=False)
    assert (await clear_up(Settings(**place), "ana", "a drill")).voided_matches == 1
    async with tapete(place) as system:
        assert sum(await settled(await guests_of(system))) == 50_000 + CREDIT - 400 * 7 // 100
