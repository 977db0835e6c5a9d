"""Written positions for Solitaire."""

from tapete_rules.games.solitaire import COLUMNS
from tapete_rules.testing import seeded


def solitaire(*columns, stock="", waste="", **foundations):
    """A column is "face down / face up". Every pile is written with its top card last."""
    match = seeded("solitaire", 1, 0)
    for name, column in zip(COLUMNS, [*columns, *[""] * 7], strict=False):
        face_down, _, face_up = column.rpartition("/")
        match.face_down[name], match.face_up[name] = face_down.split(), face_up.split()
    match.stock, match.waste, match.stock_seen = stock.split(), waste.split(), not stock
    match.foundations |= foundations
    return match
