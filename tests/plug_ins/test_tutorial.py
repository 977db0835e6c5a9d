"""`docs/adding-a-game.md`, and the example's README, followed in a new environment that sees this one's packages."""

import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from testkit.release import ROOT, environment
from tests.docs.pages import page

FILE = re.compile(r"^\*\*`(\S+)`\*\*\n\n```\w+\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMANDS = re.compile(r"^```sh\n(.*?)^```", re.MULTILINE | re.DOTALL)
PROGRAMS = f"""
pip() {{ "{Path(sys.executable).with_name("uv")}" pip "$@" --quiet --constraint "{ROOT}/constraints.txt"; }}
pytest() {{ python -m pytest -p no:cacheprovider "$@"; }}
tapete() {{ python -m tapete_cli "$@"; }}
"""
"""The environment has no scripts of its own. uv stands in for pip, as it takes a tenth of the time."""


@pytest.fixture
def shell(tmp_path):
    home = tmp_path / "env"
    venv.create(home, symlinks=True)
    (packages,) = home.glob("lib/python*/site-packages")
    (packages / "outer.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
    variables = environment(
        PATH=f"{home / 'bin'}:{os.environ['PATH']}",
        VIRTUAL_ENV=str(home),
        PYTEST_DISABLE_PLUGIN_AUTOLOAD="1",
        PYTEST_ADDOPTS="",
    )

    def run(commands, folder):
        done = subprocess.run(
            ["bash", "-ec", PROGRAMS + commands], cwd=folder, env=variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_the_tutorials_game_passes_its_tests_and_is_played_and_audited(shell, tmp_path):
    text, folder = page("adding-a-game.md"), tmp_path / "thirty"
    for name, content in FILE.findall(text):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    said = shell("".join(COMMANDS.findall(text)), folder)
    assert re.search(r"\b\d\d passed", said)
    assert re.search(r"thirty +Thirty +2-4 +pot", said)
    assert "100 matches of thirty" in said
    assert "Clean. Matches: 1." in said


def test_the_example_installs_and_passes_its_tests_and_its_messages_are_fresh(shell, tmp_path):
    example = ROOT / "examples" / "plugin"
    said = shell(
        f"pip install {example}; pytest -c {example}/pyproject.toml {example}; tapete simulate siete-y-media",
        tmp_path,
    )
    assert re.search(r"\b\d\d passed", said)
    assert "100 matches of siete-y-media" in said
    shell(f"python -m grpc_tools.protoc -I. --python_out={tmp_path} siete_y_media/messages.proto", example)
    generated = "siete_y_media/messages_pb2.py"
    assert (tmp_path / generated).read_text() == (example / generated).read_text()
