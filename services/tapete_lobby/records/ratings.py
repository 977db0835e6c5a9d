"""Each player's rating in each game of skill. Results count in the feed's order, so a rebuild gives the same."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from tapete.v1.events_pb2 import MatchEnded
from tapete_lobby.catalogue import is_rated
from tapete_lobby.model.tickets import Ticket
from tapete_lobby.records.rating_model import Rating, rate
from tapete_lobby.storage import schema
from tapete_lobby.storage.repository import Repository
from tapete_rules import GAMES
from tapete_runtime.db.statements import Connection


async def record(connection: Connection, ranked: Iterable[MatchEnded]) -> list[tuple[MatchEnded, str, int]]:
    """Gives each settled rating after each match, with its player."""
    matches = [
        each for each in ranked if each.game in GAMES and is_rated(GAMES[each.game]) and len(each.seats) > 1
    ]
    stored = Repository(connection, schema.ratings, Rating)
    await stored.by_id(f"{seat.player_id}/{match.game}" for match in matches for seat in match.seats)
    settled = []
    for match in matches:
        players = [seat.player_id for seat in match.seats]
        ratings = [stored.add(Rating(f"{player}/{match.game}")) for player in players]
        in_pairs = (
            match.in_pairs if match.HasField("in_pairs") else GAMES[match.game].has_pairs(len(players), {})
        )
        rate(ratings, match.seats, in_pairs=in_pairs)
        settled += [
            (match, who, each.points) for who, each in zip(players, ratings, strict=True) if each.is_settled
        ]
    await stored.save()
    return settled


async def ratings_of(connection: Connection, keys: Collection[str]) -> dict[str, Rating]:
    """By `PLAYER/GAME`. One who has not played has a beginner's."""
    found = await Repository(connection, schema.ratings, Rating).by_id(keys)
    return {key: found.get(key) or Rating(key) for key in keys}


async def current_ratings(connection: Connection, tickets: Sequence[Ticket]) -> dict[str, dict[str, int]]:
    """By queue and player, settled or not."""
    ratings = await ratings_of(connection, [f"{each.player}/{each.game}" for each in tickets])
    by_queue: dict[str, dict[str, int]] = defaultdict(dict)
    for ticket in tickets:
        by_queue[ticket.queue][ticket.player] = ratings[f"{ticket.player}/{ticket.game}"].points
    return by_queue
