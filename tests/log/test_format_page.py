"""docs/log-format.md is enough: this follows it, and imports nothing of ours."""

import hashlib
import hmac
import itertools
import json
import re
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

PAGE = (Path(__file__).parents[2] / "docs/log-format.md").read_text(encoding="utf-8")
RECORDS = [json.loads(line) for line in re.search(r"```jsonl\n(.*?)```", PAGE, re.S)[1].splitlines()]
VALUES = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.S)[1])
_, MATCH, *ENTRIES, SEAL, SIGNATURE = RECORDS
SECRET = bytes.fromhex(ENTRIES[-1]["data"]["secret"])


def c(value):
    match value:
        case bool():
            return b"t" if value else b"f"
        case int():
            return b"i%de" % value
        case str():
            return b"%d:%b" % (len(value.encode()), value.encode())
        case list():
            return b"l" + b"".join(map(c, value)) + b"e"
    return b"d" + b"".join(c(key) + c(value[key]) for key in sorted(value, key=str.encode)) + b"e"


def mac(key, message):
    return hmac.digest(key, message, "sha256")


def verify(record, statement):
    public = bytes.fromhex(VALUES["public_key"])
    assert record["key"] == hashlib.sha256(public).hexdigest()[:16]
    Ed25519PublicKey.from_public_bytes(public).verify(bytes.fromhex(record["signature"]), c(statement))


def test_the_canonical_form():
    examples = re.findall(r"\| `([^`]+)` \| `([^`]+)` \|\n", PAGE.split("## A table's log")[0])
    assert [c(json.loads(value)).decode() for value, _ in examples] == [form for _, form in examples]
    assert len(examples) == 5


def test_the_chain_and_its_seal():
    assert hashlib.sha256(SECRET).hexdigest() == ENTRIES[0]["data"]["commitment"]
    key, previous = mac(SECRET, c(["tapete/chain/1", MATCH["table"]])), ""
    assert key.hex() == VALUES["chain_key"]
    for entry in ENTRIES:
        fields = [entry[name] for name in ("seq", "at", "kind", "seat", "data", "deadline")]
        previous = mac(key, c([previous, *fields])).hex()
        assert previous == entry["hash"]
    verify(SEAL, ["tapete/seal/1", MATCH["table"], entry["seq"], entry["at"], previous])


def test_the_files_signature():
    digest = hashlib.sha256(b"".join(map(c, RECORDS[:-1]))).hexdigest()
    verify(SIGNATURE, ["tapete/export/1", len(RECORDS) - 1, digest, [VALUES["public_key"]]])


def test_the_shuffle():
    revealed = {entry["seat"]: entry["data"] for entry in ENTRIES if entry["kind"] == "ready"}
    assert (
        hashlib.sha256(bytes.fromhex(revealed[0])).hexdigest() == ENTRIES[0]["data"]["seats"][0]["seed_hash"]
    )
    seed = mac(SECRET, c(["tapete/seed/1", MATCH["table"], [revealed.get(seat, "") for seat in range(4)]]))
    blocks = (mac(seed, b"tapete/chance/1" + n.to_bytes(8, "big")) for n in itertools.count())
    words = (int.from_bytes(block[at : at + 4], "big") for block in blocks for at in range(0, 32, 4))
    pack = [rank + suit for suit in "oceb" for rank in ["1", "2", "3", "4", "5", "6", "7", "10", "11", "12"]]

    def below(n):
        return next(word for word in words if word < 2**32 - 2**32 % n) % n

    def draw():
        place = below(len(pack))
        card, pack[place] = pack[place], pack[-1]
        pack.pop()
        return card

    dealer = below(4)
    hands = {(dealer + turn) % 4: " ".join(draw() for _ in range(3)) for turn in range(1, 5)}
    assert (seed.hex(), dealer) == (VALUES["match_seed"], VALUES["dealer"])
    assert mac(seed, b"tapete/chance/1" + bytes(8)).hex() == VALUES["first_block"]
    assert ([hands[seat] for seat in range(4)], draw()) == (VALUES["hands"], VALUES["face_up"])
