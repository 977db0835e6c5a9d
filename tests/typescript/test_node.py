"""The TypeScript SDK in Node. The tests themselves are in `node/`."""

import json
from pathlib import Path

import pytest

from tapete_client.support import client_support
from tapete_rules.catalogue import BUILT_IN

TESTS = sorted(Path(__file__).with_name("node").glob("*.test.js"))


@pytest.mark.parametrize("path", TESTS, ids=lambda path: path.name.removesuffix(".test.js"))
def test_in_node(run, path):
    """It also fails, by its timeout, if a closed client keeps Node from ending."""
    run("node", "--test-reporter=spec", path)


def test_it_declares_this_releases_level_rules_and_log_format(run):
    """After a change to any of them, see that the SDK handles it, and then edit its `support.ts`."""
    program = (
        'import { Client } from "@tapete/sdk"; console.log(JSON.stringify(new Client("ws://a").support))'
    )
    ours = client_support()
    assert json.loads(run("node", "--input-type=module", "--eval", program)) == {
        "level": ours.level,
        "rules": {game: version for game, version in ours.rules.items() if game in BUILT_IN},
        "logFormat": ours.log_format,
    }
