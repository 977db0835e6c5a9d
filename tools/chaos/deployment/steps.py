"""The commits between Join and payout, each known by something that its service writes in it."""

from typing import NamedTuple


class Step(NamedTuple):
    service: str
    marker: str


STEPS = {
    "ticket": Step("lobby", '"seed_hash":'),
    "hold": Step("wallet", '"kind":"hold"'),
    "decision": Step("lobby", '"decided_at":'),
    "opening": Step("table", '"kind":"open"'),
    "ready": Step("table", '"kind":"ready"'),
    "move": Step("table", '"kind":"move"'),
    "end": Step("table", '"kind":"end"'),
    "settlement": Step("wallet", '"kind":"settlement"'),
    "history": Step("lobby", '"key":"ended:'),
    "contribution": Step("jackpot", "contribution"),
    "prize": Step("wallet", '"kind":"jackpot"'),
}
