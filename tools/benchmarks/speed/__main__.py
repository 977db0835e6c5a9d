"""`python -m benchmarks.speed PART...` writes `build/bench.json`, and `build/bench-PART.json` for the other parts."""

import argparse
import gc
import json
import os
import resource
import shutil
from collections.abc import AsyncIterator
from pathlib import Path

import uvloop

from benchmarks.speed import (
    console,
    growth,
    idle_join,
    knockout,
    many_connections,
    moves,
    presence,
    report,
    soak,
    targets,
    wallet,
)
from benchmarks.speed.drivers import node_driver
from benchmarks.speed.environment import Environment, Row
from testkit.servers import Nats, Postgres

PARTS = (
    "moves",
    "replicas",
    "join",
    "wallet",
    "crowd",
    "knockout",
    "balls",
    "presence",
    "console",
    "growth",
    "soak",
)


async def one_round(part: str, env: Environment, options: argparse.Namespace) -> AsyncIterator[Row]:
    """One run of each of a part's set-ups. Rounds follow one another, so the set-ups' runs are interleaved."""
    if part == "crowd":
        async with env.tapete() as system:
            yield await many_connections.measure_crowd(
                env, system, options.connections, options.seconds, options.move_seconds
            )
        return
    if part == "knockout":
        async with env.tapete() as system:
            yield await knockout.measure(system, options.entrants, options.other_tables)
        return
    node = options.node or node_driver.node_22()
    driver = node_driver.NodeDriver(node, options.peers, options.tables, options.warmup, options.seconds)
    async for row in (
        moves.on_more_replicas(env, driver)
        if part == "replicas"
        else moves.beside_the_peers(env, driver, options.only, options.table_replicas)
    ):
        yield row


async def rows_of(part: str, env: Environment, options: argparse.Namespace) -> AsyncIterator[Row]:
    if part in ("moves", "replicas", "crowd", "knockout"):
        for run in range(1, options.runs + 1):
            async for row in one_round(part, env, options):
                yield {**row, "run": run}
    elif part == "soak":
        async for row in soak.measure(env, options.minutes):
            yield row
    else:
        for row in await measured_once(part, env, options):
            yield row


async def measured_once(part: str, env: Environment, options: argparse.Namespace) -> list[Row]:
    if part == "join":
        return [await idle_join.measure(env, round(options.seconds))]
    if part == "wallet":
        return await wallet.measure(env, options.runs, options.seconds / 2)
    if part == "presence":
        return [await presence.measure(env, options.players, options.seconds)]
    if part == "console":
        return [await console.measure(env, options.records, options.other_tables)]
    if part == "balls":
        return [await many_connections.measure_balls(env, options.seconds * 2)]
    return await growth.measure(env, options.matches)


async def main(options: argparse.Namespace) -> None:
    options.out.mkdir(parents=True, exist_ok=True)
    rows_by_part: dict[str, list[Row]] = {}
    for part in options.parts or ["moves"]:
        rows = rows_by_part[part] = []
        path = options.out / ("bench.json" if part == "moves" else f"bench-{part}.json")
        with Postgres() as postgres, Nats() as nats:
            async for row in rows_of(part, Environment(postgres, nats), options):
                print(json.dumps(row), flush=True)
                rows.append(row)
                path.write_text(json.dumps(rows, indent=2) + "\n")  # a run that fails keeps those before it
        if part in ("moves", "replicas"):
            path.with_suffix(".svg").write_text(report.chart(rows))
            print(*report.tables(rows), "", sep="\n")
    print(*targets.verdicts(rows_by_part), sep="\n")


def part(name: str) -> str:
    if name not in PARTS:
        raise argparse.ArgumentTypeError(f"the parts are {', '.join(PARTS)}")
    return name


def setups(names: str) -> list[str]:
    if not set(names.split(",")) <= set(moves.SETUPS):
        raise argparse.ArgumentTypeError(f"the set-ups are {', '.join(moves.SETUPS)}")
    return [name for name in moves.SETUPS if name in names.split(",")]


def program(name: str) -> Path:
    if not (found := shutil.which(name)):
        raise argparse.ArgumentTypeError(f"there is no program {name}")
    return Path(found)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(text)


def bracket_size(text: str) -> int:
    if int(text) not in (2**power for power in range(5, 12)):
        raise argparse.ArgumentTypeError("it must be a power of two, from 32 to 2048")
    return int(text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("parts", nargs="*", type=part, help=f"of {', '.join(PARTS)}; by default, moves")
    parser.add_argument(
        "--only", type=setups, default=moves.SETUPS, help=f"in moves, some of {','.join(moves.SETUPS)}"
    )
    parser.add_argument(
        "--peers", type=Path, default=node_driver.FOLDER, help="another folder with the peers' `run`"
    )
    parser.add_argument("--node", type=program, help="by default Node 22, from PATH or from conda-forge")
    parser.add_argument("--runs", type=count, default=3)
    parser.add_argument("--tables", type=count, default=50)
    parser.add_argument(
        "--table-replicas", type=count, default=1, help="in moves; with more, streams are forwarded"
    )
    parser.add_argument("--warmup", type=float, default=15)
    parser.add_argument("--seconds", type=float, default=30, help="the measuring window")
    parser.add_argument("--connections", type=int, default=8000, help="in the crowd")
    parser.add_argument("--move-seconds", type=count, default=1, help="between a table's moves, in the crowd")
    parser.add_argument("--entrants", type=bracket_size, default=1024, help="in the knockout")
    parser.add_argument(
        "--other-tables", type=count, default=400, help="that play beside the knockout or the console"
    )
    parser.add_argument("--records", type=count, default=100_000, help="players, and matches, in console")
    parser.add_argument("--players", type=count, default=10_000, help="online, in presence")
    parser.add_argument("--matches", type=int, default=900, help="in growth's small store")
    parser.add_argument("--minutes", type=float, default=30, help="of the soak")
    parser.add_argument("--out", type=Path, default=Path("build"))
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every server would compile all that it imports
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    gc.set_threshold(50_000, 10, 1000)  # a pause of the driver's would be counted against the server
    uvloop.run(main(parser.parse_args()))
