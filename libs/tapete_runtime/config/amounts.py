"""Whole numbers as people type them. `1.000` is a thousand in Spain and one in Britain, so it is read as neither."""

import re

_GROUPED = re.compile(r"(?P<whole>[+-]?\d{1,3}(?:[.,'\u2019\s]\d{3})+)(?:[.,]\d{1,2})?")


def refuse_separators(typed: object) -> None:
    """Raises ValueError, saying how to write it, for a number whose digits look grouped in threes."""
    if grouped := _GROUPED.fullmatch(str(typed).strip()):
        digits = re.sub(r"[^\d-]", "", grouped["whole"])
        raise ValueError(f"write a whole number in digits alone: {digits}, not {grouped[0]}")


def items_in(typed: str) -> list[str]:
    """Of a list with commas between. Raises ValueError where a comma may be part of a number, as in `2,500`."""
    items = [item for item in map(str.strip, typed.split(",")) if item]
    if all(map(str.isdecimal, items)) and re.search(r"\d,\d{3}\b", typed):
        numbers = list(map(int, items))
        is_one_number = numbers[0] and _GROUPED.fullmatch(typed.strip())
        if is_one_number or numbers != sorted(numbers) or list(map(str, numbers)) != items:
            raise ValueError(
                "a comma there may be part of a number. Write each in digits alone, with a space after each comma"
            )
    return items
