"""One run: start a server, warm it up, weigh it, send the rest, and weigh it again."""

import asyncio
import gc
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path
from random import Random

from chaos.outcome import Outcome
from chaos.waiting import comes_true
from fuzz.calls import Protocol
from fuzz.fuzzer import SWEPT, Fuzzer, StoppedAnswering
from fuzz.known import Known
from fuzz.matches import Matches
from fuzz.server import Footprint, Server, started
from fuzz.wire import Wire
from tapete_client import Client
from tapete_runtime.auth.tokens import Role
from testkit.processes import TAPETE

STORES = ("sqlite", "postgresql")

_WARM_UP = 1 / 3
_MATCHES_AT_ONCE = 3
_SETTLING_SECONDS = 2
_MOST_GROWTH = Footprint(memory_mb=25, files=3)


@dataclass(frozen=True)
class Plan:
    seed: int
    seconds: float
    store: str = STORES[0]
    program: Sequence[str] = tuple(TAPETE)
    patience: float = 35
    """Seconds that the server has, at the end, to give back memory and files."""


async def run(plan: Plan, folder: Path, say: Callable[[str], object]) -> Outcome:
    async with started(folder, plan.program, on_postgres=plan.store == "postgresql") as server:
        known = Known()
        fuzzer = Fuzzer(plan.seed, server, known)
        matches = Matches(server.address, server.tokens[Role.OPERATOR], known)
        figures: dict[str, float] = {"seed": plan.seed, "seconds": plan.seconds}
        problems: list[str] = []
        try:
            say(f"seed {plan.seed}: warming up, with {len(fuzzer.rpcs)} RPCs on {plan.store}")
            await _send(plan.seconds * _WARM_UP, Random(f"warm-up {plan.seed}"), server, fuzzer, matches)
            before = server.footprint()
            say(
                f"at rest it has {before.memory_mb} MB and {before.files} open files: {dict(server.sockets())}"
            )
            await _send(plan.seconds * (1 - _WARM_UP), Random(plan.seed), server, fuzzer, matches)
            after = await _shrunk(server, before, plan.patience)
            say(f"at rest it has {after.memory_mb} MB and {after.files} open files: {dict(server.sockets())}")
            for name in Footprint._fields:
                figures |= {f"{name}_before": getattr(before, name), f"{name}_after": getattr(after, name)}
            problems += [*_growth(before, after), *_gaps(fuzzer, matches)]
        except* StoppedAnswering:
            suspects = "".join(f"\n    {call}" for call in fuzzer.latest)
            problems.append(f"The server stopped answering. The last requests:{suspects}")
        fuzzer.read_log()
    (folder / "replies.json").write_text(json.dumps(fuzzer.reasons, indent=2, sort_keys=True))
    figures |= {
        "requests": sum(each.total() for each in fuzzer.reasons.values()),
        **{f"accepted_{protocol}": fuzzer.accepted[protocol] for protocol in Protocol},
        "rpcs": len(fuzzer.rpcs),
        "rpcs_reached": len(fuzzer.rpcs) - len({rpc for each in SWEPT for rpc in fuzzer.unreached(each)}),
        "honest_moves": matches.moves,
        "honest_tournament_seats": matches.tournament_seats,
        "faults": len(fuzzer.faults),
    }
    problems += [f"{fault} {requests}" for fault, requests in fuzzer.faults.items()]
    return Outcome(figures, [f"Seed {plan.seed}: {problem}" for problem in problems])


async def _send(seconds: float, rng: Random, server: Server, fuzzer: Fuzzer, matches: Matches) -> None:
    """And then let the server come to rest: no connection is open, and no match in play."""
    async with Client(server.address) as first:
        await matches.guest(first)
    async with aclosing(Wire(server.port, server.web_port)) as wire, asyncio.TaskGroup() as group:
        playing = [
            group.create_task(matches.keep_playing(play, Random(rng.random())))
            for play in (*[matches.play_a_match] * _MATCHES_AT_ONCE, matches.play_a_tournament)
        ]
        await comes_true(matches.have_begun, 30)
        await fuzzer.sweep(wire)
        await fuzzer.send_for(seconds, wire)
        while playing := [task for task in playing if task.cancel()]:  # a refusal can swallow a cancellation
            await asyncio.wait(playing, timeout=3)
    if not await server.answers():
        raise StoppedAnswering
    await matches.end_all()
    gc.collect()  # a closed channel keeps its connection until its last call is collected
    await asyncio.sleep(_SETTLING_SECONDS)


async def _shrunk(server: Server, before: Footprint, patience: float) -> Footprint:
    async def is_back() -> bool:
        return not any(_growth(before, server.footprint()))

    await comes_true(is_back, patience)
    return server.footprint()


def _growth(before: Footprint, after: Footprint) -> Iterator[str]:
    for name, was, now, most in zip(Footprint._fields, before, after, _MOST_GROWTH, strict=True):
        if now - was > most:
            yield f"The server's {name} grew from {was} to {now}, which is by more than {most}."


def _gaps(fuzzer: Fuzzer, matches: Matches) -> Iterator[str]:
    """Ways in which the run did not test what it should."""
    for protocol in SWEPT:
        for rpc in fuzzer.unreached(protocol):
            yield f"{rpc.name} was never reached past authorisation, over {protocol}."
    yield from (f"No request over {each} was accepted." for each in Protocol if not fuzzer.accepted[each])
    if not matches.moves:
        yield "No match was in play."
    if not matches.tournament_seats:
        yield "No tournament was in play."
