"""`python -m benchmarks.speed PART...` writes `build/bench.json`, and `build/bench-PART.json` for the other parts."""

import argparse
import gc
import json
import resource
from collections.abc import AsyncIterator
from pathlib import Path

import uvloop

from benchmarks.speed import growth, many_connections, moves, report, soak, wallet
from benchmarks.speed.environment import Environment, Row
from testkit.servers import Nats, Postgres

PARTS = ("moves", "wallet", "crowd", "balls", "growth", "soak")


async def beside_the_peers(env: Environment, options: argparse.Namespace) -> AsyncIterator[Row]:
    sizes = options.tables, options.warmup, options.seconds
    for run in range(1, options.runs + 1):
        env.sql("CHECKPOINT")
        yield {**await moves.measure_tapete(env, *sizes, options.table_replicas), "run": run}
        for peer in moves.PEERS if options.peers else ():
            env.sql("CHECKPOINT")
            yield {**moves.measure_peer(env, options.peers, peer, *sizes), "run": run}


async def rows_of(part: str, env: Environment, options: argparse.Namespace) -> AsyncIterator[Row]:
    if part == "moves":
        async for row in beside_the_peers(env, options):
            yield row
    elif part == "wallet":
        for row in await wallet.measure(env, options.runs, options.seconds / 2):
            yield row
    elif part == "crowd":
        yield await many_connections.measure_crowd(env, options.connections, options.seconds)
    elif part == "balls":
        yield await many_connections.measure_balls(env, options.seconds * 2)
    elif part == "growth":
        for row in await growth.measure(env, options.matches):
            yield row
    else:
        async for row in soak.measure(env, options.minutes):
            yield row


async def main(options: argparse.Namespace) -> None:
    options.out.mkdir(exist_ok=True)
    for part in options.parts or ["moves"]:
        rows = []
        with Postgres() as postgres, Nats() as nats:
            async for row in rows_of(part, Environment(postgres, nats), options):
                print(json.dumps(row), flush=True)
                rows.append(row)
        name = "bench.json" if part == "moves" else f"bench-{part}.json"
        (options.out / name).write_text(json.dumps(rows, indent=2) + "\n")
        if part == "moves":
            (options.out / "bench.svg").write_text(report.chart(rows))
            print("", *report.table(rows), sep="\n")


def part(name: str) -> str:
    if name not in PARTS:
        raise argparse.ArgumentTypeError(f"the parts are {', '.join(PARTS)}")
    return name


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("parts", nargs="*", type=part, help=f"of {', '.join(PARTS)}; by default, moves")
    parser.add_argument("--peers", type=Path, help="the folder with the peers' `run`")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument(
        "--table-replicas", type=int, default=1, help="in moves; with more, streams are forwarded"
    )
    parser.add_argument("--warmup", type=float, default=15)
    parser.add_argument("--seconds", type=float, default=30, help="the measuring window")
    parser.add_argument("--connections", type=int, default=8000, help="in the crowd")
    parser.add_argument("--matches", type=int, default=900, help="in growth's small store")
    parser.add_argument("--minutes", type=float, default=30, help="of the soak")
    parser.add_argument("--out", type=Path, default=Path("build"))
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    gc.set_threshold(50_000, 10, 1000)  # a pause of the driver's would be counted against the server
    uvloop.run(main(parser.parse_args()))
