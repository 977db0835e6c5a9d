"""Legal moves as a verb and typed arguments, worked out from a game's notation, and the way back to text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from math import comb

from tapete.games.v1 import moves_pb2 as pb
from tapete_rules.core.notation import NUMBERS, Notation
from tapete_rules.pieces.cards import FRENCH, FRENCH_SUITS, SPANISH_SUITS, pack

SHORTEST_RANGE = 5
"""Fewer numbers than this are listed one by one."""

_SET = "..."
_KINDS = {"CARD": pb.ARGUMENT_KIND_CARD, "SUIT": pb.ARGUMENT_KIND_SUIT, "TILE": pb.ARGUMENT_KIND_TILE}
_PACKS = {
    pb.PACK_SPANISH: {*pack([str(rank) for rank in range(1, 13)], SPANISH_SUITS), *SPANISH_SUITS},
    pb.PACK_FRENCH: {*FRENCH, "jk", *FRENCH_SUITS},
}
_NUMERIC = (pb.ARGUMENT_KIND_NUMBER, pb.ARGUMENT_KIND_SEAT)

Words = tuple[str, ...]


def structure(notation: Notation, legal: Iterable[str]) -> list[pb.StructuredMove]:
    """These moves and no others, each once. Many that differ only at the end are folded into one."""
    alike: dict[tuple[str, Words], list[Words]] = {}
    for move in legal:
        form, words = notation.form_of(move) or move, tuple(move.split())
        last = form.count(" ")
        alike.setdefault((form, words[:last]), []).append(words[last:])
    return [move for (form, start), ends in alike.items() for move in _folded(notation, form, start, ends)]


def expand(move: pb.StructuredMove) -> Iterator[str]:
    """Every move that a structured one stands for, as `legal_moves` spells it."""
    last = move.arguments[-1] if move.arguments else pb.MoveArgument()
    if last.HasField("range"):
        yield from (spell(move, number) for number in _numbers(last.range))
    elif last.HasField("choose"):
        for size in range(last.choose.least, last.choose.most + 1):
            yield from (spell(move, words) for words in combinations(last.choose.words, size))
    else:
        yield spell(move)


def spell(move: pb.StructuredMove, choice: int | Iterable[str] | None = None) -> str:
    """The text to play. `choice` is the number for a `range`, or the words for a `choose`, in any order.

    Raises ValueError for a choice that the move does not offer, or if it needs one and has none.
    """
    words = [move.verb]
    for argument in move.arguments:
        match argument.WhichOneof("value"):
            case "range":
                words.append(_number_from(argument.range, choice))
                choice = None
            case "choose":
                words += _words_from(argument.choose, choice)
                choice = None
            case _:
                words.append(argument.word or str(argument.number))
    if choice is not None:
        raise ValueError(f"`{' '.join(words)}` leaves nothing to choose.")
    return " ".join(words)


def _numbers(offered: pb.NumberRange) -> range:
    return range(offered.low, offered.high + 1, offered.step)


def _number_from(offered: pb.NumberRange, choice: object) -> str:
    if type(choice) is not int or choice not in _numbers(offered):
        raise ValueError(
            f"Choose a number from {offered.low} to {offered.high}, in steps of {offered.step}, not {choice!r}."
        )
    return str(choice)


def _words_from(offered: pb.WordChoice, choice: int | Iterable[str] | None) -> list[str]:
    words = list(offered.words)
    if choice is None and offered.least == len(words):
        return words
    chosen = list(choice) if isinstance(choice, Iterable) else []
    is_offered = all(chosen.count(word) <= words.count(word) for word in chosen)
    if not (is_offered and offered.least <= len(chosen) <= offered.most):
        count = f"{offered.least}" + f" to {offered.most}" * (offered.most > offered.least)
        raise ValueError(f"Choose {count} of {', '.join(words)}, not {choice!r}.")
    return sorted(chosen, key=words.index)


def _folded(notation: Notation, form: str, start: Words, ends: list[Words]) -> Iterator[pb.StructuredMove]:
    """The moves of one form that begin with the same words."""
    if not start:
        yield from (pb.StructuredMove(verb=verb) for (verb,) in ends)
        return
    *leading, last = _blank_arguments(notation, form)
    fixed = [_filled(blank, word) for blank, word in zip(leading, start[1:], strict=True)]
    if form.endswith(_SET):
        order = notation.words_for(form.split()[-1].removesuffix(_SET))
        values = [pb.MoveArgument(choose=choice) for choice in _choices(ends, order)]
    elif last.kind == pb.ARGUMENT_KIND_NUMBER and last.name == "n":
        values = list(_ranges([int(number) for (number,) in ends]))
    else:
        values = [_filled(last, word) for (word,) in ends]
    for value in values:
        value.MergeFrom(last)
        yield pb.StructuredMove(verb=start[0], arguments=[*fixed, value])


def _choices(sets: list[Words], order: Sequence[str]) -> list[pb.WordChoice]:
    """One choice if these are all the sets of some sizes that their words can make. Otherwise each set is its own."""
    used, sizes = {word for words in sets for word in words}, [len(words) for words in sets]
    least, most = min(sizes), max(sizes)
    has_repeats = any(len(set(words)) < len(words) for words in sets)
    if not has_repeats and len(sets) == sum(comb(len(used), size) for size in range(least, most + 1)):
        return [pb.WordChoice(words=[word for word in order if word in used], least=least, most=most)]
    return [pb.WordChoice(words=words, least=len(words), most=len(words)) for words in sets]


def _ranges(numbers: list[int]) -> Iterator[pb.MoveArgument]:
    """Each long run with one rising step is a range."""
    first = 0
    while first < len(numbers):
        end = first + 1
        step = numbers[end] - numbers[first] if end < len(numbers) else 0
        while end < len(numbers) and numbers[end] - numbers[end - 1] == step > 0:
            end += 1
        if end - first >= SHORTEST_RANGE:
            yield pb.MoveArgument(range=pb.NumberRange(low=numbers[first], high=numbers[end - 1], step=step))
            first = end
        else:
            yield pb.MoveArgument(number=numbers[first])
            first += 1


def _filled(blank: pb.MoveArgument, word: str) -> pb.MoveArgument:
    argument = pb.MoveArgument(number=int(word)) if blank.kind in _NUMERIC else pb.MoveArgument(word=word)
    argument.MergeFrom(blank)
    return argument


@lru_cache(maxsize=512)
def _blank_arguments(notation: Notation, form: str) -> list[pb.MoveArgument]:
    """What each argument of a form is, with no value."""
    verb, *slots = form.removesuffix(_SET).split()
    return [
        _blank(notation, _placeholder(notation, verb, place, slot)) for place, slot in enumerate(slots, 1)
    ]


def _placeholder(notation: Notation, verb: str, place: int, slot: str) -> str:
    """A fixed word counts as another form's placeholder if it is one of its words, as `wild` is a CARD. Else ""."""
    if slot in NUMBERS or notation.words_for(slot):
        return slot
    others = (form.split() for form in notation.forms)
    rivals = (other[place] for other in others if other[0] == verb and place < len(other))
    return next((rival for rival in rivals if slot in notation.words_for(rival)), "")


def _blank(notation: Notation, placeholder: str) -> pb.MoveArgument:
    words, name = notation.words_for(placeholder), placeholder.lower()
    if placeholder and all(word.isdecimal() and str(int(word)) == word for word in words):
        is_seat = placeholder == "SEAT"
        return pb.MoveArgument(kind=pb.ARGUMENT_KIND_SEAT if is_seat else pb.ARGUMENT_KIND_NUMBER, name=name)
    if placeholder not in _KINDS:
        return pb.MoveArgument(kind=pb.ARGUMENT_KIND_WORD, name=name)
    known = next((which for which, names in _PACKS.items() if names.issuperset(words)), pb.PACK_UNSPECIFIED)
    return pb.MoveArgument(kind=_KINDS[placeholder], name=name, pack=known)
