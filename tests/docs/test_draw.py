"""A knockout's draw and first round, done as docs/log-format.md says."""

import hashlib

import pytest

from tapete_log.tournaments.draw import drawn, first_round
from tests.docs.pages import rows
from tests.log.test_format_page import c, mac

SECRET = bytes(range(32))
VECTORS = [[cell.strip("`") for cell in row] for row in rows("log-format.md", "Tournaments") if len(row) == 4]


@pytest.mark.parametrize("vector", range(2))
def test_the_pages_formula_and_the_lobby_both_give_the_pages_draw(vector):
    entrants, partners, in_pairs, expected = VECTORS[vector]
    entrants, partners = entrants.split(), partners.split()
    digest = hashlib.sha256(c(entrants)).hexdigest()

    def lot(purpose, player):
        return mac(SECRET, c(["tapete/draw/1", "cup", digest, purpose, player]))

    sides = [[player] for player in entrants]
    if in_pairs == "yes":
        alone = sorted(set(entrants) - set(partners), key=lambda player: lot("partner", player))
        sides = [sorted(partners), alone[:2], alone[2:]]
    sides.sort(key=lambda side: lot("place", side[0]))
    named = dict.fromkeys(entrants, "") | dict(zip(partners, partners[::-1], strict=True))
    for found in (sides, drawn(SECRET, "cup", named, in_pairs=in_pairs == "yes")):
        assert ", ".join(map(" ".join, found)) == expected


@pytest.mark.parametrize("k", [2, 3, 4, 5])
def test_the_pages_steps_give_the_first_round(k):
    for n in range(2, 70):
        d = max(d for d in range(7) if k**d < n)
        full, r = divmod(n - k**d, k - 1)
        sizes = [r + 1] * (r > 0) + [k] * full
        places, matches = iter(range(n)), {}
        for i, size in enumerate([1] * (k**d - len(sizes)) + sizes):
            digits = "".join(str(i // k**power % k) for power in range(d))
            matches[int(digits or "0", k)] = [next(places) for _ in range(size)]
        assert dict(enumerate(map(list, first_round(n, k)))) == matches
