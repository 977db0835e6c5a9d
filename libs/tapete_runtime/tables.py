"""Where the table service's first migration imports from. A released migration is never edited, so this stays."""

from tapete_runtime.db.schema import BYTEWISE_TEXT

__all__ = ["BYTEWISE_TEXT"]
