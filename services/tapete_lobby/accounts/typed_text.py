"""Checking a line that a player has typed and others will see: a name, a chat message or a comment."""

import unicodedata

import regex

from tapete_rpc.errors import TapeteError, invalid

_NEEDED_FORMATS = frozenset({"\u200c", "\u200d", "\u180e", *map(chr, range(0xE0020, 0xE0080))})
"""The invisible characters that Persian, Indic scripts, Mongolian and emoji are spelt with."""
_STRAY_FORMATS = dict.fromkeys(map(ord, "\u00ad\u061c\u200b\u200e\u200f\u2060\ufeff"))
"""The invisible ones that keyboards and pasting add: soft hyphens, spaces with no width, and marks of direction."""
_CONTROLS = frozenset({"Cc", "Cf", "Zl", "Zp"})
_VISIBLE = regex.compile(r"[^\p{C}\p{Z}\p{M}\p{Default_Ignorable_Code_Point}\u2800\U0001d159]")
"""The last two, the blank Braille pattern and the null notehead, are symbols that have no ink."""
_MOST_UNNORMALISED = 8
"""Times the limit. Normalising a long run of accents is slow."""


def checked_line(field: str, what: str, asked: str, longest: int) -> str:
    """Normalised and trimmed. It may be empty. `what` begins the sentence of a refusal."""
    if len(asked) > _MOST_UNNORMALISED * longest:
        raise _too_long(field, what, longest)
    kinds = {unicodedata.category(character) for character in asked if character not in _NEEDED_FORMATS}
    if kinds & _CONTROLS:
        raise invalid(field, f"{what} cannot have control or direction characters.")
    if asked and not _VISIBLE.search(asked):
        raise invalid(field, f"{what} needs a character that can be seen.")
    line = unicodedata.normalize("NFC", asked).strip()
    if len(line) > longest:
        raise _too_long(field, what, longest)
    return line


def checked_message(field: str, what: str, asked: str, longest: int) -> str:
    """As `checked_line`, once line breaks and tabs have become spaces, and stray invisible characters have gone."""
    if len(asked) > _MOST_UNNORMALISED * longest:
        raise _too_long(field, what, longest)
    return checked_line(field, what, " ".join(asked.translate(_STRAY_FORMATS).split()), longest)


def _too_long(field: str, what: str, longest: int) -> TapeteError:
    return invalid(field, f"{what} can have {longest} characters at most.")
