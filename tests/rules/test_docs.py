"""The pages about the games say what is true, and their examples run."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tapete_rules import GAMES, JackpotKind

ROOT = Path(__file__).parents[2]
PAGES = ROOT / "docs" / "games"
INDEX = PAGES / "README.md"
FILE_ON_A_PAGE = re.compile(r"^\*\*`(\S+)`\*\*\n\n```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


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


def with_additions(text, diff):
    """Each added line goes after the line that the page shows above it."""
    for above, added in re.findall(r"^ (.*\n)\+(.*\n)", diff, re.MULTILINE):
        assert text.count(above) == 1
        text = text.replace(above, above + added)
    return text


def test_the_game_on_the_page_about_adding_one_passes_its_own_tests_and_every_games(tmp_path):
    for folder in ("libs/tapete", "libs/tapete_rules", "libs/tapete_bots", "protos", "tests/rules"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name, language, text in FILE_ON_A_PAGE.findall((ROOT / "docs" / "adding-a-game.md").read_text()):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(with_additions(path.read_text(), text) if language == "diff" else text)

    def run(*command):
        settings = {
            **os.environ,
            "PYTHONPATH": "libs",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_ADDOPTS": "",
        }
        done = subprocess.run(
            [sys.executable, "-m", *command], cwd=tmp_path, env=settings, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    protos = [f"protos/tapete/games/v1/{name}.proto" for name in ("thirty", "games")]
    run("grpc_tools.protoc", "-Iprotos", "--python_out=libs", *protos)
    run("tests.rules.test_golden")
    suites = [f"tests/rules/{name}.py" for name in ("games/test_thirty", "test_every_game", "test_golden")]
    report = run("pytest", "--import-mode=importlib", "--verbose", "-k", "thirty", *suites)
    assert all(re.search(rf"{suite}::\S+ PASSED", report) for suite in suites)
