"""The source stays in folders that say what they hold, and are small enough to take in at a glance."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOST_MODULES = 15
GENERATED = ROOT / "libs/tapete"
NOT_SOURCE = {"node_modules", "dist", "gen"}
ONE_MODULE_A_GAME = {ROOT / "libs/tapete_rules/games", ROOT / "libs/tapete_bots/games"}


def sources(pattern):
    paths = (path for top in ("libs", "services", "apps", "tools") for path in (ROOT / top).rglob(pattern))
    return [
        path
        for path in paths
        if not (path.is_relative_to(GENERATED) or NOT_SOURCE & set(path.relative_to(ROOT).parts))
    ]


def test_no_folder_of_source_has_more_than_15_modules():
    paths = sources("*.py") + sources("*.ts")
    modules = Counter(path.parent for path in paths if path.name != "__init__.py")
    assert modules.keys() >= ONE_MODULE_A_GAME
    crowded = {folder for folder, count in modules.items() if count > MOST_MODULES}
    assert crowded - ONE_MODULE_A_GAME == set()


def test_every_package_has_a_sentence():
    inits = sources("__init__.py")
    assert inits
    assert [path for path in inits if not ast.get_docstring(ast.parse(path.read_text()))] == []
