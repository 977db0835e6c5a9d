"""Showing text that a player or an export has supplied."""


def printable(text: str) -> str:
    """With escapes for control and direction characters, which could redraw a terminal or reorder a page."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
