"""Whole numbers as people type them. `1.000` is a thousand in Spain and one in Britain, so it is read as neither."""

import re

_GROUPED = re.compile(r"(?P<whole>[+-]?\d{1,3}(?:[.,'\u2019\s]\d{3})+)(?:[.,]\d{1,2})?")


def refuse_separators(typed: object) -> None:
    """Raises ValueError, saying how to write it, for a number whose digits look grouped in threes."""
    if grouped := _GROUPED.fullmatch(str(typed).strip()):
        digits = re.sub(r"[^\d-]", "", grouped["whole"])
        raise ValueError(f"write a whole number in digits alone: {digits}, not {grouped[0]}")
