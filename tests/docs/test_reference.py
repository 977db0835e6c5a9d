"""The reference pages, against the protos and the source."""

import ast
import re
import subprocess
import sys

import pytest

from tests.docs.pages import ROOT, page, rows

PAGES = (
    "tutorial.md",
    "concepts.md",
    "sdk.md",
    "drawing.md",
    "limits.md",
    "api.md",
    "api-games.md",
    "glossary.md",
    "economy.md",
    "contributing.md",
)


def nodes(kind, *folders):
    paths = [path for folder in folders for path in ROOT.glob(f"{folder}/**/*.py")]
    return [
        node for path in paths for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, kind)
    ]


def callee(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def errors_in_the_source():
    """Each reason with its status, whether it is given to TapeteError or to a function that passes it on."""
    found = nodes(
        ast.Call | ast.FunctionDef | ast.Assign,
        "services",
        *(f"libs/tapete_{name}" for name in ("rpc", "runtime", "client")),
    )
    constants = {ast.unparse(node.targets[0]): node.value for node in found if isinstance(node, ast.Assign)}
    makers = {
        node.name: status[1]
        for node in found
        if isinstance(node, ast.FunctionDef)
        and (status := re.search(r"TapeteError\(StatusCode\.(\w+), reason,", ast.unparse(node)))
    }
    for call in (node for node in found if isinstance(node, ast.Call)):
        if (
            callee(call) in ("TapeteError", "__init__")
            and call.args
            and "StatusCode." in ast.unparse(call.args[0])
        ):
            status, reason = ast.unparse(call.args[0]).removeprefix("StatusCode."), call.args[1]
        elif callee(call) in makers:
            status, reason = makers[callee(call)], call.args[0]
        else:
            continue
        if isinstance(reason, ast.Name) and reason.id.isupper():
            reason = constants[reason.id]
        if isinstance(reason, ast.Constant):
            yield reason.value, status


def test_the_api_reference_is_fresh(tmp_path):
    subprocess.run([sys.executable, ROOT / "tools" / "scripts" / "api_reference.py", tmp_path], check=True)
    for name in ("api.md", "api-games.md"):
        is_fresh = (tmp_path / name).read_text(encoding="utf-8") == page(name)
        assert is_fresh, f"docs/{name} is stale: run make docs."


def test_the_table_of_errors_has_just_the_reasons_that_are_raised():
    listed = {(reason.strip("`"), status.strip("`")) for reason, status, *_ in rows("concepts.md", "Errors")}
    assert set(errors_in_the_source()) == listed


def test_the_table_of_refusals_has_every_code_that_is_not_a_games_own():
    calls = nodes(ast.Call, "services/tapete_table", "libs/tapete_log")
    raised = {call.args[0].value for call in calls if callee(call) == "IllegalMove"}
    assert "turn_gone" in raised
    assert raised <= {code.strip("`") for code, *_ in rows("concepts.md", "Refused actions")}


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, anchor in set(re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page(name))):
        assert (ROOT / "docs" / (target or name)).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", page(target or name), re.MULTILINE)
            assert anchor in {heading.lower().replace(".", "").replace(" ", "-") for heading in headings}


def test_the_files_that_contributors_are_sent_to_exist():
    named = re.findall(r"`((?:libs|services|apps|tools|tests)/[\w/.]*)`", page("contributing.md"))
    assert len(named) > 30
    assert [path for path in named if not (ROOT / path).exists()] == []
