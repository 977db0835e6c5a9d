"""The Dockerfile's build stage, run in a clean folder, and the PostgreSQL client that it installs."""

import os
import re
import shutil
import sys
import uuid
from pathlib import Path

import psycopg

from tapete_runtime.backup.folder import restore_backup, take_backup
from testkit.processes import Process, command
from tests.browser.served import check_serves_the_client
from tests.deploy.files import ROOT, image_stages, output_of, program
from tests.security.split_deployment import prepared


def copy_context(folder):
    """What .dockerignore lets through."""
    for line in (ROOT / ".dockerignore").read_text().splitlines():
        if line.startswith("!") and (source := ROOT / line[1:]).is_dir():
            shutil.copytree(
                source, folder / line[1:], ignore=shutil.ignore_patterns("__pycache__", "node_modules")
            )
        elif line.startswith("!") and source.exists():
            (folder / line[1:]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, folder / line[1:])


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_the_install_steps_give_a_tapete_that_serves_and_writes_only_to_its_data(tmp_path):
    _, build, final = image_stages()
    source, python = tmp_path / "src", Path(sys.executable).parent
    source.mkdir()
    for verb, rest in build:
        if verb == "COPY" and not rest.startswith("--from=node"):  # this machine's own Node.js stands in
            assert rest == ". ."
            copy_context(source)
        elif verb == "RUN":
            step, path = rest.replace("/opt/", f"{tmp_path}/opt/"), f"{python}:{os.environ['PATH']}"
            output_of("sh", "-c", step, cwd=source, env=os.environ | {"PATH": path})
    shutil.rmtree(source)
    assert dict(final)["COPY"] == "--from=build /opt/tapete /opt/tapete"
    assert dict(final)["USER"] == "10001:10001"

    kept = tmp_path / "opt/tapete"
    before = files_in(kept)
    server = Process(
        ["up"], {"data": tmp_path / "data"}, tmp_path / "log", program=[str(kept / "bin/tapete")]
    )
    try:
        server.start()
        assert command("admin", "health", "--address", server.address).returncode == 0
        check_serves_the_client(server.socket_address)
    finally:
        server.stop()
    assert files_in(kept) == before


async def test_its_postgresql_client_backs_up_and_restores_an_older_server(
    tmp_path, server_urls, monkeypatch
):
    (version,) = re.findall(r"postgresql-client-(\d+)", (ROOT / "Dockerfile").read_text())
    program("micromamba")
    client = output_of(ROOT / "tools/scripts/conda_tool.sh", f"postgresql={version}").strip()
    monkeypatch.setenv("PATH", f"{client}:{os.environ['PATH']}")
    settings = await prepared(tmp_path, server_urls, f"t{uuid.uuid4().hex}")
    take_backup(settings, tmp_path / "backup")
    restore_backup(settings, tmp_path / "backup", "ana", "a drill", replace=True)
    with psycopg.connect(settings.database_url) as connection:
        changes = connection.execute(f"SELECT why FROM {settings.namespace}_wallet.changes").fetchall()
    assert changes == [("a drill",)]
