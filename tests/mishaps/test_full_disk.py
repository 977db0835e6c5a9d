"""The disk that holds a real server's data and log fills up, and is freed."""

import asyncio
import resource
import shlex
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tapete_client import TapeteError
from testkit.harness import eventually, played, seated, settled
from testkit.processes import TAPETE, command, deployed
from tests.mishaps.checking import health_of

OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]
CAN_MOUNT = not subprocess.run(
    shlex.join([*OWN_MOUNTS, "mount", "-t", "tmpfs", "none", "/tmp"]), shell=True, capture_output=True
).returncode
CUT = 28
"""Of a pot of 400: 5% in rake and 2% for the jackpot."""


@contextmanager
def filled(pid, disk):
    with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
    yield "its disk is full"
    (disk / "filler").unlink()


@contextmanager
def limited(pid, disk):
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, before[1]))
    yield "a quota is used up"
    resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("mishap", [limited, filled] if CAN_MOUNT else [limited])
async def test_health_and_the_log_tell_of_it_and_clocks_and_payouts_come_back(mishap, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    script = 'exec "$@" 2>> "$0/log"'
    start = [*OWN_MOUNTS, "sh", "-c", f'mount -t tmpfs -o size=24m none "$0" && {script}']
    program = [*(start if mishap is filled else ["sh", "-c", script]), str(disk), *TAPETE]
    settings = {"data": disk / "data", "clocks": {"grace": 0.1}, "games": {"brisca": {"clock_percent": 1}}}
    async with deployed(tmp_path, settings, 0, program) as system:
        pid, players = system.deployment.all[0].pid, await system.guests(8)
        disk = Path(f"/proc/{pid}/root{disk}")
        await played(players[:4], "cinquillo", 100)
        idle = await seated(players[4:], "brisca", 100)

        async def every_service_is_failing():
            return all([await health_of(system, name) for name in ("Lobby", "Table", "Wallet", "Jackpot")])

        with mishap(pid, disk) as cause:
            await eventually(every_service_is_failing)
            assert cause in await health_of(system)
            asked = await asyncio.to_thread(command, "admin", "health", "--address", system.address)
            assert (asked.returncode, "wallet: failing" in asked.stdout) == (1, True)
            assert cause in " ".join(asked.stderr.split())
            with pytest.raises(TapeteError, match=cause):
                await system.guest(patience=0)
            assert not idle[0].ending

        async def is_serving():
            return not await health_of(system)

        await eventually(is_serving)
        await eventually(lambda: idle[0].ending, 60)  # nobody moves, so only the clocks can end it
        balances = await settled(players)
        assert sum(balances[:4]) == 40_000 - CUT
        log = (disk / "log").read_text()
    assert cause in log
    assert "serving again" in log
