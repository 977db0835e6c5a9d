"""Where a deployment runs, and on which stores: all on loopback, or each part on a host of its own."""

from contextlib import ExitStack

from testkit.hosts import LOOPBACK, Host, Hosts
from testkit.replicated import NatsCluster, PostgresPair
from testkit.servers import Nats, Postgres


class OneHost:
    def __init__(self, stack: ExitStack) -> None:
        self.databases = [stack.enter_context(Postgres())]
        self.nats_nodes = [stack.enter_context(Nats())]
        self.here = LOOPBACK

    @property
    def primary(self) -> Postgres:
        return self.databases[0]

    def new_host(self) -> Host:
        return LOOPBACK


class ManyHosts:
    def __init__(self, stack: ExitStack, *, synchronous: bool = True) -> None:
        self.hosts = hosts = Hosts()
        self.pair = stack.enter_context(PostgresPair([hosts.add(), hosts.add()], synchronous=synchronous))
        self.nats = stack.enter_context(NatsCluster([hosts.add() for _ in range(3)]))
        self.databases = self.pair.nodes
        self.nats_nodes = self.nats.nodes
        self.here = hosts.here

    @property
    def primary(self) -> Postgres:
        return self.pair.primary

    def new_host(self) -> Host:
        return self.hosts.add()


Site = OneHost | ManyHosts
