"""A question that several seats answer at once, such as whether to rejoin."""

from dataclasses import dataclass, field

from tapete_rules.core.refusal import IllegalMove, not_now, not_your_turn


@dataclass
class Question:
    """Turns stop for as long as any seat is in `asked`."""

    answers: tuple[str, ...]
    default: str
    """The answer of a late seat."""
    parting: str
    """The answer of a seat that has left for good."""
    code: str
    sentence: str
    """With `code`, the refusal for a seat that is asked and tries another move."""
    asked: list[int] = field(default_factory=list)

    def why_not(self, seat: int, verb: str) -> IllegalMove | None:
        """The refusal of an unlisted move, or None if it has nothing to do with the question."""
        if verb in self.answers:
            return not_now(verb)
        if seat in self.asked:
            return IllegalMove(self.code, self.sentence)
        return not_your_turn() if self.asked else None
