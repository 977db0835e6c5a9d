"""Reading a move as a player typed it, and giving its one canonical spelling."""

from collections.abc import Iterable, Mapping

from tapete_rules.core.refusal import IllegalMove

LONGEST_MOVE = 200
_LONGEST_NUMBER = 15
NUMBERS = ("N", "SEAT")

Vocabulary = Iterable[str] | Mapping[str, str]
"""The words that a placeholder stands for, in canonical order; or each spelling with its canonical word."""


class Notation:
    """A game's moves, written as its rule book has them.

        Notation("play CARD", "play CARD take CARD...", "bid N", CARD=SPANISH)

    A word in capitals is a placeholder: `N` for a whole number, `SEAT` for a seat's number, or else one of the
    vocabularies. A last placeholder followed by `...` is a set of one or more, spelled in the vocabulary's order.

    Apps are told what each argument is. Call a placeholder `CARD`, `SUIT` or `TILE` to have it given as one.
    """

    def __init__(self, *forms: str, **vocabularies: Vocabulary) -> None:
        self.forms = forms
        self._spellings = {
            name: dict(words) if isinstance(words, Mapping) else {word: word for word in words}
            for name, words in vocabularies.items()
        }

    def spell(self, text: str) -> str:
        """The canonical spelling, or IllegalMove with the code `unreadable`."""
        if isinstance(text, str) and len(text) <= LONGEST_MOVE:
            words = text.lower().split()
            for form in self.forms:
                if spelled := self._fit(form.split(), words):
                    return " ".join(spelled)
        forms = ", ".join(self.forms)
        raise IllegalMove(
            "unreadable", f"That is not a move of this game. Its moves are: {forms}.", forms=forms
        )

    def words_for(self, placeholder: str) -> list[str]:
        """The canonical words of a placeholder, in order. A number, or a fixed word, has none."""
        return list(dict.fromkeys(self._spellings.get(placeholder, {}).values()))

    def form_of(self, move: str) -> str | None:
        """The first form that a move in its canonical spelling fits."""
        words = move.split()
        return next((form for form in self.forms if self._fit(form.split(), words)), None)

    def _fit(self, slots: list[str], words: list[str]) -> list[str] | None:
        if not slots[-1].endswith("..."):
            return self._fill(slots, words)
        fixed, kind = len(slots) - 1, slots[-1].removesuffix("...")
        spelled = self._fill(slots[:-1] + [kind] * max(1, len(words) - fixed), words)
        if spelled is None:
            return None
        order = list(self._spellings[kind].values())
        return spelled[:fixed] + sorted(spelled[fixed:], key=order.index)

    def _fill(self, slots: list[str], words: list[str]) -> list[str] | None:
        if len(slots) != len(words):
            return None
        spelled = [self._word(slot, word) for slot, word in zip(slots, words, strict=True)]
        return spelled if all(spelled) else None

    def _word(self, slot: str, word: str) -> str:
        if slot in self._spellings:
            return self._spellings[slot].get(word, "")
        if slot in NUMBERS:
            is_number = word.isascii() and word.isdigit() and len(word) <= _LONGEST_NUMBER
            return str(int(word)) if is_number else ""
        return word if word == slot else ""
