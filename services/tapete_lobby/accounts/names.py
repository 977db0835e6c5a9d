"""Display names."""

import unicodedata
from collections.abc import Collection

import regex
import sqlalchemy as sa

from tapete_lobby.storage.schema import players
from tapete_rpc.errors import invalid
from tapete_runtime.db.statements import Connection, among

LONGEST_NAME = 32

_NEEDED_FORMATS = frozenset({"\u200c", "\u200d", "\u180e", *map(chr, range(0xE0020, 0xE0080))})
"""The invisible characters that Persian, Indic scripts, Mongolian and emoji are spelt with."""
_CONTROLS = frozenset({"Cc", "Cf", "Zl", "Zp"})
_VISIBLE = regex.compile(r"[^\p{C}\p{Z}\p{M}\p{Default_Ignorable_Code_Point}\u2800\U0001d159]")
"""The last two, the blank Braille pattern and the null notehead, are symbols that have no ink."""
_NAMES = sa.select(players.c.id, players.c.name).where(among(players.c.id, "ids"), players.c.name != "")


def checked_name(asked: str) -> str:
    too_long = invalid("display_name", f"A display name can have {LONGEST_NAME} characters at most.")
    if len(asked) > 8 * LONGEST_NAME:  # normalising a long run of accents is slow
        raise too_long
    kinds = {unicodedata.category(character) for character in asked if character not in _NEEDED_FORMATS}
    if kinds & _CONTROLS:
        raise invalid("display_name", "A display name cannot have control or direction characters.")
    if asked and not _VISIBLE.search(asked):
        raise invalid("display_name", "A display name needs a character that can be seen.")
    name = unicodedata.normalize("NFC", asked).strip()
    if len(name) > LONGEST_NAME:
        raise too_long
    return name


async def names_of(connection: Connection, player_ids: Collection[str]) -> dict[str, str]:
    return {row.id: row.name for row in await connection.rows(_NAMES, ids=player_ids)}
