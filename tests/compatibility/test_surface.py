"""Every exported name, parameter, command, flag, setting and game of release 0.1.0 is still there."""

import copy
import json
import sys
from pathlib import Path

import pytest

from tapete_runtime.config.sources import load_settings
from testkit.release import run
from tests.compatibility.surface import signature

SCRIPT = Path(__file__).with_name("surface.py")
# Where 0.1.0 has it, whatever today's layout is.
RELEASED_LOADER = ".".join(["tapete_runtime", "settings_sources"]) + ":load_settings"


def old_surface(release, **variables):
    return json.loads(run(*release.script(SCRIPT), RELEASED_LOADER, **variables))


def new_surface(**variables):
    loader = f"{load_settings.__module__}:{load_settings.__name__}"
    return json.loads(run(sys.executable, "-I", SCRIPT, loader, **variables))


def breaks(old, new, path=()):
    """A sentence for each thing that `old` promises and `new` does not. A list is a set, which may grow."""
    where = " ".join(path)
    if isinstance(old, dict):
        for name, promised in old.items():
            if name not in new:
                yield f"{where} lost {name}".strip()
            elif name == "required":
                yield from (f"{where} now requires {each}" for each in new[name] if each not in promised)
            else:
                yield from breaks(promised, new[name], (*path, name))
    elif isinstance(old, list):
        yield from (f"{where} lost {each}" for each in old if each not in new)
    elif old != new:
        yield f"{where} was {old} and is {new}"


@pytest.fixture(scope="module")
def old(release):
    return old_surface(release)


def test_everything_that_the_release_made_public_is_still_there(old):
    assert list(breaks(old, new_surface())) == []


def another_value(name, default):
    """A valid value for a setting, which is not its default."""
    special = {
        "database_url": "postgresql://127.0.0.1/unused",
        "nats_url": "nats://127.0.0.1:1",
        "log_level": "error",
        "log_format": "json",
        "origins": ["other"],
        "stakes": [7],
        "options": {"block": True},
    }
    word = name.rpartition(".")[2]
    if word in special:
        return special[word]
    if isinstance(default, bool):
        return not default
    if isinstance(default, int | float):
        return default + 1
    return 7 if word.endswith(("port", "rake", "share", "percent")) else "other"


def test_every_setting_is_still_read_from_its_variable(old):
    wanted = {name: another_value(name, json.loads(text)) for name, text in old["settings"].items()}
    variables = {
        "TAPETE_" + name.upper().replace(".", "__").replace("-", "_"): (
            value if isinstance(value, str) else json.dumps(value)
        )
        for name, value in wanted.items()
    }
    read = new_surface(**variables)["settings"]
    assert {name: json.loads(read[name]) for name in wanted} == wanted


@pytest.mark.parametrize(
    "path",
    [
        "tapete_client verify",
        "tapete_client Client members set_display_name",  # inherited
        "tapete_client Client members player_id",
        "tapete_client Client members wallet",
        "tapete_client Client members __aenter__",
        "tapete_client Table members on_emote",
        "tapete_client TapeteError members reason",
        "tapete_client Verified members used_own_seed",
        "tapete_audit Report members findings",
        "tapete_rules StakeKind values BANKED",
        "tapete commands audit parameters --seal",
        "tapete commands admin commands keys commands new",
        "settings money.rake",
        "settings games.domino-express.offered",
        "games brisca options as_a_pair",
    ],
)
def test_the_comparison_catches_a_removed_name_flag_or_setting(old, path):
    *owners, name = path.split()
    owner = new = copy.deepcopy(old)
    for each in owners:
        owner = owner[each]
    del owner[name]
    assert list(breaks(old, new)) == [f"{' '.join(owners)} lost {name}"]


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        (lambda game, stake=0, extra=1, *, more=2: None, []),
        (lambda game="", stake=0: None, []),
        (lambda game, coins=0: None, ["parameters lost stake"]),
        (lambda game, stake=0, *, seats: None, [" now requires seats"]),
        (lambda game, stake=1: None, ["parameters stake default was 0 and is 1"]),
        (lambda game, seats=0, stake=0: None, ["parameters stake position was 1 and is 2"]),
        (lambda game, *, stake=0: None, ["parameters stake lost position"]),
        (lambda game, /, stake=0: None, ["parameters game lost by_keyword"]),
    ],
)
def test_the_comparison_catches_a_changed_signature_and_allows_a_wider_one(changed, expected):
    assert list(breaks(signature(lambda game, stake=0: None), signature(changed))) == expected
