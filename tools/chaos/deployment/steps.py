"""The commits by which coins and matches move on, each known by something that its service writes in it."""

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
"""Those between Join and payout."""

ALL_STEPS = STEPS | {
    "entry": Step("wallet", '"kind":"entry"'),
    "pairing": Step("lobby", "paired"),
    "result": Step("lobby", '"ended_at\\":'),
    "refund": Step("wallet", '"kind":"entry_refund"'),
    "tournament_prize": Step("wallet", '"kind":"tournament_prize"'),
    "reward": Step("wallet", '"kind":"reward"'),
    "top_up": Step("wallet", '"kind":"top_up"'),
}
