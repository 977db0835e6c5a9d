"""Finding the operator's refused words in a name, however they are spelt.

Each character of the name is given all the letters that it can be read as. A word is then followed through them,
over any spaces and punctuation.
"""

import itertools
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

_SHAPES = (
    "aаαɑ4@ AАΑ4 bьЬ6 BВΒв8ß cсϲς¢( CС dԁ eеεє3€ EЕΕЄ3 gɡ96 hһн HНΗ iіιı1!¡ lIІΙӀ1| jј JЈ kкκ KКΚ mм MМΜ nпη NΝ "  # noqa: RUF001
    "oоοσօ0 OОΟ0 pрρ PРΡ qԛ rг sѕ5$ SЅ5$ tтτ7+ TТΤ7 uυμи vν wԝω xхχ× XХΧ yуγ YУΥҮ ZΖ2"  # noqa: RUF001
)
"""Characters that look alike: Latin, Cyrillic and Greek letters, digits and signs."""
_ALIKE = {
    character: frozenset("".join(shape for shape in _SHAPES.split() if character in shape).lower())
    for character in _SHAPES.replace(" ", "")
}
_UNSEEN = regex.compile(r"[\p{M}\p{Default_Ignorable_Code_Point}]")
_STYLED_LETTER = regex.compile(r"(?:LATIN|REGIONAL INDICATOR).* (?:LETTER|CAPITAL) ([A-Z])(?: WITH .*)?$")
"""In Unicode's name of a character, as for a small capital, a letter with a stroke or one in a box."""
_NUMBER = regex.compile(r"(?<![\p{L}\d])\d{2,}(?![\p{L}\d])")
_STRETCHED = 3
"""A doubled letter can make another word, as in pero and perro. Three in a row do not."""


class _Place(NamedTuple):
    readings: frozenset[str]
    is_filler: bool
    """It is no letter or digit, so it may only stand between the letters of a word."""
    begins_word: bool


class RefusedWords:
    """`words` are refused only as whole words, and `parts` inside longer ones too."""

    def __init__(self, words: Iterable[str], parts: Iterable[str]) -> None:
        self._refused = [
            (
                frozenset(letters),
                [(letter, len(list(run))) for letter, run in itertools.groupby(letters)],
                is_whole,
            )
            for texts, is_whole in ((words, True), (parts, False))
            for letters in map(letters_of, texts)
            if letters
        ]

    def are_in(self, name: str) -> bool:
        places = _places(name)
        readable = frozenset[str]().union(*(place.readings for place in places))
        return any(
            letters <= readable and _is_spelt(runs, is_whole, places)
            for letters, runs, is_whole in self._refused
        )


def letters_of(text: str) -> str:
    """Its letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, _plain(text))).lower()


def _plain(text: str) -> str:
    return "".join(map(_unstyled, _UNSEEN.sub("", unicodedata.normalize("NFKD", text))))


def _unstyled(character: str) -> str:
    if character.isascii() or not (styled := _STYLED_LETTER.search(unicodedata.name(character, ""))):
        return character
    return str(styled[1] if character.isupper() else styled[1].lower())


def _places(name: str) -> list[_Place]:
    """A number that stands alone is read as a number."""
    text = _plain(name)
    in_numbers = {at for number in _NUMBER.finditer(text) for at in range(*number.span())}
    places = []
    for at, character in enumerate(text):
        alike = frozenset[str]() if at in in_numbers else _ALIKE.get(character, frozenset())
        before, after = text[at - 1 : at], text[at + 1 : at + 2]
        is_capitalised = character.isupper() and (before.islower() or after.islower())
        begins_word = is_capitalised or not (before + character).isalpha() or at == 0
        places.append(_Place(alike | {character.lower()}, not character.isalnum(), begins_word))
    return places


def _is_spelt(runs: Sequence[tuple[str, int]], is_whole: bool, places: Sequence[_Place]) -> bool:
    """`runs` is the word, as each letter and how many times it is repeated."""
    reached = {at for at, place in enumerate(places) if place.begins_word or not is_whole}
    for letter, count in runs:
        ends, starts = set(), reached
        for length in range(1, len(places) + 1):
            starts = _after_letter(letter, starts, places)
            if not starts:
                break
            if length == count or length >= max(count, _STRETCHED):
                ends |= starts
        reached = ends
    return any(not is_whole or at == len(places) or places[at].begins_word for at in reached)


def _after_letter(letter: str, starts: set[int], places: Sequence[_Place]) -> set[int]:
    """The places that follow this letter, if it comes next after one of `starts`."""
    ends, is_open = set(), False
    for at in range(min(starts, default=len(places)), len(places)):
        is_open = is_open or at in starts
        if is_open and letter in places[at].readings:
            ends.add(at + 1)
        is_open = is_open and places[at].is_filler
    return ends
