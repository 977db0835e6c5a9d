"""A witness of the public log, in a process of its own."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from tapete_log.signing import PublicKeys
from tapete_witness.witness import Witness
from testkit.hosts import Host
from testkit.processes import Process
from testkit.servers import free_port

_USUAL_LINES = ("Its key", "For the setting", "A new origin")


class WitnessProcess:
    def __init__(self, folder: Path, keys: PublicKeys, host: Host) -> None:
        self.folder = folder / "witness"
        self.key = Witness(self.folder, "chaos-witness", keys, print).key
        self.kills = 0
        (keys_file := folder / "public-keys.json").write_text(keys.document().model_dump_json())
        port = free_port()
        arguments = ["witness", "--key", str(keys_file), "--folder", str(self.folder), "--port", str(port)]
        self.process = Process([*arguments, "--host", host.ip], {}, folder / "witness.log", port, host=host)
        self.listed = f"http://{self.process.address}#{self.key}"

    async def kill(self, after: float, seconds: float) -> None:
        await asyncio.sleep(after)
        await asyncio.to_thread(self.process.stop)
        self.kills += 1
        await asyncio.sleep(seconds)
        await asyncio.to_thread(self.process.start)

    def complaints(self) -> Iterator[str]:
        for line in self.process.log.read_text().splitlines():
            if not line.startswith(_USUAL_LINES):
                yield f"The witness said: {line[:300]}"
