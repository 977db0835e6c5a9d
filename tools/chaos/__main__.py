"""Inject faults into a real deployment while clients play for coins. Exits with 1 if anything was lost."""

import argparse
import sys
from functools import partial
from pathlib import Path

from chaos.clients.crowd import FEWEST
from chaos.faults.schedule import AIMED, AIMED_ACROSS_HOSTS
from chaos.outcome import run_command, run_command_isolated
from chaos.pests.comparison import FEWEST_PAIRS
from chaos.run import Plan, run
from testkit.isolation import can_isolate, is_isolated


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m chaos", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, metavar="S", help="chooses the faults; default: 1")
    parser.add_argument(
        "--faults", type=int, metavar="N", help="default: 100; 1 with --sabotage, 0 with --upgrade"
    )
    parser.add_argument("--clients", type=int, metavar="N", help="default: 200, or 80 with --sabotage")
    parser.add_argument(
        "--windows",
        type=int,
        metavar="N",
        help="first time moves with and without ill-behaved clients, in N pairs of windows; they are judged from "
        f"{FEWEST_PAIRS}; default: 0, or 6 with --pests",
    )
    parser.add_argument(
        "--pests",
        action="store_true",
        help="keep those clients through the faults, and fail if they cost too much",
    )
    parser.add_argument(
        "--hosts",
        nargs="?",
        const="always",
        choices=["always", "if-allowed"],
        help="put each part on a host of its own, and add partitions and failovers; "
        "with if-allowed, a machine that cannot do so runs all on one host",
    )
    parser.add_argument(
        "--upgrade",
        action="store_true",
        help="begin on release 0.1.0, and upgrade it under load before any fault",
    )
    parser.add_argument(
        "--sabotage", choices=AIMED | AIMED_ACROSS_HOSTS, help="break a part on purpose: the run must fail"
    )
    parser.add_argument(
        "--report", type=Path, default="build/chaos.json", metavar="FILE", help="default: %(default)s"
    )
    asked = parser.parse_args()
    faults, clients = (1, 80) if asked.sabotage else (0 if asked.upgrade else 100, 200)
    faults = faults if asked.faults is None else asked.faults
    clients = clients if asked.clients is None else asked.clients
    windows = (6 if asked.pests else 0) if asked.windows is None else asked.windows
    if faults < 0:
        parser.error("--faults must be 0 or more.")
    if not 0 <= windows <= 100:
        parser.error("--windows must be from 0 to 100.")
    if clients < FEWEST:
        parser.error(f"--clients must be {FEWEST} or more, to fill a table of each game.")
    if asked.sabotage and (asked.pests or windows):
        parser.error("Give --sabotage without --pests or --windows.")
    hosts = bool(asked.hosts) or asked.sabotage in AIMED_ACROSS_HOSTS
    if asked.upgrade and (hosts or asked.sabotage or asked.pests or windows):
        parser.error("Give --upgrade without --hosts, --sabotage, --pests or --windows.")
    if asked.hosts == "if-allowed" and not (is_isolated() or can_isolate()):
        print("This machine cannot make hosts, so none will vanish or fail over.", file=sys.stderr)
        hosts = False
    if hosts and not is_isolated():
        run_command_isolated([sys.executable, "-m", "chaos", *sys.argv[1:]], asked.report)
    plan = Plan(asked.seed, faults, clients, asked.sabotage, asked.pests, windows, hosts, asked.upgrade)
    run_command(partial(run, plan), asked.report)


if __name__ == "__main__":
    main()
