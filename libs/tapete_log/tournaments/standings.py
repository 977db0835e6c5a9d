"""Ranks, and the prizes that go with them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby


@dataclass(frozen=True)
class Standing:
    """Of a player, or in a knockout for pairs, of a pair."""

    players: tuple[str, ...]
    merit: tuple[int, ...] | None = None
    """Higher is better, and those with the same are level. With None there is no rank."""
    points: int = 0
    played: int = 0
    is_out: bool = False
    rank: int = 0


def ranked(standings: Iterable[Standing], barred: Collection[str] = ()) -> list[Standing]:
    """Best first, and then those who have no rank. A barred player has none, but their partner keeps the pair's."""
    lines, unranked = list[Standing](), list[Standing]()
    for each in standings:
        if gone := tuple(player for player in each.players if player in barred):
            unranked.append(replace(each, players=gone, merit=None))
            each = replace(each, players=tuple(player for player in each.players if player not in gone))
        if each.players:
            (unranked if each.merit is None else lines).append(each)
    lines.sort(key=lambda each: each.merit or (), reverse=True)
    placed: list[Standing] = []
    for _, level in groupby(lines, key=lambda each: each.merit):
        rank = len(placed) + 1
        placed += [replace(each, rank=rank) for each in level]
    return placed + unranked


def prizes_of(standings: Sequence[Standing], shares: Sequence[int], coins: int) -> dict[str, int]:
    """By player. Those who are level split their places' shares, and each rounds down.

    If there are more shares than ranks, the shares that are won grow in proportion.
    """
    placed = [each for each in standings if each.rank]
    won, prizes = shares[: len(placed)], dict[str, int]()
    for rank, group in groupby(placed, key=lambda each: each.rank):
        level = list(group)
        players = [player for each in level for player in each.players]
        if prize := coins * sum(won[rank - 1 : rank - 1 + len(level)]) // sum(won) // len(players):
            prizes |= dict.fromkeys(players, prize)
    return prizes
