"""Stores that outlast the loss of a node: PostgreSQL with a standby, and a cluster of NATS."""

import json
from collections.abc import Sequence
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from typing import Any, Self

from testkit.hosts import LOOPBACK, Host
from testkit.servers import Nats, Postgres, free_port, wait_until

_REPLICATING = ("--wal_keep_size=1GB", "--wal_retrieve_retry_interval=200ms")


class PostgresPair:
    """A primary and its standby. `promote` and then `rejoin` swap their parts, as often as wanted."""

    def __init__(
        self,
        hosts: Sequence[Host] = (LOOPBACK,) * 2,
        options: Sequence[str] = (),
        *,
        synchronous: bool = True,
    ) -> None:
        self.nodes = [Postgres([*_REPLICATING, *options], host) for host in hosts]
        self.primary, self.standby = self.nodes
        self.url = f"postgresql://tapete@{','.join(node.address for node in self.nodes)}/postgres"
        self._sync_state = "sync" if synchronous else "async"

    def promote(self) -> None:
        """Stop the primary or cut it off first. Returns once the standby takes writes, which it then commits alone."""
        self.primary, self.standby = self.standby, self.primary
        self._name_synchronous("")
        self.primary.query("SELECT pg_promote(wait => false)")
        wait_until(lambda: self.primary.query("SELECT pg_is_in_recovery()") == [(False,)], "The promotion")

    def rejoin(self) -> None:
        """Makes the other node a read-only copy of the primary. Returns once it could be promoted in its turn."""
        self.standby.stop()
        self.standby.copy_from(self.primary)
        self.standby.start()
        self._name_synchronous("*" if self._sync_state == "sync" else "")
        self.wait_for_standby()

    def wait_for_standby(self) -> None:
        """Until it has all that the primary has committed so far."""
        follows = (
            f"SELECT FROM pg_stat_replication WHERE state = 'streaming' AND sync_state = '{self._sync_state}'"
        )
        wait_until(lambda: self.primary.query(follows), "The standby")
        ((written,),) = self.primary.query("SELECT pg_current_wal_flush_lsn()")
        wait_until(lambda: self.primary.query(f"{follows} AND replay_lsn >= '{written}'"), "The standby")

    def _name_synchronous(self, names: str) -> None:
        self.primary.query(f"ALTER SYSTEM SET synchronous_standby_names = '{names}'")
        self.primary.query("SELECT pg_reload_conf()")

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.push(self)
            self.primary.start()
            self.rejoin()
            stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.nodes:
            node.__exit__()


class NatsCluster:
    """Three nodes with JetStream. Each can be stopped and started again."""

    def __init__(self, hosts: Sequence[Host] = (LOOPBACK,) * 3) -> None:
        routes = [f"nats://{host.ip}:{free_port()}" for host in hosts]
        self._monitors = [(host.ip, free_port()) for host in hosts]
        shared = ["--cluster_name", "tapete", "--routes", ",".join(routes), "--no_advertise"]
        self.nodes = [
            Nats([*shared, "--name", f"nats-{number}", "--cluster", route, "--http_port", str(port)], host)
            for number, (host, route, (_, port)) in enumerate(zip(hosts, routes, self._monitors, strict=True))
        ]
        self.url = ",".join(node.url for node in self.nodes)

    def is_whole(self) -> bool:
        """Whether every node answers, and they agree on a leader."""
        try:
            leaders = {_state_of(*each).get("meta_cluster", {}).get("leader") for each in self._monitors}
        except OSError:
            return False
        return len(leaders) == 1 and all(leaders)

    def stream_leader(self) -> Nats | None:
        """The node that says that it leads a stream. All must be running."""
        for number, monitor in enumerate(self._monitors):
            accounts = _state_of(*monitor).get("account_details", ())
            streams = [stream for account in accounts for stream in account.get("stream_detail", ())]
            if any(stream.get("cluster", {}).get("leader") == f"nats-{number}" for stream in streams):
                return self.nodes[number]
        return None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.push(self)
            for node in self.nodes:
                node.start()
            wait_until(self.is_whole, "The NATS cluster")
            stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.nodes:
            node.__exit__()


def _state_of(ip: str, port: int) -> Any:
    with closing(HTTPConnection(ip, port, timeout=5)) as connection:
        connection.request("GET", "/jsz?streams=true")
        return json.load(connection.getresponse())
