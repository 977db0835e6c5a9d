"""`make release-data`: stores what this version writes, for every later version to be tested on.

Its keys are made here, and guard nothing.
"""

import asyncio
import shutil
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

from tapete_runtime.backup.folder import take_backup
from testkit.harness import eventually, played, seated, settled, tapete
from testkit.servers import Postgres
from tests.deploy.files import ROOT, installed, output_of
from tests.table.opened_tables import make_moves

RELEASES = Path(__file__).with_name("releases")
DEVICES = [f"the device of guest {number}" for number in range(5)]
CREDIT = 1000


async def guests_of(system):
    """Four who play, and one who waits."""
    guests = [system.client() for _ in DEVICES]
    for guest, device in zip(guests, DEVICES, strict=True):
        await guest.sign_in_guest(device)
    return guests


async def write(store, folder):
    """A paid match and a credit, which an export has; a live match for 500; and a ticket that holds 2,000."""
    async with tapete(store, clocks={"percent": 1000}) as system:
        *players, waiter = await guests_of(system)
        await played(players, "cinquillo", 100)
        await settled(players)
        await system.operator().adjust(waiter.player_id, CREDIT, "a welcome")
        await make_moves(await seated(players, "cinquillo", 500), 6)
        waiting = asyncio.create_task(waiter.join("mus", 2000))
        await eventually(lambda: _is_holding(waiter))
        await system.export(folder / "export")
        await asyncio.to_thread(take_backup, system.settings, folder / "backup")
        waiting.cancel()
        await asyncio.wait([waiting])


async def _is_holding(player):
    return (await player.balance()).held


async def main():
    # Dated long ago, as it will be when later versions read it.
    real_ns, year_ns = time.time_ns, 365 * 86_400 * 10**9
    time.time_ns = lambda: real_ns() - year_ns
    (release := RELEASES / version("tapete")).mkdir(parents=True, exist_ok=True)
    image = ["--exclude-source-info", "--output", release / "protos.binpb.gz"]
    output_of(installed("buf"), "build", ROOT / "protos", *image)
    with Postgres() as postgres, tempfile.TemporaryDirectory() as scratch:
        for name, chosen in {"sqlite": {}, "postgresql": {"database_url": postgres.url}}.items():
            store = {"data": Path(scratch, f"{name}-data"), "port": 0, "log_level": "warning", **chosen}
            await write(store, Path(scratch, name))
            shutil.make_archive(release / name, "zip", Path(scratch, name))
    print(f"Wrote {release.relative_to(ROOT)}.")


if __name__ == "__main__":
    asyncio.run(main())
