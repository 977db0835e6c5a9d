"""Write the rules' stream of chance to standard output without end, as the 32-bit words that `dieharder -g 200` reads.

It is the start of one match's stream after another's, each seeded as a table seeds it. The tables' secrets only count
up and the players' seeds never change, so the result can be repeated, and owes nothing to the system's randomness.
"""

import argparse
import os
import sys
from array import array
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from tapete_log.entries import match_seed
from tapete_rules.core.chance import Chance

WORDS_A_MATCH = 256
_PLAYERS_SEEDS = [f"{seat:064x}" for seat in range(4)]


def words_of_matches(name: str) -> Iterator[bytes]:
    for number in count():
        chance = Chance(match_seed(number.to_bytes(32, "big"), f"{name}-{number}", _PLAYERS_SEEDS))
        yield array("I", map(chance.below, [1 << 32] * WORDS_A_MATCH)).tobytes()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.odds.stream", description=__doc__)
    parser.add_argument("--seed", default="odds", help="any text, which goes into each table's id")
    with suppress(BrokenPipeError):
        sys.stdout.buffer.writelines(words_of_matches(parser.parse_args().seed))
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python fails to flush it on exit


if __name__ == "__main__":
    main()
