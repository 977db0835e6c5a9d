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
    """The method of `FaultInjector` that injects it."""
    target: str = ""
    seconds: float = 0
    after: float = 0
    """From the start of its round."""


Round = list[Fault]
"""Faults that overlap. A round starts once the one before has been healed."""


def rounds(seed: int, replicas: Sequence[str]) -> Iterator[Round]:
    """For ever: a table owner killed alone, a storm, and a table owner stopped alone."""
    rng = random.Random(seed)
    tables = [name for name in replicas if name.startswith("table")]
    kinds = {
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
    order = _shuffled_for_ever(rng, [*kinds, "kill", "cut_after_commit", "cut_after_commit"])
    targets = {kind: _shuffled_for_ever(rng, choices) for kind, (choices, _, _) in kinds.items()}
    while True:
        yield [Fault("time_kill", rng.choice(tables))]
        yield [
            Fault(kind, next(targets[kind]), rng.uniform(*kinds[kind][1:]), rng.uniform(0, _STORM_SECONDS))
            for kind in itertools.islice(order, _STORM_SIZE)
        ]
        yield [Fault("time_terminate", rng.choice(tables))]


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
