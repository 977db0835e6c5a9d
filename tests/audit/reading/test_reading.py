"""An export reads the same however it was packed or saved, and what cannot be read says why."""

import gzip
import json
import random
import shutil
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tapete_audit import UnusableInput, audit
from tapete_audit.checks import parallel_replay
from tapete_audit.report.html_report import html_of
from tapete_log.export_format import PARTS
from testkit.export_writer import KEYS
from testkit.simulated_deployment import MINUTE, SimulatedDeployment
from tests.audit.forger import Forgery, codes, read_records
from tests.audit.histories import FOUR

FILES = [f"{part}.jsonl" for part in PARTS]


def rewritten(change):
    def form(folder):
        for name in FILES:
            (folder / name).write_bytes(change((folder / name).read_bytes()))
        return folder

    return form


def reordered(content):
    lines = (dict(reversed(json.loads(line).items())) for line in content.splitlines())
    return "\n".join(json.dumps(line, separators=(" , ", " : ")) for line in lines).encode()


def gzipped(folder):
    for name in FILES:
        (folder / f"{name}.gz").write_bytes(gzip.compress((folder / name).read_bytes()))
        (folder / name).unlink()
    return folder


def zipped(folder, inside="", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path := folder.with_suffix(".zip"), "w", method) as archive:
        for file in sorted(folder.iterdir()):
            archive.write(file, inside + file.name)
            archive.writestr(f"__MACOSX/{inside}._{file.name}", b"\0\5")
    return path


def with_strays(folder):
    (folder / "old").mkdir()
    for name in (".DS_Store", "notes.jsonl", "ledger copy.jsonl", "old/ledger.jsonl"):
        (folder / name).write_text("{ stray")
    return folder


FORMS = {
    "flat zip": zipped,
    "zip of the folder": lambda folder: zipped(folder, "año 1/"),
    "zip from Windows": lambda folder: zipped(folder, "export\\"),
    "gzipped": gzipped,
    "gzipped in a zip": lambda folder: zipped(gzipped(folder)),
    "crlf": rewritten(lambda content: content.replace(b"\n", b"\r\n")),
    "bom": rewritten(lambda content: b"\xef\xbb\xbf" + content),
    "utf-16": rewritten(lambda content: content.decode().encode("utf-16")),
    "blank lines": rewritten(lambda content: b"\n" + content.replace(b"\n", b"\n \t\n") + b"\n"),
    "reordered keys": rewritten(reordered),
    "stray files": with_strays,
    "spaces and accents": lambda folder: folder.rename(folder.with_name("auditoría [de] año 1")),
    "one of its files": lambda folder: folder / "ledger.jsonl",
}


def replace(path, old, new):
    content = path.read_bytes()
    assert old in content
    path.write_bytes(content.replace(old, new, 1))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_report(honest, export, tmp_path, form):
    changed = shutil.copytree(export, tmp_path / "changed")
    assert audit([FORMS[form](export)], KEYS) == audit([honest.folder], KEYS)
    replace(changed / "ledger.jsonl", b'"rake":20', b'"rake":21')
    (tmp_path / "again").mkdir()
    findings = audit([FORMS[form](changed.rename(tmp_path / "again/changed"))], KEYS).findings
    assert [finding.code for finding in findings] == ["wrong_amount", "unbalanced", "wrong_digest"]


def insert(line):
    return lambda folder: replace(folder / "tables.jsonl", b"\n", b"\n" + line + b"\n")


def keep(path, size):
    path.write_bytes(path.read_bytes()[:size])


def drop_last_line(path):
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))


def bomb(folder):
    ledger = folder / "ledger.jsonl"
    header = ledger.read_bytes().splitlines(keepends=True)[0]
    ledger.write_bytes(gzip.compress(header) + gzip.compress((b" " * 1023 + b"\n") * 1024) * 1000)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: keep(folder / "tables.jsonl", 5000), "tables.jsonl ends at line .* cut off"),
        (lambda folder: drop_last_line(folder / "ledger.jsonl"), "ledger.jsonl ends at .* cut off"),
        (lambda folder: keep(gzipped(folder) / "tables.jsonl.gz", 900), "tables.jsonl.gz is cut off"),
        (lambda folder: keep(folder / "ledger.jsonl", 0), "ledger.jsonl is empty"),
        (lambda folder: (folder / "jackpots.jsonl").unlink(), "it has no jackpots.jsonl"),
        (lambda folder: [file.unlink() for file in folder.iterdir()], "holds no export"),
        (shutil.rmtree, "No such file"),
        (
            lambda folder: replace(folder / "tables.jsonl", b'"format":2', b'"format":3,"new":1'),
            "newer Tapete",
        ),
        (
            lambda folder: (folder / "ledger.jsonl").write_text('{"a": 1}'),
            "does not start with an export's header",
        ),
        (insert(b"<html>"), "line 2: this is not one whole JSON record"),
        (insert(b'"' + b"x" * 2**20 + b'"'), "line 2: the line is longer than the limit of 1,048,576"),
        (insert(b"[" * 17 + b"]" * 17), "line 2: it nests deeper than the limit of 16"),
        (insert(b"[" * 100_000), "line 2: it nests deeper than the limit of 16"),
        (bomb, "unpacks to more than the limit"),
    ],
)
def test_what_cannot_be_read_names_its_cause(export, spoil, cause):
    spoil(export)
    with pytest.raises(UnusableInput, match=cause):
        audit([export])


def test_zips_that_cannot_be_read(export):
    with pytest.raises(UnusableInput, match="otherwise than by deflate"):
        audit([zipped(export, method=zipfile.ZIP_BZIP2)])
    keep(path := zipped(export), 3000)
    with pytest.raises(UnusableInput, match="neither a folder nor a whole zip"):
        audit([path])
    with zipfile.ZipFile(zipped(export), "a") as archive, pytest.warns(UserWarning, match="Duplicate"):
        archive.writestr("ledger.jsonl", "")
    with pytest.raises(UnusableInput, match="two files called"):
        audit([path])


def test_a_log_past_its_limit(export, monkeypatch):
    monkeypatch.setattr(parallel_replay, "_STRETCH", 100)
    monkeypatch.setattr(parallel_replay, "LONGEST_LOG", 2000)
    with pytest.raises(UnusableInput, match="log is longer than the limit"):
        audit([export])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"seq":2,', b'"seq":2.0,'),
        (b'"seq":1,', b'"seq":true,'),
        (b'"seq":2,', b'"seq":9,"seq":2,'),
        (b'"seq":2,', b'"seq":2,"note":"",'),
        (b'"seq":2,', b'"seq":' + b"9" * 5000 + b","),
        (b'"seq":2,', b'"seq":null,'),
        (b'"ready"', b'"re\xffdy"'),
        (b'"ready"', b'"re\\ud800dy"'),
    ],
    ids=range(8),
)
def test_a_value_has_one_spelling(export, old, new):
    replace(export / "tables.jsonl", old, new)
    finding = audit([export]).findings[0]
    assert (finding.code, finding.line) == ("bad_record", 3 if b"true" in new else 4)


def test_several_processes_give_the_same_report(export, monkeypatch):
    monkeypatch.setattr(parallel_replay, "_STRETCH", 100)
    monkeypatch.setattr(parallel_replay, "_LINES_WORTH_A_PROCESS", 1)
    replace(export / "tables.jsonl", b'"ball ', b'"ball 1')
    alone = audit([export], KEYS)
    assert codes(alone.findings) == {"wrong_chance", "wrong_digest"}
    assert audit([export], KEYS, jobs=2) == alone


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A second period with every type of record, short enough to change each value in turn."""
    deployment, root = SimulatedDeployment(), tmp_path_factory.mktemp("small")
    waited_for = deployment.void(deployment.start(deployment.open("cinquillo", FOUR[:2])))
    deployment.deliver(deployment.void(deployment.open("cinquillo", FOUR[:2])))
    deployment.set_terms("cinquillo:100", 50)
    deployment.cash_out(deployment.start(deployment.open("blackjack", FOUR[2:], stake=10, entry=500)), 0)
    deployment.export(root / "1")
    deployment.deliver(waited_for)
    deployment.deliver(deployment.open("cinquillo", FOUR[:2], abort=True))
    deployment.play("blackjack", ["ana"], stake=10, entry=500, rounds=1)
    deployment.set_terms("cinquillo:100", 60, by="olga")
    deployment.now += 30 * MINUTE
    assert audit([deployment.export(root / "2")], KEYS).findings == []
    return root / "2"


def places_in(value):
    """Every container and key within a record."""
    for key, inner in list(value.items() if isinstance(value, dict) else enumerate(value)):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places_in(inner)


def nudged(value):
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int) else value[:-1] + "01"[value.endswith("0")]


@pytest.mark.parametrize("name", FILES)
def test_no_changed_value_passes(small, tmp_path, name):
    folder, records = shutil.copytree(small, tmp_path / "copy"), read_records(small / name)
    values = [(line, *place) for line, record in enumerate(records, 1) for place in places_in(record)]
    values = [(line, inside, key) for line, inside, key in values if not isinstance(inside[key], dict | list)]
    for line, inside, key in random.Random(1).sample(values, min(150, len(values))):
        was, inside[key] = inside[key], nudged(inside[key])
        (folder / name).write_text("\n".join(map(json.dumps, records)))
        inside[key] = was
        if line in (1, len(records)) and key in ("type", "format", "part"):
            with pytest.raises(UnusableInput):
                audit([folder], KEYS)
        else:
            assert str(folder / name) in {finding.file for finding in audit([folder], KEYS).findings}, (
                line,
                key,
            )


ODD_VALUES = [
    0,
    -1,
    2**63 - 1,
    2**64,
    -(2**63),
    True,
    "",
    "\0<b>",
    "t1",
    "ana",
    [],
    [[]],
    ["t1"],
    {},
    {"secret": ""},
]


def test_no_signed_nonsense_gives_a_traceback(small, honest, tmp_path):
    rng, refused = random.Random(2), 0
    for source in [small] * 250 + [honest.folder] * 30:
        forgery = Forgery(source, tmp_path / "forged")
        records = getattr(forgery, rng.choice(PARTS))
        inside, key = rng.choice([place for record in records for place in places_in(record)])
        inside[key] = rng.choice(ODD_VALUES)
        try:
            forgery.write()
        except (KeyError, TypeError, ValueError, StopIteration, IndexError, AttributeError):
            continue  # too broken to be signed
        try:
            report = audit(
                [forgery.folder, *[small.parent / "1"] * (source == small and rng.random() < 0.3)], KEYS
            )
            refused += bool(report.findings)
            html_of(report).encode()
        except UnusableInput:
            refused += 1
    assert refused > 150


@settings(max_examples=80)
@given(
    st.sampled_from([*FILES, "zip"]),
    st.floats(0, 1, exclude_max=True),
    st.integers(0, 40),
    st.binary(max_size=8),
)
def test_damaged_bytes_never_pass_as_other_values(small, tmp_path_factory, name, where, removed, added):
    folder = shutil.copytree(small, tmp_path_factory.getbasetemp() / "damaged", dirs_exist_ok=True)
    path = zipped(folder) if name == "zip" else folder / name
    content = path.read_bytes()
    at = int(where * len(content))
    path.write_bytes(content[:at] + added + content[at + removed :])
    try:
        report = audit([path], KEYS)
    except UnusableInput:
        return
    assert report.findings or report == audit([small], KEYS)
