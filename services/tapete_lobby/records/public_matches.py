"""How many public matches against people each player has finished. Private stakes can be made to wait for some."""

from collections.abc import Sequence
from dataclasses import dataclass

from tapete_lobby.records.feed import Entry
from tapete_lobby.records.results import is_ranked
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.schema import public_matches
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


async def finished_by(connection: Connection, player: str) -> int:
    count = await Repository(connection, public_matches, _Count).get(player)
    return count.finished if count else 0
