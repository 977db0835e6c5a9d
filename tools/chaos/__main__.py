"""Inject faults into a real deployment while clients play for coins. Exits with 1 if anything was lost."""

import argparse
from functools import partial
from pathlib import Path

from chaos.clients.crowd import FEWEST
from chaos.faults.schedule import AIMED
from chaos.outcome import run_command
from chaos.pests.comparison import FEWEST_PAIRS
from chaos.run import Plan, run


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m chaos", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, metavar="S", help="chooses the faults; default: 1")
    parser.add_argument("--faults", type=int, metavar="N", help="default: 100, or 1 with --sabotage")
    parser.add_argument("--clients", type=int, metavar="N", help="default: 200, or 80 with --sabotage")
    parser.add_argument(
        "--pests", action="store_true", help="add ill-behaved clients, and judge what they cost"
    )
    parser.add_argument(
        "--windows",
        type=int,
        default=6,
        metavar="N",
        help=f"with --pests: pairs in which moves are timed, and judged from {FEWEST_PAIRS}; default: 6",
    )
    parser.add_argument("--sabotage", choices=AIMED, help="break a service on purpose: the run must fail")
    parser.add_argument(
        "--report", type=Path, default="build/chaos.json", metavar="FILE", help="default: %(default)s"
    )
    asked = parser.parse_args()
    faults, clients = (1, 80) if asked.sabotage else (100, 200)
    faults = faults if asked.faults is None else asked.faults
    clients = clients if asked.clients is None else asked.clients
    if faults < 0:
        parser.error("--faults must be 0 or more.")
    if not 0 <= asked.windows <= 100:
        parser.error("--windows must be from 0 to 100.")
    if clients < FEWEST:
        parser.error(f"--clients must be {FEWEST} or more, to fill a table of each game.")
    if asked.pests and asked.sabotage:
        parser.error("Give --pests or --sabotage, not both.")
    plan = Plan(asked.seed, faults, clients, asked.sabotage, asked.pests, asked.windows)
    run_command(partial(run, plan), asked.report)


if __name__ == "__main__":
    main()
