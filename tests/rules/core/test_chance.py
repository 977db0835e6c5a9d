import hashlib
from itertools import permutations, product

import pytest

from tapete_rules.core.chance import Chance
from tapete_rules.testing import copy_of


def words(seed, blocks):
    """The stream, with HMAC written out from RFC 2104."""
    key = (hashlib.sha256(seed).digest() if len(seed) > 64 else seed).ljust(64, b"\0")
    stream = b""
    for block in range(blocks):
        inner = bytes(byte ^ 0x36 for byte in key) + b"tapete/chance/1" + block.to_bytes(8, "big")
        stream += hashlib.sha256(bytes(byte ^ 0x5C for byte in key) + hashlib.sha256(inner).digest()).digest()
    return [int.from_bytes(stream[start : start + 4], "big") for start in range(0, len(stream), 4)]


def giving(*stream):
    """A source whose next words are these."""
    chance = Chance(b"")
    chance._words = list(reversed(stream))
    return chance


@pytest.mark.parametrize("seed", [b"", b"tapete", bytes(range(32)), b"long" * 40])
def test_the_stream_is_hmac_sha256_of_a_counter_read_as_big_endian_words(seed):
    chance = Chance(seed)
    assert [chance.below(2**32) for _ in range(8 * 300)] == words(seed, 300)


def test_the_first_block_is_what_openssl_gives():
    """printf 'tapete/chance/1\\0\\0\\0\\0\\0\\0\\0\\0' | openssl dgst -sha256 -hmac tapete"""
    chance = Chance(b"tapete")
    block = "".join(f"{chance.below(2**32):08x}" for _ in range(8))
    assert block == "351677f6d91693e9d5dffb3075e1ebe4e19b1603e85d55364d3a207b275ff1fc"


def test_a_die_is_one_more_than_a_words_remainder_by_six():
    chance = Chance(b"dice")
    assert [chance.die() for _ in range(16)] == [1 + word % 6 for word in words(b"dice", 2)]


def test_the_four_highest_words_would_favour_low_faces_and_are_thrown_away():
    # 2**32 = 6 * 715,827,882 + 4
    assert giving(2**32 - 5, 2).die() == 6
    assert giving(2**32 - 4, 2**32 - 3, 2**32 - 2, 2**32 - 1, 2).die() == 3


def test_a_bound_that_rejects_a_quarter_of_the_stream_skips_exactly_those_words():
    bound, chance = 3 * 2**30, Chance(b"reject")
    kept = [word for word in words(b"reject", 10) if word < bound]
    assert len(kept) < 80
    assert [chance.below(bound) for _ in kept] == kept


def test_a_choice_of_one_still_uses_a_word():
    chance = giving(7, 8)
    assert (chance.below(1), chance.below(10)) == (0, 8)


def test_the_last_item_fills_the_place_of_the_one_taken():
    items = list("abcde")
    assert giving(6, 5, 2).take_many(items, 3) == ["b", "e", "c"]
    assert items == ["a", "d"]


def test_every_order_comes_from_exactly_one_run_of_choices():
    runs = product(range(4), range(3), range(2), range(1))
    assert sorted(tuple(giving(*run).take_many(list("abcd"), 4)) for run in runs) == list(
        permutations("abcd")
    )


def test_a_copy_made_in_mid_block_goes_on_with_the_same_stream():
    chance = Chance(b"copy")
    chance.die()
    copy = copy_of(chance)
    assert [copy.below(2**32) for _ in range(15)] == words(b"copy", 2)[1:]
