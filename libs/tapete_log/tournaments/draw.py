"""A knockout's draw: who is whose partner, and where each side begins."""

import hashlib
import hmac
from collections.abc import Mapping

from tapete_log.canonical import canonical

Partners = Mapping[str, str]
"""Each entrant, in the order of entry, and the partner whom they named, or ""."""


def partner_of(player: str, named: Partners) -> str:
    """Empty unless two entrants have named each other."""
    partner = named[player]
    return partner if named.get(partner) == player else ""


def drawn(secret: bytes, tournament: str, named: Partners, *, in_pairs: bool) -> list[tuple[str, ...]]:
    """The sides, in the order of the draw. Every entrant goes into the key, so no place is known before the last."""
    entrants = hashlib.sha256(canonical(list(named))).hexdigest()

    def lot(purpose: str, player: str) -> bytes:
        return hmac.digest(
            secret, canonical(["tapete/draw/1", tournament, entrants, purpose, player]), "sha256"
        )

    sides: list[tuple[str, ...]] = [(player,) for player in named]
    if in_pairs:
        alone = sorted(
            (each for each in named if not partner_of(each, named)), key=lambda p: lot("partner", p)
        )
        sides = [(each, named[each]) for each in named if each < partner_of(each, named)]
        sides += zip(alone[::2], alone[1::2], strict=True)
    return sorted(sides, key=lambda side: lot("place", side[0]))


def first_round(sides: int, a_table: int) -> list[range]:
    """For each match of the first round, the places in the draw that it takes, from 0. One place alone is a bye.

    It leaves a power of `a_table` for the second round, in as few matches as can be, so only one is ever short. The
    first places have the byes, and these are spread over the bracket.
    """
    digits = 0
    while a_table ** (digits + 1) < sides:
        digits += 1
    matches = a_table**digits
    full, short = divmod(sides - matches, a_table - 1)
    sizes = [1] * (matches - full - bool(short)) + [short + 1] * bool(short) + [a_table] * full
    groups, taken = [range(0)] * matches, 0
    for number, size in enumerate(sizes):
        backwards = sum(number // a_table**k % a_table * a_table ** (digits - 1 - k) for k in range(digits))
        groups[backwards], taken = range(taken, taken + size), taken + size
    return groups
