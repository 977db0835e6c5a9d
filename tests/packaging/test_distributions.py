"""The two distributions, each built as an sdist, then as a wheel from that, and installed in a new environment."""

import asyncio
import json
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from typing import NamedTuple

import pytest

from testkit.harness import tapete
from testkit.processes import Process, command
from testkit.release import ROOT, environment, run
from testkit.simulated_deployment import SimulatedDeployment
from tests.audit.histories import a_bit_of_everything, hostile_export
from tests.browser.served import check_serves_the_client

UV = Path(sys.executable).with_name("uv")
LIGHT_PACKAGES = {
    "tapete",
    "tapete_audit",
    "tapete_bots",
    "tapete_client",
    "tapete_commands",
    "tapete_log",
    "tapete_rpc",
    "tapete_rules",
    "tapete_witness",
}
SERVER_ONLY = {
    "aiosqlite",
    "alembic",
    "connectrpc",
    "nats-py",
    "psycopg",
    "sqlalchemy",
    "starlette",
    "uvicorn",
}


class Installed(NamedTuple):
    wheel: Path
    bin: Path

    def files(self):
        with zipfile.ZipFile(self.wheel) as archive:
            return {name for name in archive.namelist() if ".dist-info/" not in name}

    def distributions(self):
        listed = run(UV, "pip", "list", "--python", self.bin / "python", "--format", "json")
        return {each["name"] for each in json.loads(listed)}

    def command(self, name, *arguments):
        return subprocess.run(
            [self.bin / name, *arguments], cwd=self.bin, env=environment(), capture_output=True, text=True
        )


def install(source, folder):
    run(UV, "build", "--python", sys.executable, "--out-dir", folder, source)
    (wheel,) = folder.glob("*.whl")
    run(UV, "venv", "--python", sys.executable, folder / "env")
    run(UV, "pip", "install", "--python", folder / "env", "--constraint", ROOT / "constraints.txt", wheel)
    return Installed(wheel, folder / "env" / "bin")


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    return install(ROOT, tmp_path_factory.mktemp("full"))


@pytest.fixture(scope="module")
def light(tmp_path_factory):
    return install(ROOT / "libs", tmp_path_factory.mktemp("light"))


def test_both_have_one_version_and_the_same_floors():
    full, light = (
        tomllib.loads((each / "pyproject.toml").read_text())["project"] for each in (ROOT, ROOT / "libs")
    )
    assert (light["version"], light["requires-python"]) == (full["version"], full["requires-python"])
    assert set(light["dependencies"]) <= set(full["dependencies"])
    assert light["scripts"].items() <= full["scripts"].items()


def test_the_demo_runs_from_a_built_wheel_outside_the_checkout(full, tmp_path):
    done = full.command("tapete", "demo", "--export", tmp_path / "export")
    assert done.returncode == 0, done.stderr
    assert "Jackpots paid: 1." in done.stdout
    assert "The audit is clean" in done.stdout
    assert full.command("tapete-audit", tmp_path / "export").returncode == 0


def test_a_built_wheel_serves_the_browser_client(full, tmp_path):
    server = Process(
        ["up"], {"data": tmp_path / "data"}, tmp_path / "log", program=[str(full.bin / "tapete")]
    )
    try:
        server.start()
        check_serves_the_client(server.socket_address)
    finally:
        server.stop()


def test_the_full_one_holds_the_light_ones_files_and_does_not_depend_on_it(full, light):
    assert {name.split("/")[0] for name in light.files()} == LIGHT_PACKAGES
    assert light.files() == {name for name in full.files() if name.split("/")[0] in LIGHT_PACKAGES}
    assert [name for name in full.files() if not name.startswith("tapete")] == []
    assert "tapete-sdk" not in full.distributions()


def test_the_light_one_imports_with_at_most_30_packages_and_none_of_the_servers(light):
    names = light.distributions()
    assert len(names) <= 30
    assert names & {"tapete", "tapete-sdk", *SERVER_ONLY} == {"tapete-sdk"}
    run(light.bin / "python", "-I", ROOT / "tools/scripts/import_all.py", "tapete-sdk")


async def test_the_light_one_plays_against_a_server_and_audits_its_export(light, sqlite_store, tmp_path):
    """Four stakes of 100, less a rake of 20, are paid out."""
    script = Path(__file__).with_name("sdk_player.py")
    async with tapete(sqlite_store) as system:
        paid = json.loads(await asyncio.to_thread(run, light.bin / "python", "-I", script, system.address))
        await system.operator().export(tmp_path / "export")
    assert sum(paid) == 380
    report = json.loads(run(light.bin / "tapete-audit", tmp_path / "export", "--json"))
    run(light.bin / "python", "-c", "import tapete_witness.server, tapete_commands.public_log")
    assert (light.bin / "tapete-witness").exists()
    assert (report["matches"], report["findings"]) == (1, [])


def test_the_example_plug_in_installs_beside_the_light_one_and_brings_nothing_else(light):
    before, where = light.distributions(), ("--python", light.bin / "python")
    program = "from tapete_bots import new_bot; print(type(new_bot('siete-y-media', 0)).__name__)"
    run(UV, "pip", "install", *where, ROOT / "examples/plugin")
    try:
        assert light.distributions() - before == {"tapete-siete-y-media"}
        assert run(light.bin / "python", "-I", "-c", program) == "SieteBot\n"
    finally:
        run(UV, "pip", "uninstall", *where, "tapete-siete-y-media")


@pytest.mark.parametrize(("export", "exit_code"), [("clean", 0), ("with a finding", 1), ("missing", 2)])
def test_tapete_audit_is_the_same_under_both_names(light, tmp_path, export, exit_code):
    deployment, folder = SimulatedDeployment(), tmp_path / "export"
    if export == "clean":
        a_bit_of_everything(deployment)
        deployment.export(folder)
    elif export == "with a finding":
        hostile_export(deployment, folder)
    alone = light.command("tapete-audit", folder, "--html", tmp_path / "alone.html")
    within = command("audit", folder, "--html", tmp_path / "within.html")
    assert alone.returncode == within.returncode == exit_code
    assert (alone.stdout, alone.stderr) == (within.stdout, within.stderr)
    if export != "missing":
        made = re.compile(r"<dt>Made</dt><dd>[^,]+, by (\S+) ")
        light_page, full_page = (
            made.split((tmp_path / f"{name}.html").read_text()) for name in ("alone", "within")
        )
        assert (light_page.pop(1), full_page.pop(1)) == ("tapete-sdk", "tapete")
        assert light_page == full_page
