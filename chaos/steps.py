"""The commits between Join and payout, each known by something that its service writes in it."""

from typing import NamedTuple


class Step(NamedTuple):
    service: str
    marker: bytes


STEPS = {
    "ticket": Step("lobby", b'"seed_hash":'),
    "hold": Step("wallet", b'"kind":"hold"'),
    "decision": Step("lobby", b'"decided_at":'),
    "opening": Step("table", b'"kind":"open"'),
    "ready": Step("table", b'"kind":"ready"'),
    "move": Step("table", b'"kind":"move"'),
    "end": Step("table", b'"kind":"end"'),
    "settlement": Step("wallet", b'"kind":"settlement"'),
    "history": Step("lobby", b'"key":"ended:'),
    "contribution": Step("jackpot", b"contribution"),
    "prize": Step("wallet", b'"kind":"jackpot"'),
}
