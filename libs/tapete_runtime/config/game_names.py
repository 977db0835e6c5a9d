"""Games as people type them: `Chinchón`, ` Domino Express `, `kitty_memory`."""

import unicodedata

from tapete_rules.catalogue import GAMES


def game_id(typed: str) -> str:
    """One that is not installed here is left as it is, since a server may have it."""
    if (trimmed := typed.strip()) in GAMES:
        return trimmed
    meant = (game.id for game in GAMES.values() if _bare(typed) in (_bare(game.id), _bare(game.name)))
    return next(meant, trimmed)


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
