"""`tapete audit`, `tapete replay` and the public keys, as a user runs them."""

import io
import json
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from tapete_cli.main import main
from tapete_rules.pieces.cards import SPANISH
from tapete_runtime.auth.key_file import create_keys
from tapete_runtime.auth.keys import Keys
from testkit.export_writer import KEYS
from tests.audit.histories import hostile_export, won_by


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def tapete(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["tapete", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(ended.value.code or 0, *capsys.readouterr())

    return run


def change_first_move(export):
    """To another card of the same hand, so that the move is still legal. Gives its line."""
    lines = (export / "tables.jsonl").read_text().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if '"kind":"move"' in text)
    assert "play 11e" in lines[line - 1]
    lines[line - 1] = lines[line - 1].replace("play 11e", "play 4c")
    (export / "tables.jsonl").write_text("\n".join(lines))
    return line


def test_a_clean_export_with_its_keys_and_every_output(tapete, export, tmp_path):
    (keys := tmp_path / "keys.json").write_text(KEYS.document().model_dump_json(), encoding="utf-16")
    outputs = ["--html", tmp_path / "new/a.html", "--csv", tmp_path / "csv", "--json"]
    ran = tapete("audit", export, "--key", keys, "--operator", " Naipes & Co ", *outputs)
    document = json.loads(ran.out)
    assert (ran.code, document["matches"], document["findings"], document["keys_given"]) == (0, 6, [], True)
    assert document["moves"] == len(
        re.findall('"kind":"(move|house)"', (export / "tables.jsonl").read_text())
    )
    page = (tmp_path / "new/a.html").read_text()
    assert "<h1>1 unusual term, no findings</h1>" in page  # its bingo's jackpot call
    assert (document["operator"], "audit of Naipes &amp; Co</p>" in page) == ("Naipes & Co", True)
    assert (tmp_path / "csv/games.csv").exists()
    assert "came from the export itself" in tapete("audit", export).out


def test_a_changed_move_exits_1_and_says_where(tapete, export):
    line = change_first_move(export)
    ran = tapete("audit", export)
    assert ran.code == 1
    assert f"{export / 'tables.jsonl'}, line {line}: broken_chain" in ran.out
    replayed = tapete("replay", export, "t1")
    assert (replayed.code, "the match starts" in replayed.out) == (1, True)
    assert "Entry 7 does not replay" in replayed.err


@pytest.mark.parametrize(
    ("flag", "content", "cause"),
    [
        ("--key", None, "No such file"),
        ("--key", "ssh-ed25519 AAAA", "it is not JSON"),
        ("--key", '{"format": 1, "generations": []}', "not a list of public keys"),
        ("--key", '{"format": 1, "keys": []}', "one or more keys"),
        ("--key", '{"format": 1, "keys": ["abc"]}', "64 hex digits"),
        ("--key", '{"format": 3}', "newer Tapete"),
        ("--seal", '{"format": 1, "seals": [{}]}', "seals.0.table"),
        ("--seal", "[" * 9999, "it is not JSON"),
        ("--earlier", "", "neither a folder nor a whole zip"),
        ("--csv", "", "File exists"),
    ],
    ids=range(10),
)
def test_unusable_input_exits_2_with_a_sentence(tapete, export, tmp_path, flag, content, cause):
    if content is not None:
        (tmp_path / "given").write_text(content)
    ran = tapete("audit", export, flag, tmp_path / "given")
    assert (ran.code, len(ran.err.splitlines())) == (2, 1)
    assert cause in ran.err


def test_an_exports_text_cannot_drive_the_terminal(tapete, deployment, tmp_path):
    export = hostile_export(deployment, tmp_path)
    for ran in (tapete("audit", export), tapete("replay", export, "t1")):
        assert r"[red]\x1b[2J\nClean\u202e" in ran.out
        assert all(line.isprintable() and not line.startswith("Clean") for line in ran.out.split("\n"))


def test_replay_shows_every_hand_or_only_what_a_seat_saw(tapete, honest):
    def dealt(*options):
        entries = json.loads(tapete("replay", honest.folder, "t1", "--json", *options).out)["entries"]
        assert len(entries) == len(honest.brisca.entries)
        return next(entry for entry in entries if entry["kind"] == "start"), entries

    start, _ = dealt()
    hands = [start["hands"][str(seat)]["hand"] for seat in range(4)]
    assert len({card for hand in hands for card in hand} & set(SPANISH)) == 12
    start, entries = dealt("--seat", 1)
    assert (start["table"]["hand"], start["hands"]) == (hands[1], {})
    draws = [event["fields"] for entry in entries for event in entry["events"] if event["event"] == "Drew"]
    assert {draw["seat"] for draw in draws} == {0, 1, 2, 3}
    assert {draw["seat"] for draw in draws[:24] if draw["pieces"]} == {1}
    assert {entry["seat"] for entry in entries if entry["data"]} == {-1, 1}


def test_replay_lists_the_matches_and_steps_through_each(tapete, honest, monkeypatch):
    listed = json.loads(tapete("replay", honest.folder, "--json").out)["matches"]
    assert [match["ending"] for match in listed] == ["end"] * 4 + ["void", "abort", "end"]
    for match in listed:
        monkeypatch.setattr("sys.stdin", typed := io.StringIO("\n" * 1000))
        ran = tapete("replay", honest.folder, match["table"], "--step")
        assert (ran.code, typed.tell()) == (0, len(re.findall(r"^ *\d+ +[\d.]+ s ", ran.out, re.M)))


def test_replay_of_what_is_not_there(tapete, honest):
    assert tapete("replay", honest.folder, "t99").code == 2
    assert "seats 0 to 3" in tapete("replay", honest.folder, "t1", "--seat", 4).err


def test_grants_and_forfeits_are_in_every_output(tapete, deployment, tmp_path):
    log = deployment.deliver(won_by(deployment, "ana", ["ana", "ben"], leaves=True))
    export = deployment.export(tmp_path / "export")
    ran = tapete("audit", export, "--html", tmp_path / "a.html", "--csv", tmp_path)
    for shown in (ran.out, (tmp_path / "a.html").read_text()):
        assert all(text in shown for text in ("Forfeits", "186", "Terms of grants", "Checked", "100,000"))
    tables = {
        name: (tmp_path / f"{name}.csv").read_text().splitlines()
        for name in ("games", "grant_terms", "grants")
    }
    assert [line.rpartition(",")[2] for line in tables["games"]] == ['"forfeits"', "186"]
    assert tables["grant_terms"][1].endswith('"settings","",100000,500,0,0,0,0,0')
    assert tables["grants"][1].startswith('"grant",100000,"yes",2,')
    assert "forfeits: [0 186]" in tapete("replay", export, log.table).out
    assert json.loads(tapete("replay", export, log.table, "--json").out)["entries"][-1]["forfeits"] == [
        0,
        186,
    ]


def test_writing_the_public_keys_never_overwrites_a_file(tapete, deployment, tmp_path):
    create_keys(private := tmp_path / "keys.json")
    secret, keys = private.read_bytes(), Keys(private)
    refused = tapete("admin", "keys", "public", "--data", tmp_path, "--out", private)
    assert (refused.code, private.read_bytes()) == (2, secret)
    assert "exists already" in refused.err
    assert tapete("admin", "keys", "public", "--data", tmp_path, "--out", tmp_path / "public.json").code == 0
    deployment.writer.signer = keys.signer("table")
    assert (
        tapete("audit", deployment.export(tmp_path / "export"), "--key", tmp_path / "public.json").code == 0
    )


def test_no_page_redirects_output_over_a_file_of_private_keys():
    root = Path(__file__).parents[2]
    pages = [root / "README.md", *root.glob("docs/**/*.md")]
    unguarded = re.compile(r"^(?!.*set -C).*>\s*\S*(?<![\w-])keys\.json.*", re.M)
    assert [line for page in pages for line in unguarded.findall(page.read_text(encoding="utf-8"))] == []
