"""The honest players' moves with the pests and without them, in windows that take turns."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from chaos.outcome import percentile
from chaos.pests.kinds import KINDS
from chaos.pests.process import PestProcess

FEWEST_PAIRS = 4
"""Of windows, for the comparison to be judged."""

_WINDOW_SECONDS = 5.5
_SETTLING_SECONDS = 1
_FEWEST_MOVES = 500
_MOST_TIMES = 2

Window = tuple[float, float]
TimedMove = tuple[float, float]
"""When it was sent, and how long it took to be confirmed."""


@dataclass
class Comparison:
    """A move belongs to the window in which it was sent."""

    without_pests: list[Window] = field(default_factory=list)
    with_pests: list[Window] = field(default_factory=list)
    done: Counter[str] = field(default_factory=Counter)
    """What the pests did in their windows, by kind."""
    cpu: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    """The mean percent of a core that each process took, by the name of its figure."""

    def figures(self, moves: Sequence[TimedMove]) -> dict[str, float]:
        figures: dict[str, float] = {name: round(percent) for name, percent in self.cpu.items()}
        for name, windows in (("without_pests", self.without_pests), ("with_pests", self.with_pests)):
            times = [
                took * 1000 for sent, took in moves if any(start <= sent < end for start, end in windows)
            ]
            figures[f"moves_{name}"] = len(times)
            figures |= {f"move_p{rank}_ms_{name}": round(percentile(times, rank), 1) for rank in (50, 99)}
        return figures

    def problems(self, moves: Sequence[TimedMove]) -> Iterator[str]:
        if len(self.with_pests) < FEWEST_PAIRS:
            return
        figures = self.figures(moves)
        calm, pestered = figures["move_p99_ms_without_pests"], figures["move_p99_ms_with_pests"]
        if (fewest := min(figures["moves_without_pests"], figures["moves_with_pests"])) < _FEWEST_MOVES:
            yield f"{fewest} moves are too few for a p99, which needs {_FEWEST_MOVES}. Raise --windows."
        elif pestered > _MOST_TIMES * calm:
            yield f"The pests took the honest players' p99 from {calm} to {pestered} ms, which is over double."
        yield from (f"No pest did `{kind}` while moves were timed." for kind in KINDS if not self.done[kind])


async def compare(
    pests: PestProcess, pairs: int, cpu_seconds: Callable[[], Mapping[str, float]]
) -> Comparison:
    """Taking turns, both sides get the same share of whatever else slows the machine."""
    comparison = Comparison()

    async def window(side: str, began: float) -> Window:
        before = cpu_seconds()
        await asyncio.sleep(_WINDOW_SECONDS)
        ended = time.monotonic()
        for name, seconds in cpu_seconds().items():
            comparison.cpu[f"cpu_{name}_{side}"] += 100 * (seconds - before[name]) / (ended - began) / pairs
        return began, ended

    await pests.order("prepare")
    await pests.order("start")  # once untimed, since a replica loads its web server at the first connection
    await asyncio.sleep(_WINDOW_SECONDS)
    before = Counter(await pests.order("stop"))
    for _ in range(pairs):
        await asyncio.sleep(_SETTLING_SECONDS)
        comparison.without_pests.append(await window("without_pests", time.monotonic()))
        began = time.monotonic()
        await pests.order("start")
        comparison.with_pests.append(await window("with_pests", began))
        comparison.done = Counter(await pests.order("stop")) - before
    return comparison
