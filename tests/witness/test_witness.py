"""The witness over HTTP, against the answers that c2sp.org/tlog-witness lays down."""

import errno
import os
import sqlite3
from contextlib import closing

import pytest

from tapete_audit.reading.evidence import read_witnesses
from tapete_log.signing import Signer
from tapete_log.transparency.checkpoints import Checkpoint, checkpoints_in
from tapete_log.transparency.merkle import leaf_hash, root_of
from tapete_log.transparency.proofs import WitnessRequest
from tapete_witness.witness import UnusableFolder, Witness
from testkit.export_writer import KEYS, SIGNER
from tests.witnesses import fetch, serving

STRANGER = Signer(bytes(32))


def signed(entries, origin="tapete/1", signer=SIGNER):
    """Each letter is an entry."""
    return Checkpoint.signed(
        origin, len(entries), root_of(leaf_hash(each.encode()) for each in entries), [signer]
    )


def ask(server, old, checkpoint, added=""):
    """From a tree of two leaves to one of three, the proof is the third leaf's hash."""
    request = WitnessRequest(old, [leaf_hash(each.encode()) for each in added], checkpoint)
    return fetch(f"{server.url}/add-checkpoint", str(request).encode())


def kept(folder, pattern):
    return [
        each.body for file in sorted(folder.glob(pattern)) for _, each in checkpoints_in(file.read_text())
    ]


def test_it_cosigns_only_what_extends_the_last_even_after_a_restart(tmp_path):
    told = []
    with serving(first := Witness(tmp_path, "w.example", KEYS, told.append)) as server:
        assert ask(server, 0, signed("ab", signer=STRANGER))[0] == 404
        assert ask(server, 0, signed("ab"), "a")[0] == 422
        status, line, _ = ask(server, 0, signed("ab"))
        assert status == 200
        assert signed("ab").with_lines(line.decode()).cosignature_by(first.key)
        assert not signed("xy").with_lines(line.decode()).cosignature_by(first.key)

    with serving(Witness(tmp_path, "renamed", KEYS, told.append)) as server:
        assert fetch(f"{server.url}/key")[1].decode() == f"{first.key}\n"
        assert ask(server, 2, signed("abc", signer=STRANGER), "c")[0] == 403
        assert ask(server, 2, signed("a"))[0] == 400
        assert ask(server, 0, signed("abc")) == (409, b"2\n", "text/x.tlog.size")
        assert ask(server, 1, signed("a"))[:2] == (409, b"2\n")
        assert not (tmp_path / "forks").exists()

        assert [ask(server, 2, signed("ax"))[0] for _ in range(2)] == [409, 409]
        assert ask(server, 2, signed("axc"), "c")[0] == 422
        assert ask(server, 2, signed("abc"), "c")[0] == ask(server, 3, signed("abc"))[0] == 200
        assert ask(server, 0, signed("r", "tapete/2"))[0] == 200
        latest = [each.body for _, each in checkpoints_in(fetch(f"{server.url}/checkpoint")[1].decode())]

    assert latest == [signed("abc").body, signed("r", "tapete/2").body]
    assert kept(tmp_path, "checkpoints/*") == [signed("ab").body, *latest]
    assert kept(tmp_path, "forks/fork-*") == [signed("ab").body, signed("ax").body]
    assert kept(tmp_path, "forks/unproved-*") == [signed("ab").body, signed("axc").body]
    assert [" ".join(line.split()[:2]) for line in told] == ["A new", "The operator", "A checkpoint", "A new"]


def test_what_is_no_request_is_refused(tmp_path):
    good = str(WitnessRequest(0, [], signed("a"))).encode()
    with serving(Witness(tmp_path, "w", KEYS, print)) as server:
        for body in (
            b"",
            b"\xff",
            good[:-1],
            good.replace(b"old 0", b"old 00"),
            good.replace(b"\n", b"\r\n"),
        ):
            assert fetch(f"{server.url}/add-checkpoint", body)[0] == 400
        assert fetch(f"{server.url}/elsewhere", good)[0] == 404
        assert fetch(f"{server.url}/checkpoint")[1] == b""


def test_a_folder_that_is_damaged_or_newer_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "witness.sqlite")) as store:
        store.execute("PRAGMA user_version = 2")
    with pytest.raises(UnusableFolder, match="is in format 2"):
        Witness(tmp_path, "w", KEYS, print)
    (tmp_path / "witness.sqlite").write_text("not a database" * 100)
    with pytest.raises(UnusableFolder, match="not a database"):
        Witness(tmp_path, "w", KEYS, print)


def test_a_folder_that_has_lost_its_key_is_refused(tmp_path):
    witness = Witness(tmp_path, "w", KEYS, print)
    assert read_witnesses([tmp_path / "public-key"]) == [witness.key]
    witness.add_checkpoint(str(WitnessRequest(0, [], signed("a"))).encode())
    (tmp_path / "witness.sqlite").unlink()
    with pytest.raises(UnusableFolder, match="is lost"):
        Witness(tmp_path, "w", KEYS, print)


def test_what_it_cannot_keep_for_the_audit_it_does_not_cosign(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    told = []
    with serving(Witness(tmp_path, "w", KEYS, told.append)) as server:
        for old, checkpoint, added in ((0, signed("ab"), ""), (2, signed("abc"), "c")):
            before = [file.read_text() for file in tmp_path.glob("checkpoints/*")]
            with monkeypatch.context() as patch:
                patch.setattr(os, "fsync", fail)
                assert ask(server, old, checkpoint, added)[0] == 503
            assert "No space left" in told[-1]
            assert [file.read_text() for file in tmp_path.glob("checkpoints/*")] == before
            assert ask(server, old, checkpoint, added)[0] == 200
    assert kept(tmp_path, "checkpoints/*") == [signed("ab").body, signed("abc").body]
