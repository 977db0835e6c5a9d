"""The compose file's containers as plain processes, with the commands and environment that it gives them.

Each has a loopback address of its own, so the ports are the real ones. Names and paths are all that is rewritten.
"""

import os
import random
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import yaml

from tapete_runtime.config.settings import SERVICE_PORTS, SERVICES
from testkit.servers import NotInstalled, Postgres, wait_until
from tests.deploy.files import (
    ROOT,
    compose_services,
    image_settings,
    installed,
    output_of,
    program,
    require_sound_traefik,
)

PORTS = {**SERVICE_PORTS, "replicas": 7000, "gateway": 7400, "prometheus": 9090, "nats": 4222}
_ENTRYPOINTS = {
    "tapete": "tapete",
    "traefik": "traefik",
    "prom/prometheus": "prometheus",
    "nats": "nats-server",
}


class Container:
    def __init__(self, stack, name, address):
        self.name, self.address, self.process = name, address, None
        self.root = stack.folder / f"{name}-{address}"
        self.log = self.root / "log"
        self._stack, self._chosen = stack, stack.services[name]
        for volume in self._chosen.get("volumes", []):
            mount = self.root / volume["target"].lstrip("/")
            mount.parent.mkdir(parents=True, exist_ok=True)
            if not mount.exists():  # inside another volume, where an earlier container has put it
                mount.symlink_to(stack.volume(volume["source"]))

    def run(self, *arguments):
        """As `docker compose run`."""
        return self._finish([*self._entrypoint(), *(arguments or self._chosen.get("command") or ())])

    def check_health(self):
        _, *words = self._chosen["healthcheck"]["test"]
        if words[0] == "wget":
            url = urlsplit(words[-1])
            assert self.ask("GET", url.path, port=url.port)[0] == 200
        else:
            self._finish(words)

    def launch(self):
        command = self._command([*self._entrypoint(), *(self._chosen.get("command") or ())])
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **self._surroundings())

    def listens(self):
        assert self.process.poll() is None, self.log.read_text()[-3000:]
        with socket.socket() as probe:
            return probe.connect_ex((self.address, PORTS[self.name])) == 0

    def ask(self, method, path, body=None, headers=(), source="127.0.0.1", port=None):
        """By HTTP. Gives the status and the body."""
        with closing(HTTPConnection(self.address, port or PORTS[self.name], 30, (source, 0))) as connection:
            connection.request(method, path, body, dict(headers))
            response = connection.getresponse()
            return response.status, response.read()

    def restart(self):
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(20) == 0
        self.launch()
        wait_until(self.listens, self.name)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def _entrypoint(self):
        return self._chosen.get("entrypoint") or [_ENTRYPOINTS[self._chosen["image"].partition(":")[0]]]

    def _finish(self, words):
        return output_of(*self._command(words), **self._surroundings())

    def _command(self, words):
        first = installed(words[0]) if words[0] in ("python", "tapete") else program(words[0])
        return [first, *map(self._localised, words[1:])]

    def _surroundings(self):
        chosen = image_settings() | self._chosen.get("environment", {})
        own = {name: self._localised(value) for name, value in chosen.items()}
        return {"env": {"PATH": os.environ["PATH"], **own}, "cwd": self.root}

    def _localised(self, text):
        text = re.sub(r"0\.0\.0\.0|127\.0\.0\.1", self.address, re.sub(r"(^|=)/", rf"\1{self.root}/", text))
        return re.sub(r"\b([a-z]+):(\d{4})\b", lambda found: self._stack.resolve(*found.groups()), text)


class Stack:
    def __init__(self, folder, stores):
        self.folder, self.services, self._stores = folder, compose_services(), stores
        self.files = shutil.copytree(ROOT / "deploy", folder / "deploy")
        network, self.containers = f"127.{random.randint(1, 254)}.{random.randint(1, 254)}", []
        for name in ("secrets", "migrate", "admin", *PORTS):
            for _ in range(self.services[name].get("scale", 1)):
                self.containers.append(Container(self, name, f"{network}.{len(self.containers) + 1}"))

    def __getitem__(self, name):
        return self.replicas(name)[0]

    def replicas(self, *names):
        return [container for name in names for container in self.containers if container.name == name]

    def volume(self, source):
        if Path(source).is_absolute():
            return self.folder / Path(source).relative_to(ROOT)
        (self.folder / source).mkdir(exist_ok=True)
        return self.folder / source

    def resolve(self, name, port):
        """What Docker's DNS would give."""
        if store := self._stores.get(f"{name}:{port}"):
            return f"127.0.0.1:{store.port}"
        assert name in self.services
        return ",".join(f"{container.address}:{port}" for container in self.replicas(name))


@contextmanager
def compose_up(folder, settings):
    """`settings` are added to the operator's file."""
    if sys.platform != "linux":
        raise NotInstalled("This needs Linux, where every 127.x.y.z is an address of the machine.")
    require_sound_traefik()
    with ExitStack() as ending:
        postgres = ending.enter_context(Postgres())
        stack = Stack(folder, {"postgres:5432": postgres})
        with (stack.files / "compose/tapete.toml").open("a") as file:
            file.write(settings)
        _scrape_without_dns(stack)
        stack["secrets"].run()
        _set_up_as_its_image_would(postgres, Container(stack, "postgres", ""), stack.services["postgres"])
        stack["migrate"].run()
        for names in (("nats", "prometheus", "replicas", *SERVICES), ("gateway",)):
            for container in stack.replicas(*names):
                ending.callback(container.kill)
                container.launch()
            for container in stack.replicas(*names):
                wait_until(container.listens, container.name, 120)
        wait_until(lambda: stack["gateway"].ask("GET", "/tapete.v1.TableService/Move")[0] != 404, "routes")
        yield stack


def _set_up_as_its_image_would(postgres, container, chosen):
    user, file = (chosen["environment"][f"POSTGRES_{name}"] for name in ("USER", "PASSWORD_FILE"))
    password = (container.root / file.lstrip("/")).read_text()
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {user}")
        connection.execute(f"ALTER ROLE {user} PASSWORD '{password}'")
        (postgres.folder / "data/pg_hba.conf").write_text("host all all 127.0.0.0/8 scram-sha-256\n")
        connection.execute("SELECT pg_reload_conf()")


def _scrape_without_dns(stack):
    path = stack.files / "compose/prometheus.yml"
    config = yaml.safe_load(path.read_text())
    (job,) = config["scrape_configs"]
    job["static_configs"] = [
        {"targets": stack.resolve(name, lookup["port"]).split(","), "labels": {"__meta_dns_name": name}}
        for lookup in job.pop("dns_sd_configs")
        for name in lookup["names"]
    ]
    config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config["rule_files"] = [f"{stack['prometheus'].root}{file}" for file in config["rule_files"]]
    path.write_text(yaml.safe_dump(config))
