"""The reference pages, against the protos and the source."""

import re
import subprocess
import sys

import pytest

from tests.docs.pages import ROOT, page, rows
from tests.source_codes import errors, refusals

PAGES = (
    "tutorial.md",
    "concepts.md",
    "sdk.md",
    "typescript.md",
    "socket.md",
    "words.md",
    "drawing.md",
    "social.md",
    "limits.md",
    "api.md",
    "api-games.md",
    "glossary.md",
    "economy.md",
    "tournaments.md",
    "ratings.md",
    "log-format.md",
    "auditing.md",
    "operating.md",
    "console.md",
    "webhooks.md",
    "retention.md",
    "public-log.md",
    "odds.md",
    "runbook.md",
    "chaos.md",
    "architecture.md",
    "contributing.md",
)


def test_the_api_reference_is_fresh(tmp_path):
    subprocess.run([sys.executable, ROOT / "tools" / "scripts" / "api_reference.py", tmp_path], check=True)
    for name in ("api.md", "api-games.md"):
        is_fresh = (tmp_path / name).read_text(encoding="utf-8") == page(name)
        assert is_fresh, f"docs/{name} is stale: run make docs."


def test_the_table_of_errors_has_just_the_reasons_that_are_raised():
    listed = {(reason.strip("`"), status.strip("`")) for reason, status, *_ in rows("concepts.md", "Errors")}
    assert {(error.code, error.status) for error in errors()} == listed


def test_the_table_of_refusals_has_every_code_that_is_not_a_games_own():
    raised = {refusal.code for refusal in refusals("services/tapete_table", "libs/tapete_log")}
    assert "turn_gone" in raised
    assert raised <= {code.strip("`") for code, *_ in rows("concepts.md", "Refused actions")}


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, anchor in set(re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page(name))):
        assert (ROOT / "docs" / (target or name)).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", page(target or name), re.MULTILINE)
            assert anchor in {
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            }


def test_the_files_that_contributors_are_sent_to_exist():
    named = re.findall(r"`((?:libs|services|apps|tools|tests)/[\w/.]*)`", page("contributing.md"))
    assert len(named) > 30
    assert [path for path in named if not (ROOT / path).exists()] == []
