"""Games' names, options, refusals, errors, events and score lines, in the player's language.

`en.json` and `es.json` are the one catalogue: the TypeScript SDK ships these same files.
"""

from tapete_client.words.catalogue import LANGUAGES
from tapete_client.words.sentences import Words

__all__ = ["LANGUAGES", "Words"]
