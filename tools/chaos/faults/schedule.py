"""Which faults are injected, and when. It follows from the seed alone."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from chaos.deployment.steps import ALL_STEPS

Item = TypeVar("Item")

_STORM_SIZE = 11
_STORM_SECONDS = 6


class Fault(NamedTuple):
    kind: str
    """The method of `FaultInjector` or `HostFaultInjector` that injects it."""
    target: str = ""
    seconds: float = 0
    after: float = 0
    """From the start of its round."""


Round = list[Fault]
"""Faults that overlap. A round starts once the one before has been healed."""


_Kinds = dict[str, tuple[Sequence[str], float, float]]
"""For each kind of fault its targets, and the least and the most seconds that it lasts."""
_NATS = ("nats-0", "nats-1", "nats-2")
_MANNERS = ("vanished", "killed")


def rounds(seed: int, replicas: Sequence[str], *, across_hosts: bool = False) -> Iterator[Round]:
    """For ever: faults alone, to be timed, and storms between them."""
    rng = random.Random(seed)
    tables = [name for name in replicas if name.startswith("table")]
    kinds = _kinds(replicas, tables)
    weighted = [*kinds, "kill", "cut_after_commit", "cut_after_commit"]
    if across_hosts:
        kinds |= (added := _kinds_across_hosts(rng, replicas, tables))
        weighted += [*added, *added, "partition", "partition", "partition"]
    order = _shuffled_for_ever(rng, weighted)
    targets = {kind: _shuffled_for_ever(rng, choices) for kind, (choices, _, _) in kinds.items()}

    def storm() -> Round:
        return [
            Fault(kind, next(targets[kind]), rng.uniform(*kinds[kind][1:]), rng.uniform(0, _STORM_SECONDS))
            for kind in itertools.islice(order, _STORM_SIZE)
        ]

    for manner in itertools.cycle(_MANNERS):
        yield [Fault("time_kill", rng.choice(tables))]
        if across_hosts:
            yield [Fault("time_vanish", rng.choice(tables))]
            yield [Fault("time_failover", manner)]
            yield [Fault("time_nats_loss", manner)]
        yield storm()
        yield [Fault("time_terminate", rng.choice(tables))]


def _kinds(replicas: Sequence[str], tables: Sequence[str]) -> _Kinds:
    return {
        "kill": (replicas, 0, 2),
        "terminate": (replicas, 0, 1),
        "freeze": (tables, 4.5, 6),
        "kill_unheard": (tables, 0.3, 1),
        "crash_postgres": ([""], 0, 3),
        "restart_nats": ([""], 0, 3),
        "wipe_nats": ([""], 0, 3),
        "cut_after_commit": (list(ALL_STEPS), 0, 0),
        "kill_after_commit": (list(ALL_STEPS), 0, 1),
        "cut": (_links(replicas), 0, 0),
        "delay": (_links(replicas), 1, 4),
        "stall": (_links(replicas), 1, 8),
        "vanish": ([""], 2, 45),
        "repeat": ([""], 5, 15),
        "stop_reading": ([""], 2, 15),
    }


def _kinds_across_hosts(rng: random.Random, replicas: Sequence[str], tables: Sequence[str]) -> _Kinds:
    return {
        "lose_host": (replicas, 2, 8),
        "isolate": ([*replicas, *tables, "primary", "standby", "witness", *_NATS], 2, 8),
        "partition": (_pairs(rng, replicas, tables), 2, 8),
        "fail_over": (_MANNERS, 0, 1),
        "lose_nats_node": ([f"{node} {manner}" for node in _NATS for manner in _MANNERS], 2, 8),
    }


def _pairs(rng: random.Random, replicas: Sequence[str], tables: Sequence[str]) -> list[str]:
    """Of parts that can have something to say to each other. Each sort of pair comes as often as any other."""
    sorts = [
        *((replicas, others) for others in (replicas, _NATS, ["primary"], ["clients"])),
        *((tables, others) for others in (tables, ["primary"], ["clients"], ["witness"])),
        (["primary"], ["standby"]),
        (_NATS, _NATS),
    ]
    pairs = [[f"{one} {other}" for one in ones for other in others if one != other] for ones, others in sorts]
    return [pair for sort in pairs for pair in rng.choices(sort, k=100)]


def _links(replicas: Sequence[str]) -> list[str]:
    """A table's link to the database is in twice, since the most hangs on it."""
    return [
        *(f"{name} {far_end}" for name in replicas for far_end in ("postgres", "nats")),
        *(f"{name} postgres" for name in replicas if name.startswith("table")),
        *(f"{service}-0 callers" for service in ("lobby", "table", "wallet") * 2),
    ]


def _shuffled_for_ever(rng: random.Random, items: Sequence[Item]) -> Iterator[Item]:
    """Each once before any comes again, so that even a short run sees every kind."""
    while True:
        yield from rng.sample(items, len(items))


AIMED = {
    "confirm-early": Fault("kill_unheard", "table-0", 1),
    "stale-owner": Fault("freeze", "table-0", 4.5),
    "settle-twice": Fault("cut_after_commit", "settlement"),
    "refund-twice": Fault("cut_after_commit", "refund"),
}
"""For each sabotage, the fault that brings it out."""
AIMED_ACROSS_HOSTS = {
    "endless-lease": Fault("time_vanish", "table-0"),
    "assume-commit": Fault("partition", "table-0 primary", 6),
    "async-standby": Fault("fail_over", "vanished", 1, after=6),  # between exports: a lost cut would end them
    "one-copy": Fault("time_nats_loss", "killed"),
}
