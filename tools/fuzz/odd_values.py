"""Values at and past the bounds that fields have."""

import base64
import json
from random import Random
from typing import Any

_BOUNDS = (0, 4, 50, 64, 200, 1000, 10_000, 2**15, 2**31, 2**32, 10**9, 10**12, 10**15, 2**53, 2**62, 2**63)
_LENGTHS = (1, 16, 32, 64, 200, 256, 500, 1000, 16_384)
_HUGE_LENGTHS = (60_000, 2**16, 1_000_000, 2**20)
_TEXTS = (
    *("", " ", "\0", "a\0b", "\n", "\r\n", "\t", "\x7f", "\x1b[2J", "\x85", "\u2028", "\ufeff", "\uffff"),
    *("\u202e", "\u200b", "e" + "\u0301" * 40, "\U0001f0a1", "\U0010ffff", "\u0130", "\xdf", "\ufdfa"),
    *(
        "\xb2",
        "\u0663",
        "-1",
        "1e9",
        "9" * 30,
        "NaN",
        "null",
        "[]",
        "{}",
        "{0}",
        "%s",
        "%",
        "_",
        "'",
        '"',
        "\\",
    ),
    *(":", ",", ".", "..", "/", "*", ">", "house", "a.b.c"),
)


def odd_number(rng: Random, bits: int) -> int:
    number = (rng.choice(_BOUNDS) + rng.randint(-1, 1)) * rng.choice((1, 1, -1))
    return max(-(1 << bits - 1), min(number, (1 << bits - 1) - 1))


def odd_length(rng: Random) -> int:
    return rng.choice(_HUGE_LENGTHS if rng.random() < 0.08 else _LENGTHS) + rng.randint(-1, 1)


def odd_text(rng: Random, usual: str) -> str:
    """`usual` is a text that the field could rightly hold."""
    odd, place = rng.choice(_TEXTS), rng.randint(0, len(usual))
    match rng.randrange(6):
        case 0:
            return rng.choice("aa9 \xe9\U0001f0a1") * odd_length(rng)
        case 1:
            return usual[:place] + odd + usual[place:]
        case 2:
            return usual + odd
        case 3:
            return f"{usual.rpartition(' ')[0]} {odd}"
        case _:
            return odd


def odd_json(rng: Random) -> Any:
    """Any value that JSON can spell, and some that only Python's can."""
    return rng.choice(
        (
            *(None, True, 0.5, 1e400, float("nan"), 10**40, "\ud800", [], [None], [[]], {}, {"": {}}),
            *({"\ud800": 1}, odd_number(rng, 65), str(odd_number(rng, 65)), rng.choice(_TEXTS)),
        )
    )


def forged_page_token(rng: Random) -> str:
    """Spelt as the server spells its own, so that it is read."""
    place = [
        rng.choice((odd_number(rng, 65), odd_number(rng, 64), rng.choice(_TEXTS), odd_json(rng)))
        for _ in range(rng.randint(1, 3))
    ]
    return base64.urlsafe_b64encode(json.dumps(place).encode()).decode()
