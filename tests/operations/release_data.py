"""`make release-data`: stores what this version writes, for every later version to be tested on.

Its keys are made here, and guard nothing.
"""

import asyncio
import json
import shutil
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from unittest.mock import Mock

import tapete_witness.witness
from tapete_audit import audit
from tapete_cli.admin.system.after_restore import clear_up
from tapete_runtime.auth.key_file import create_keys, split_keys
from tapete_runtime.auth.keys import Keys
from tapete_runtime.backup.folder import take_backup
from tapete_runtime.clock import now_ms
from tapete_runtime.config.settings import Settings
from tapete_witness.witness import Witness
from testkit.harness import eventually, played, seated, settled, tapete
from testkit.servers import Postgres
from tests.deploy.files import ROOT, installed, output_of
from tests.economy.players import casino
from tests.operations import release_features as features
from tests.table.opened_tables import make_moves
from tests.witnesses import serving

RELEASES = Path(__file__).with_name("releases")
DEVICES = [f"the device of guest {number}" for number in range(5)]
CREDIT = 1000


async def guests_of(system):
    """Four who play, and one who waits."""
    guests = [system.client() for _ in DEVICES]
    for guest, device in zip(guests, DEVICES, strict=True):
        await guest.sign_in_guest(device)
    return guests


def witness_in(folder, keys):
    return Witness(folder / "witness", "auditor.example", keys.public, print)


def refused_by(server):
    """The settings of a webhook that takes nothing, and so stays behind."""
    return {"shop": {"url": f"{server.url}/shop", "secret": "whsec_" + "A" * 32}}


async def write(store, folder):
    """The first period is played on one shared key, and pruned. Then come a split of the keys and a restore."""
    folder.mkdir()
    create_keys(key_file := Settings(**store).keys_file)
    async with tapete(store) as system:
        await features.hold_cup(system)
        await system.export(folder / "export/1")
    for file in split_keys(key_file, after_s=0):
        shutil.copytree(file.parent, folder / "services" / file.parent.name)
    (folder / "public-keys.json").write_text((keys := Keys(key_file)).public.document().model_dump_json())
    await clear_up(Settings(**store), "ana", "a drill")
    with serving(witness := witness_in(folder, keys)) as server:
        outside = {
            "public_log": {"witnesses": [f"{server.url}#{witness.key}"]},
            "webhooks": refused_by(server),
        }
        clocks = {"percent": 1000, "bot_delay": 0, "bots_after": 0}
        async with casino(store, clocks=clocks, chat={"free_text": "everywhere"}, **outside) as system:
            token = await features.use_features(system, folder, str(witness.key))
            await play_and_store(system, folder, token)


async def play_and_store(system, folder, token):
    """Every release has a paid match and a credit; a live match for 500; and a ticket that holds 2,000."""
    *players, waiter = await guests_of(system)
    await played(players, "cinquillo", 100)
    await settled(players)
    await system.operator().adjust(waiter.player_id, CREDIT, "a welcome")
    await make_moves(await seated(players, "cinquillo", 500), 6)
    waiting = [asyncio.create_task(waiter.join("mus", 2000)), await features.wait_at_private_table(system)]
    await eventually(lambda: _is_holding(waiter))
    for period in (2, 3, 4):
        await system.export(folder / f"export/{period}")
    await system.operator().prune_logs(1, "archived")
    await asyncio.sleep(6)  # every background job has had its turn
    report = audit(folder / "export")
    assert report.findings == []
    told = {"at_ms": now_ms(), "token": token, "matches": report.matches}
    (folder / "told.json").write_text(
        json.dumps(told | {"answers": await features.answers_of(system, token)})
    )
    await asyncio.to_thread(take_backup, system.settings, folder / "backup")
    for task in waiting:
        task.cancel()
    await asyncio.wait(waiting)


async def _is_holding(player):
    return (await player.balance()).held


def _now():
    return now_ms() / 1000


async def main():
    # Dated long ago, as it will be when later versions read it.
    real_ns = time.time_ns
    time.time_ns = lambda: real_ns() - features.YEAR_S * 10**9
    # gRPC's deadlines go by `time.time`, so only the witness is given another.
    tapete_witness.witness.time = Mock(wraps=time, time=_now, gmtime=lambda: time.gmtime(_now()))
    (release := RELEASES / version("tapete")).mkdir(parents=True, exist_ok=True)
    image = ["--exclude-source-info", "--output", release / "protos.binpb.gz"]
    output_of(installed("buf"), "build", ROOT / "protos", *image)
    with Postgres() as postgres, tempfile.TemporaryDirectory() as scratch:
        for name, chosen in {"sqlite": {}, "postgresql": {"database_url": postgres.url}}.items():
            store = {"data": Path(scratch, f"{name}-data"), "port": 0, "log_level": "error", **chosen}
            await write(store, Path(scratch, name))
            shutil.make_archive(release / name, "zip", Path(scratch, name))
    print(f"Wrote {release.relative_to(ROOT)}.")


if __name__ == "__main__":
    asyncio.run(main())
