"""Print the tables of docs/odds.md. The same seed and size always give the same figures."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from typing import NamedTuple

from benchmarks.odds import first_seat, house_edge, jackpots, uniformity
from benchmarks.odds.run import Row, Run


class Part(NamedTuple):
    rows: Callable[[Run], Iterator[Row]]
    size: int
    unit: str


PARTS = {
    "bingo": Part(jackpots.rows, 5_000, "rooms a game"),
    "blackjack": Part(house_edge.rows, 4_000_000, "rounds"),
    "first-seat": Part(first_seat.rows, 100_000, "moves a game"),
    "chance": Part(uniformity.rows, 1_000_000, "samples a test"),
}


def _print_table(rows: Iterator[Row]) -> None:
    heading = next(rows)
    print(f"| {' | '.join(heading)} |\n| --- |{' ---: |' * (len(heading) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def main(argv: Sequence[str] | None = None) -> None:
    sizes = "; ".join(f"{name}: {part.size:,} {part.unit}" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(prog="python -m benchmarks.odds", description=__doc__)
    parser.add_argument("--part", choices=PARTS, help="default: all of them")
    parser.add_argument("--size", type=int, metavar="N", help=f"defaults: {sizes}")
    parser.add_argument(
        "--game", choices=first_seat.WITH_OPPONENTS, metavar="ID", help="one row of first-seat"
    )
    parser.add_argument("--seed", default="odds", help="any text; default: odds")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="processes to use; default: 1")
    arguments = parser.parse_args(argv)
    if arguments.size is not None and arguments.size < 2:
        parser.error("--size must be 2 or more.")
    if arguments.size and not arguments.part:
        parser.error("--size needs --part, as each part counts something else.")
    if arguments.game and arguments.part != "first-seat":
        parser.error("--game needs --part first-seat.")
    if arguments.jobs < 1:
        parser.error("--jobs must be 1 or more.")
    with ExitStack() as stack:
        spread = stack.enter_context(ProcessPoolExecutor(arguments.jobs)).map if arguments.jobs > 1 else map
        for name in [arguments.part] if arguments.part else PARTS:
            part = PARTS[name]
            size = arguments.size or part.size
            print(f"{name}: {size:,} {part.unit}...", file=sys.stderr)
            _print_table(part.rows(Run(size, arguments.seed, spread, arguments.game)))


if __name__ == "__main__":
    main()
