"""How many public matches against people each player has finished. Some stakes can be made to wait for some."""

from collections.abc import Sequence
from dataclasses import dataclass

from tapete_lobby.errors import refused
from tapete_lobby.records.feed import Entry
from tapete_lobby.records.results import is_ranked
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.schema import public_matches
from tapete_runtime.config.economy import Money
from tapete_runtime.db.statements import Connection


@dataclass
class _Count:
    id: str
    finished: int = 0


async def record(connection: Connection, entries: Sequence[Entry]) -> None:
    """A seat that left, or was away at the end, has not finished. Nor does a game played alone count."""
    matches = (event.match_ended for _, event in entries if is_ranked(event.match_ended))
    seats = (seat for match in matches if len(match.seats) > 1 for seat in match.seats)
    players = [seat.player_id for seat in seats if not (seat.left or seat.away)]
    counts = Repository(connection, public_matches, _Count)
    await counts.by_id(players)
    for player in players:
        counts.add(_Count(player)).finished += 1
    await counts.save()


async def check_enough(connection: Connection, money: Money, player: str, wish: str) -> None:
    """Before a player pays where they can choose who wins the coins. `wish` goes into the refusal."""
    if needed := money.matches_before_private_stakes:
        count = await Repository(connection, public_matches, _Count).get(player) or _Count(player)
        if count.finished < needed:
            sentence = f"To {wish}, first finish {needed} public matches. You have {count.finished}."
            raise refused("TOO_FEW_MATCHES", sentence, needed=needed, finished=count.finished)
