"""Runs `benchmarks/peers`, whose one driver in Node loads the peers, and Tapete through the TypeScript SDK."""

import asyncio
import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.environment import Environment, Row
from testkit.processes import DeployedClients

FOLDER = Path(__file__).parents[2] / "peers"
_CONDA_TOOL = Path(__file__).parents[3] / "scripts" / "conda_tool.sh"


@dataclass(frozen=True)
class NodeDriver:
    node: Path
    peers: Path
    tables: int
    warmup: float
    seconds: float

    async def measure_tapete(self, env: Environment, system: DeployedClients) -> Row:
        replicas = system.deployment.processes.items()
        running = {
            "addresses": {name: [each.socket_address for each in processes] for name, processes in replicas},
            "servers": {name: [each.pid for each in processes] for name, processes in replicas},
            "stores": {"postgresql": [env.postgres.pid], "nats": [env.nats.pid]},
        }
        return await self._run(self.node, FOLDER / "bench.mjs", f"--tapete={json.dumps(running)}")

    async def measure_peer(self, env: Environment, peer: str) -> Row:
        return await self._run("bash", self.peers / "run", f"--database-url={env.new_database()}", peer)

    async def _run(self, *command: str | Path) -> Row:
        sizes = {"tables": self.tables, "warmup": round(self.warmup), "seconds": round(self.seconds)}
        printed = await asyncio.to_thread(
            subprocess.check_output,
            [*command, *(f"--{name}={value}" for name, value in sizes.items())],
            env={**os.environ, "PATH": f"{self.node.parent}{os.pathsep}{os.environ['PATH']}"},
        )
        row: Row = json.loads(printed.splitlines()[-1])
        return row


def node_22() -> Path:
    """The Node on PATH if it is that new, and otherwise conda-forge's."""
    found = shutil.which("node")
    if found and int(subprocess.check_output([found, "--version"], text=True)[1:].split(".")[0]) >= 22:
        return Path(found)
    return Path(subprocess.check_output([_CONDA_TOOL, "nodejs=22"], text=True).strip(), "node")
