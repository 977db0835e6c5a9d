"""Start `tapete up` on loopback and send it bad requests. Exits with 1 if it faults, hangs or keeps memory."""

import argparse
from functools import partial
from pathlib import Path

from chaos.outcome import run_command
from fuzz.run import STORES, Plan, run


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, metavar="S", help="chooses the requests; default: 1")
    parser.add_argument("--seconds", type=int, default=600, metavar="N", help="default: 600")
    parser.add_argument(
        "--store", choices=STORES, default=STORES[0], help="postgresql comes with NATS; default: %(default)s"
    )
    parser.add_argument(
        "--report", type=Path, default="build/fuzz.json", metavar="FILE", help="default: %(default)s"
    )
    asked = parser.parse_args()
    if not 1 <= asked.seconds <= 86_400:
        parser.error("--seconds must be from 1 to 86400.")
    run_command(partial(run, Plan(asked.seed, asked.seconds, asked.store)), asked.report)


if __name__ == "__main__":
    main()
