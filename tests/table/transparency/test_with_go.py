"""Go's sumdb/note and sumdb/tlog, which nobody here wrote, check our checkpoints, tiles and proofs."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tapete.v1 import table_pb2 as pb
from tapete.v1.public_log_pb2 import GetProofRequest
from tapete.v1.public_log_pb2_grpc import PublicLogServiceStub
from tapete_client import prove
from tapete_log.transparency.checkpoints import text_of
from tapete_log.transparency.leaves import entry_for
from tapete_log.transparency.proofs import Proof
from tapete_runtime.auth.tokens import Role
from testkit.servers import NotInstalled
from tests.table.opened_tables import plan, table_service
from tests.table.transparency.logs import checkpoint_of, served, voided

DEBIANS_GO = Path("/usr/share/gocode")
TILES = ("0/000", "0/001.p/45", "1/000.p/1", "entries/000", "entries/001.p/45")
"""Of 301 leaves: the first, 298 aborted tables, and a staked match's opening and seal."""


@pytest.fixture
def outsider(tmp_path):
    if not (shutil.which("go") and (DEBIANS_GO / "src/golang.org/x/mod").exists()):
        raise NotInstalled("Go is not installed: apt-get install golang-go golang-golang-x-mod-dev.")
    variables = os.environ | {"GOPATH": str(DEBIANS_GO), "GO111MODULE": "off", "GOFLAGS": ""}
    program = tmp_path / "outsider"
    subprocess.run(
        ["go", "build", "-o", program, Path(__file__).with_name("outsider.go")], env=variables, check=True
    )
    return program


async def test_go_verifies_the_log_and_a_players_proofs(outsider, sqlite_store, witness, tmp_path):
    async with table_service(sqlite_store, **witness.settings) as system:
        lobby = system.client(Role.SERVICE)
        for count in (100, 100, 98):
            await lobby.call(lobby.table.Abort, pb.AbortRequest(plans=[plan() for _ in range(count)]))
        old = await checkpoint_of(system, 299)
        player, table = await voided(system, stake=100)
        await prove(player, table, witnesses=[witness.key], since=str(old))
        request = GetProofRequest(table_id=table.id, origin=old.origin, size=old.size)
        proofs = await player.call(PublicLogServiceStub(player.channel("table")).GetProof, request)
        paths = ("checkpoint", "key", *(f"tile/{tile}" for tile in TILES))
        files = {path: (await served(system, path))[1] for path in paths}

    texts = {"witness": witness.key, "proof": proofs.proof, "old": str(old)}
    texts["consistency"] = " ".join(map(text_of, proofs.consistency))
    files |= {name: text.encode() for name, text in texts.items()}
    files["entry"] = entry_for(Proof.parse(proofs.proof).leaf)

    def verdict(changed=""):
        for name, content in files.items():
            (path := tmp_path / "log" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(
                content[:20] + bytes([content[20] ^ 1]) + content[21:] if name == changed else content
            )
        return subprocess.run([outsider], cwd=tmp_path / "log", capture_output=True, text=True)

    done = verdict()
    assert done.stdout == "301 leaves, 2 signatures\n", done.stderr
    for changed in ("checkpoint", "entry", "consistency", "tile/0/000", "tile/entries/001.p/45"):
        assert "panic" in verdict(changed).stderr
