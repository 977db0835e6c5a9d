"""The transfer that a tournament's step calls for. The wallet makes it with the step, and the audit expects it."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from tapete_log.accounts import HELD, HOUSE, RAKE, of_player, of_tournament
from tapete_log.tournaments import steps


class Payment(NamedTuple):
    key: str
    kind: Literal["entry", "entry_refund", "tournament_prize"]
    postings: dict[str, int]
    holds: tuple[str, ...] = ()


def payment_for(tournament: str, seq: int, step: steps.Step, entries: Mapping[str, int]) -> Payment | None:
    """`entries` are the coins, by player, that the step takes in or closes. None if no coin moves."""
    account, total = of_tournament(tournament), sum(entries.values())
    match step:
        case steps.Entered():
            due = Payment(f"entry:{step.hold}", "entry", {HELD: -total, account: total}, (step.hold,))
        case steps.Withdrawn() | steps.CalledOff():
            due = Payment(f"refund:{tournament}:{seq}", "entry_refund", {account: -total, **_to(entries)})
        case steps.Finished():
            to_house = total - step.rake - sum(step.prizes.values())
            postings = {account: -total, RAKE: step.rake, HOUSE: to_house, **_to(step.prizes)}
            due = Payment(f"prizes:{tournament}", "tournament_prize", postings)
        case _:
            return None
    moved = {name: coins for name, coins in due.postings.items() if coins}
    return due._replace(postings=moved) if moved else None


def tournament_paid_by(key: str) -> str:
    """Empty unless the transfer with this key is a tournament's refund or prizes."""
    kind, _, rest = key.partition(":")
    return rest.partition(":")[0] if kind in ("refund", "prizes") else ""


def _to(players: Mapping[str, int]) -> dict[str, int]:
    return {of_player(player): coins for player, coins in players.items()}
