"""The pages about the games say what is true, and their examples run."""

import doctest
import re
from pathlib import Path

from tapete_rules import GAMES, JackpotKind

ROOT = Path(__file__).parents[2]
PAGES = ROOT / "docs" / "games"
INDEX = PAGES / "README.md"


def test_the_table_of_games_is_the_catalogue():
    rows = [line.split("|")[1:6] for line in INDEX.read_text().splitlines() if line.startswith("| [")]
    assert sorted([cell.strip() for cell in row] for row in rows) == sorted(
        [
            f"[{game.name}]({game.id}.md)",
            f"`{game.id}`",
            game.seat_counts() + ("; 4 in pairs" if len(game.seats) > 1 else ", in pairs") * game.in_pairs,
            game.stake.replace("_", " "),
            "" if game.jackpot is JackpotKind.NONE else game.jackpot,
        ]
        for game in GAMES.values()
    )


def test_every_refusal_code_is_on_a_page():
    source = "".join(path.read_text() for path in (ROOT / "libs" / "tapete_rules").rglob("*.py"))
    codes = {
        *re.findall(r'(?:IllegalMove\(|Duty\(|  code=)\s*"(\w+)"', source),
        *GAMES["ludo"].rules[1].refusals,
    }
    codes |= set(GAMES["horses"].rules[1].refusals)
    pages = "".join(path.read_text() for path in PAGES.glob("*.md"))
    assert {"not_your_turn", "must_follow_suit"} < codes
    assert not {code for code in codes if f"`{code}`" not in pages}


def test_the_python_example_prints_what_the_page_shows():
    failed, attempted = doctest.testfile(str(INDEX), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed
