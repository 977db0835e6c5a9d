from collections import Counter

import pytest

from tapete_log.tournaments.draw import drawn, first_round

ALONE = dict.fromkeys("abcdefgh", "")


def secrets(count):
    return [bytes([number]) * 32 for number in range(count)]


@pytest.mark.parametrize(
    ("sides", "a_table", "sizes"),
    [
        (2, 2, [2]),
        (3, 2, [1, 2]),
        (5, 2, [1, 1, 1, 2]),
        (6, 2, [1, 2, 1, 2]),  # a bye in each half
        (8, 2, [2, 2, 2, 2]),
        (2, 3, [2]),
        (4, 3, [1, 1, 2]),
        (8, 3, [2, 3, 3]),
        (3, 4, [3]),
        (5, 4, [1, 1, 1, 2]),
        (9, 4, [1, 1, 3, 4]),
        (16, 4, [4, 4, 4, 4]),
    ],
)
def test_the_first_round_leaves_full_tables_for_the_second(sides, a_table, sizes):
    assert [len(match) for match in first_round(sides, a_table)] == sizes


@pytest.mark.parametrize("a_table", [2, 3, 4, 5, 8])
def test_every_place_is_in_one_match_and_one_table_at_most_is_short(a_table):
    for sides in [*range(2, 130), 1024, 2047, 2048]:
        matches = first_round(sides, a_table)
        assert sorted(place for match in matches for place in match) == list(range(sides))
        assert len(matches) in [a_table**power for power in range(11)]
        assert len(matches) < sides <= len(matches) * a_table
        assert all(1 <= len(match) <= a_table for match in matches)
        assert sum(1 < len(match) < a_table for match in matches) <= 1
        byes = sorted(match[0] for match in matches if len(match) == 1)
        assert byes == list(range(len(byes)))


def test_any_entrant_can_have_the_first_place():
    """Of 200 draws each of 8 expects 25, with a deviation of 4.7."""
    firsts = Counter(drawn(secret, "cup", ALONE, in_pairs=False)[0] for secret in secrets(200))
    assert len(firsts) == 8
    assert all(10 <= count <= 40 for count in firsts.values())


def test_the_draw_depends_on_the_secret_the_tournament_and_every_entrant():
    one, other = secrets(2)
    draw = drawn(one, "cup", ALONE, in_pairs=False)
    assert draw == drawn(one, "cup", dict(ALONE), in_pairs=False)
    assert draw != drawn(other, "cup", ALONE, in_pairs=False)
    assert draw != drawn(one, "bowl", ALONE, in_pairs=False)
    assert draw != [side for side in drawn(one, "cup", ALONE | {"i": ""}, in_pairs=False) if side != ("i",)]


def test_those_who_name_each_other_are_a_pair_and_the_rest_are_paired_by_lot():
    named = ALONE | {"a": "h", "h": "a", "b": "a", "c": "nobody"}
    partners_of_b = set()
    for secret in secrets(40):
        sides = drawn(secret, "cup", named, in_pairs=True)
        assert ("a", "h") in sides
        assert sorted(player for one, other in sides for player in (one, other)) == list("abcdefgh")
        partners_of_b.update(*(side for side in sides if "b" in side))
    assert partners_of_b == set("bcdefg")
