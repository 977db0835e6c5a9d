"""Writing an export to a folder, whole or not at all."""

import pytest

from tapete_runtime.auth.tokens import Role
from testkit.harness import refusal
from tests.transports import each_transport

pytestmark = each_transport

FILES = ["jackpots.jsonl", "ledger.jsonl", "tables.jsonl"]


def contents(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


async def test_periods_are_numbered_in_turn_and_an_earlier_one_comes_out_the_same(system, tmp_path):
    auditor, written = system.client(Role.AUDITOR), {}
    assert await auditor.export(tmp_path / "one", on_progress=written.__setitem__) == 1
    await system.guest()
    assert await auditor.export(str(tmp_path / "new" / "two")) == 2
    assert await auditor.export(tmp_path / "again", period=1) == 1
    one = contents(tmp_path / "one")
    assert list(one) == FILES
    assert {f"{part}.jsonl": size for part, size in written.items()} == {name: len(one[name]) for name in one}
    assert one == contents(tmp_path / "again") != contents(tmp_path / "new" / "two")


async def test_an_export_is_never_written_over(system, tmp_path):
    before = contents(await system.export(tmp_path / "export"))
    with pytest.raises(FileExistsError, match="holds an export already"):
        await system.export(tmp_path / "export")
    assert contents(tmp_path / "export") == before


async def test_an_export_that_fails_leaves_no_file_and_can_be_taken_again(system, tmp_path):
    def disk_is_full(part, size):
        if part == "tables":
            raise OSError("No space left.")

    auditor, folder = system.client(Role.AUDITOR), tmp_path / "export"
    assert await refusal((await system.guest()).export(folder)) == ("PERMISSION_DENIED", "WRONG_ROLE")
    with pytest.raises(OSError, match="No space"):
        await auditor.export(folder, on_progress=disk_is_full)
    assert contents(folder) == {}
    await auditor.export(folder, period=1)
    assert list(contents(folder)) == FILES
