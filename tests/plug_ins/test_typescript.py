import asyncio
import json
from pathlib import Path

from testkit.harness import tapete
from testkit.release import run
from tests.typescript.conftest import built  # noqa: F401


async def test_the_typescript_sdk_plays_a_plug_in_and_reads_its_view(built, install, sqlite_store):  # noqa: F811
    """It stands once in each of the five deals."""
    async with tapete(sqlite_store, clocks={"bot_delay": 0, "percent": 10_000}) as system:
        address = f"ws://127.0.0.1:{system.server.web_port}"
        said = await asyncio.to_thread(run, "node", Path(__file__).with_name("player.js"), address)
    seen = json.loads(said)
    assert (seen["listed"], seen["packed"], seen["stood"]) == (True, "google.protobuf.Any", 5)
    assert seen["said"] == "Te has plantado."
    view = seen["view"]
    assert (view["@type"], view["deal"]) == ("type.googleapis.com/siete_y_media.SieteView", 5)
    assert (view["scores"], len(view["hand"])) == (seen["scores"], 1)
