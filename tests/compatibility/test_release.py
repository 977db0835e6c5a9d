"""The installed release is cut off from today's code, and its migrations are still today's first ones."""

import pytest

from testkit.release import ROOT, installed, run
from testkit.servers import NotInstalled


def test_the_release_cannot_import_todays_code(release, tmp_path, monkeypatch):
    script = tmp_path / "where.py"
    script.write_text(
        "import importlib.util, tapete_client\n"
        "print(tapete_client.__file__, importlib.util.find_spec('tests'), sep='\\n')\n"
    )
    (tmp_path / "tapete_client.py").write_text("raise SystemExit('This is not the release.')")
    (tmp_path / "tapete_cli.py").write_text("raise SystemExit('This is not the release.')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{ROOT}")
    sdk, tests = run(*release.script(script)).splitlines()
    assert sdk.startswith(str(release.folder / "venv"))
    assert tests == "None"
    assert "brisca" in run(release.tapete, "games")


def test_a_copy_without_history_says_why_it_has_no_release(tmp_path):
    (tmp_path / ".git").write_text("gitdir: missing")  # or git would look in the folders above
    with pytest.raises(NotInstalled, match="git history"):
        installed(tmp_path)


@pytest.mark.parametrize("service", ["lobby", "table", "wallet", "jackpot"])
def test_a_released_migration_is_never_edited(release, service):
    (released,) = (release.source / "services" / f"tapete_{service}").rglob("0001_first.py")
    (todays,) = (ROOT / "services" / f"tapete_{service}").rglob("0001_first.py")
    assert todays.read_bytes() == released.read_bytes()
