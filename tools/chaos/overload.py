"""Offer a deployment five times the players that it can serve. Exits with 1 unless it copes and recovers."""

import argparse
import asyncio
import itertools
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from pathlib import Path

import psutil

from chaos.checks.final_state import read_final_state
from chaos.clients.arrivals import Arrivals, JoinAttempt
from chaos.deployment.cluster import Cluster, Replica, cluster
from chaos.outcome import Outcome, percentile, run_command
from tapete.v1.table_pb2 import ListKeysRequest
from tapete_client import Client
from tapete_runtime.config.settings import SERVICES

_TIMES = 5
_STAKE = 100
_SETTINGS = {"limits": {"guests_per_hour": 100_000}, "clocks": {"rating_wait": 0}}
_SLICE_SECONDS = 0.004
_SATURATING = 120
_CLIENTS = 800
_CALM_SECONDS = 3
_MOST_GROWTH_MB = 10


@contextmanager
def _held_to(share: float, replicas: Sequence[Replica]) -> Iterator[None]:
    """As a container's CPU limit does. Clients cost as much as servers, so only a small server can be swamped."""
    done = threading.Event()

    def throttle() -> None:
        while not done.is_set():
            for how, seconds in (
                (signal.SIGSTOP, _SLICE_SECONDS * (1 / share - 1)),
                (signal.SIGCONT, _SLICE_SECONDS),
            ):
                for replica in replicas:
                    replica.signal(how)
                time.sleep(seconds)

    thread = threading.Thread(target=throttle)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


async def _connect(client: Client) -> None:
    """To the table too, so that the connections' memory is in the first figure."""
    await client.sign_in_guest()
    await client.call(client.table.ListKeys, ListKeysRequest())


def _memory_mb(system: Cluster) -> float:
    sizes = (psutil.Process(replica.pid).memory_info().rss for replica in system.replicas.values())
    return round(sum(sizes) / 2**20, 1)


async def _capacity(arrivals: Arrivals, seconds: float) -> float:
    """The better of two rates: with a fixed number of players, and then pressed, when its batches are larger."""
    await arrivals.keeping(_SATURATING, seconds / 6)
    began = time.monotonic()
    await arrivals.keeping(_SATURATING, seconds / 4)
    steady, began = arrivals.served_since(began), time.monotonic()
    await arrivals.at_rate(3 * steady, seconds / 2)
    return max(steady, arrivals.served_since(began))


async def overload(seconds: float, share: float, folder: Path, say: Callable[[str], object]) -> Outcome:
    async with cluster(folder, _SETTINGS, dict.fromkeys(SERVICES, 1)) as system, AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(system.addresses)) for _ in range(_CLIENTS)]
        for start in range(0, _CLIENTS, 100):
            await asyncio.gather(*(_connect(client) for client in clients[start : start + 100]))
        arrivals = Arrivals(clients, _STAKE)
        with _held_to(share, [*system.of("lobby"), *system.of("table")]):
            say("measuring what it can serve")
            capacity = await _capacity(arrivals, seconds)
            say(f"offering {_TIMES} times {capacity:.1f} players a second")
            began, memory = time.monotonic(), [_memory_mb(system)]
            for _ in range(2):
                await arrivals.at_rate(_TIMES * capacity, seconds / 2)
                memory.append(_memory_mb(system))
            ended = time.monotonic()
            say("offering half of what it can serve")
            while time.monotonic() < min(_last_refusal(arrivals, ended) + _CALM_SECONDS, ended + 60):
                await arrivals.at_rate(capacity / 2, 2)
            await arrivals.finish(60)
        operator = await stack.enter_async_context(system.operator())
        final = await read_final_state(system, operator, [client.player_id for client in clients], 30)
        figures = _figures(arrivals, began, ended) | {
            "capacity_per_s": round(capacity, 1),
            **dict(zip(("memory_before_mb", "memory_halfway_mb", "memory_after_mb"), memory, strict=True)),
            "stuck_matches": len(final.stuck_matches),
            "stuck_holds": sum(bool(each.held) for each in final.balances.values()),
        }
        return Outcome(figures, [*_problems(figures, arrivals), *system.complaints()])


def _last_refusal(arrivals: Arrivals, since: float) -> float:
    return max([since, *(attempt.answered for attempt in arrivals.attempts if attempt.was_refused)])


def _figures(arrivals: Arrivals, began: float, ended: float) -> dict[str, float]:
    during = [attempt for attempt in arrivals.attempts if began <= attempt.arrived < ended]
    refused = [attempt.answered - attempt.arrived for attempt in during if attempt.was_refused]
    seated = [attempt.answered - attempt.arrived for attempt in during if attempt.finished]
    served = sum(began <= attempt.finished < ended for attempt in arrivals.attempts)
    return {
        "offered_per_s": round(len(during) / (ended - began), 1),
        "served_per_s": round(served / (ended - began), 1),
        "refused": len(refused),
        "refusal_p50_s": percentile(refused, 50),
        "refusal_p99_s": percentile(refused, 99),
        "seating_p99_s": percentile(seated, 99),
        "move_p99_s": percentile([took for sent, took in arrivals.move_seconds if began <= sent < ended], 99),
        "unfinished": sum(map(_is_let_down, arrivals.attempts)),
        "lost_turns": sum(attempt.late_turns for attempt in arrivals.attempts),
        "recovery_s": round(_last_refusal(arrivals, ended) - ended, 1),
    }


def _is_let_down(attempt: JoinAttempt) -> bool:
    return not (attempt.finished or attempt.was_refused)


def _problems(figures: dict[str, float], arrivals: Arrivals) -> Iterator[str]:
    for attempt in filter(_is_let_down, arrivals.attempts):
        yield f"A player was neither refused with a time to retry nor played a match out: {attempt.error!r}"
    checks = {
        "It took in every player that there was, so its queues have no bound.": arrivals.not_offered,
        "It served too little to be measured. Raise --cpu.": figures["capacity_per_s"] < 2,
        "The clients could not offer the load. Lower --cpu.": figures["offered_per_s"]
        < 0.9 * _TIMES * figures["capacity_per_s"],
        "Nobody was refused, so this was no overload.": not figures["refused"],
        "It served less than half of what it can.": figures["served_per_s"] < figures["capacity_per_s"] / 2,
        "Its memory was still growing.": figures["memory_after_mb"] - figures["memory_halfway_mb"]
        > _MOST_GROWTH_MB,
        "Turns were lost.": figures["lost_turns"],
        "It was still refusing players 30 s after the overload.": figures["recovery_s"] > 30,
        "Matches or holds are stuck.": figures["stuck_matches"] + figures["stuck_holds"],
    }
    yield from itertools.compress(checks, checks.values())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m chaos.overload", description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, metavar="N", help="of overload; default: 60")
    parser.add_argument(
        "--cpu",
        type=int,
        default=15,
        metavar="PERCENT",
        help="of a core, for the lobby and the table; default: 15",
    )
    parser.add_argument(
        "--report", type=Path, default="build/overload.json", metavar="FILE", help="default: %(default)s"
    )
    asked = parser.parse_args()
    if asked.seconds < 10:
        parser.error("--seconds must be 10 or more.")
    if not 5 <= asked.cpu <= 100:
        parser.error("--cpu must be from 5 to 100.")
    run_command(partial(overload, asked.seconds, asked.cpu / 100), asked.report)


if __name__ == "__main__":
    main()
