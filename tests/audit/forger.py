"""An operator who edits an export, holds the signing key, and redoes every hash, seal, position and signature."""

import json

from tapete_audit import audit
from tapete_log.entries import Chain
from tapete_log.export_format import PARTS
from tapete_log.signing import seal
from testkit.export_writer import KEYS, SIGNER, write_part

OF_THE_LEAVES = {"rewritten_match", "rewritten_records", "dropped_match", "not_logged"}


def read_records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


class Forgery:
    def __init__(self, source, folder):
        self.folder = folder
        self.ledger, self.jackpots, self.tables = (
            read_records(source / f"{part}.jsonl")[:-1] for part in PARTS
        )

    def find(self, part, **fields):
        return next(record for record in getattr(self, part) if fields.items() <= record.items())

    def transfer(self, key):
        return self.find("ledger", key=key)

    def log(self, table):
        """Its entries, which can be edited in place."""
        start, end = self._span(table)
        return self.tables[start + 1 : end - 1]

    def replace_log(self, table, records):
        start, end = self._span(table)
        self.tables[start:end] = records

    def erase(self, table):
        """The match and all that came of it."""
        self.replace_log(table, [])
        self.jackpots = [record for record in self.jackpots if record.get("table") != table]
        self.ledger = [
            record
            for record in self.ledger
            if record.get("table") != table and f":{table}-" not in record.get("key", "")
        ]

    def pass_off_as_format_1(self, part):
        """Drops the upgrade's mark and all terms."""
        records = getattr(self, part)
        records[:] = [record for record in records if record["type"] not in ("terms", "rulings")]
        records[0]["format"] = 1

    def where(self, part, record):
        """As a finding gives it."""
        (line,) = (line for line, each in enumerate(getattr(self, part), 1) if each is record)
        return str(self.folder / f"{part}.jsonl"), line

    def write(self):
        self.folder.mkdir(exist_ok=True)
        for start in [record for record in self.tables if record["type"] == "match"]:
            self._rechain(start["table"])
        for header, *records in (self.ledger, self.jackpots):
            own = [record for record in records if record.get("position", 0) > header["opened_position"]]
            for position, record in enumerate(own, header["opened_position"] + 1):
                record["position"] = position
            header["cut_position"] = header["opened_position"] + len(own)
        for part in PARTS:
            write_part(self.folder / f"{part}.jsonl", getattr(self, part))
        return self.folder

    def findings(self, *beside, **evidence):
        found = audit([self.write(), *beside], KEYS, **evidence).findings
        assert not {"wrong_digest", "bad_signature", "broken_chain"} & codes(found), "the forgery is careless"
        return found

    def _span(self, table):
        start = self.tables.index(self.find("tables", type="match", table=table))
        return start, next(
            end for end in range(start, len(self.tables)) if self.tables[end]["type"] == "seal"
        ) + 1

    def _rechain(self, table):
        records = self.log(table)
        chain, previous = Chain(table, bytes.fromhex(records[-1]["data"]["secret"])), ""
        for seq, record in enumerate(records, 1):
            entry = chain.link(
                previous, seq, *(record[name] for name in ("at", "kind", "seat", "data", "deadline"))
            )
            record.update(entry.record())
            previous = entry.hash
        self.tables[self._span(table)[1] - 1].update(seal(SIGNER, table, entry).model_dump())


def codes(findings):
    return {finding.code for finding in findings}


def only(findings, code):
    (finding,) = (finding for finding in findings if finding.code == code)
    return finding
