"""The source stays in folders that say what they hold, and are small enough to take in at a glance."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOST_MODULES = 15
GENERATED = ROOT / "libs/tapete"
ONE_MODULE_A_GAME = {ROOT / "libs/tapete_rules/games", ROOT / "libs/tapete_bots/games"}


def test_no_folder_of_source_has_more_than_15_modules():
    modules = Counter(
        path.parent
        for top in ("libs", "services", "apps", "tools")
        for path in (ROOT / top).rglob("*.py")
        if path.name != "__init__.py" and not path.is_relative_to(GENERATED)
    )
    assert modules.keys() >= ONE_MODULE_A_GAME
    crowded = {folder for folder, count in modules.items() if count > MOST_MODULES}
    assert crowded - ONE_MODULE_A_GAME == set()


def test_every_package_has_a_sentence():
    tops = (ROOT / top for top in ("libs", "services", "apps", "tools"))
    inits = [path for top in tops for path in top.rglob("__init__.py") if not path.is_relative_to(GENERATED)]
    assert inits
    assert [path for path in inits if not ast.get_docstring(ast.parse(path.read_text()))] == []
