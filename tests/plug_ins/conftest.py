import sys
import tomllib
from pathlib import Path

import pytest

from tapete_bots import catalogue as bots
from tapete_client.support import client_support
from tapete_client.words import catalogue as words
from tapete_rules import catalogue, plug_ins
from tapete_terminal import layouts

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"
sys.path.append(str(EXAMPLE))


def forget_plug_ins():
    """As a new process would have."""
    for cached in (
        plug_ins._entry_points,
        plug_ins._installed,
        catalogue.plug_in_descriptors,
        client_support,
    ):
        cached.cache_clear()
    for group in (catalogue.PLUG_INS, bots._PLUG_INS, layouts._PLUG_INS, words.PLUG_INS):
        group._loaded.clear()
        group.failures.clear()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leaves just these plug-ins installed: the example, and games of `faulty.py` by id. Others go as `group=`."""
    metadata = tmp_path / "site" / "some_games-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: some-games\nVersion: 1\n")
    monkeypatch.syspath_prepend(metadata.parent)

    def install(*faulty, example=True, **groups):
        declared = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
        points = {group: dict(named) if example else {} for group, named in declared.items()}
        points["tapete.games"] |= {game: f"tests.plug_ins.faulty:{game.upper()}" for game in faulty}
        for group, named in groups.items():
            points[f"tapete.{group}"] |= named
        lines = [
            line
            for group, named in points.items()
            for line in (f"[{group}]", *(f"{name} = {target}" for name, target in named.items()))
        ]
        (metadata / "entry_points.txt").write_text("\n".join(lines))
        forget_plug_ins()

    install()
    yield install
    forget_plug_ins()
