"""The examples in the pages for app developers, run as they are written."""

import ast
import asyncio
import json
import re
import shutil
import sys
from typing import get_type_hints

import pytest

from tapete_client import Client, tournament_terms
from testkit.harness import tapete
from testkit.servers import NotInstalled
from tests.docs.pages import blocks, examples, rows


@pytest.fixture
async def system(sqlite_store):
    async with tapete(sqlite_store, clocks={"bot_delay": 0}) as system:
        yield system


async def output_of(*command, cwd):
    process = await asyncio.create_subprocess_exec(*command, cwd=cwd, stdout=asyncio.subprocess.PIPE)
    printed, _ = await process.communicate()
    assert process.returncode == 0, printed
    return printed.decode()


async def shell(name, system, folder, *programs):
    for program in programs:
        if not shutil.which(program):
            raise NotInstalled(
                f"{program} is not on PATH. `tools/scripts/conda_tool.sh {program}` installs it."
            )
    return await output_of("bash", "-euo", "pipefail", "-c", examples(name, "bash", system), cwd=folder)


async def test_the_tutorials_grpcurl_commands_play_a_match(system, tmp_path):
    printed = await shell("tutorial.md", system, tmp_path, "grpcurl", "jq")
    ending = json.loads(printed.splitlines()[-1])
    assert '"available": "10000"' in printed
    assert ending["kind"] == "END_KIND_FINISHED"
    assert sum(map(int, ending["scores"][:2])) == 120
    assert "KIND_LATE" not in (tmp_path / "updates.json").read_text()


async def test_the_tutorials_bot_finishes_a_match_in_about_15_lines(system, tmp_path):
    bot = examples("tutorial.md", "python", system)
    assert len([line for line in bot.splitlines() if line]) <= 15
    assert re.fullmatch(r"I scored \d+ of 120\.\n", await output_of(sys.executable, "-c", bot, cwd=tmp_path))


async def test_curl_signs_in(system, tmp_path):
    assert json.loads(await shell("concepts.md", system, tmp_path, "curl"))["session"]["token"]


@pytest.mark.parametrize("name", ["sdk.md", "words.md", "drawing.md"])
async def test_the_sdks_examples_print_what_their_comments_say(system, name):
    program, printed = examples(name, "python", system), []
    code = compile(program, name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    await eval(code, {"print": lambda *values: printed.append(" ".join(map(str, values)))})
    assert printed == re.findall(r"print\(.*  # (.*)", program)


async def test_the_example_of_a_tournament_plays_it_out(system):
    exec(blocks("tournaments.md", "python"), names := {})
    terms = tournament_terms("knockout", "cinquillo", entry=100, most_entrants=2)
    await system.operator().tournaments.create("cup", terms, "a test")
    results = await asyncio.gather(*(names["compete"](player, "cup") for player in await system.guests(2)))
    assert sorted(results) == [(1, 190), (2, 0)]


def test_the_sdks_page_names_only_methods_that_exist():
    """In a row, `.all` after `friends.code` is `friends.all`."""
    named = set()
    for _, methods in rows("sdk.md", "Methods"):
        owner = Client
        for group, name in re.findall(r"`(?:(\w*)\.)?(\w+)`", methods):
            if group:
                owner = get_type_hints(getattr(Client, group).func)["return"]
            named.add((owner, name))
    assert (Client, "join") in named
    assert [(owner, name) for owner, name in named if not hasattr(owner, name)] == []
