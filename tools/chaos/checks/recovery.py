"""How soon play resumed after each kind of lone fault, against the targets."""

from collections.abc import Iterator, Mapping, Sequence

from chaos.outcome import percentile

TARGETS = {"takeover": 1.5, "handover": 1, "vanish": 5, "failover": 5}
"""Seconds, at p99."""
_KINDS = {
    "takeover": "takeovers",
    "handover": "handovers",
    "vanish": "vanishes",
    "failover": "failovers",
    "failover_killed": "failovers_killed",
    "failover_vanished": "failovers_vanished",
    "nats_loss": "nats_losses",
}
"""Each kind, and the field that counts its samples."""


class Recovery:
    def __init__(self, resumed: Mapping[str, Sequence[float]]) -> None:
        failovers = [*resumed.get("failover_killed", ()), *resumed.get("failover_vanished", ())]
        self._samples = {**resumed, "failover": failovers}

    def figures(self) -> dict[str, float | None]:
        """A time of which there is no sample is None, so that it cannot pass for a target met."""
        figures: dict[str, float | None] = {}
        for kind, count in _KINDS.items():
            samples = self._samples.get(kind, ())
            figures |= {count: len(samples), f"{kind}_p99_s": percentile(samples, 99) if samples else None}
            if kind in TARGETS:
                figures[f"{kind}_target_s"] = TARGETS[kind]
        return figures

    def sentences(self) -> Iterator[str]:
        for kind, target in TARGETS.items():
            if samples := self._samples.get(kind):
                p99 = percentile(samples, 99)
                yield f"{'met' if p99 <= target else 'MISSED'}: {kind}_p99_s is {p99}, and its target is {target}"
