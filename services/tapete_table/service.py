"""Wiring."""

from pathlib import Path

from tapete.v1 import table_pb2
from tapete_runtime.node import Node, Service
from tapete_table.api import TableApi
from tapete_table.forwarding import Forwarding
from tapete_table.leases import LEAST_REST_SECONDS, RENEW_SECONDS, Leases
from tapete_table.store import Store

_BEAT_SECONDS = 2.5


async def start(node: Node) -> None:
    store = Store(node.db)
    leases = Leases(node, store)
    forwarding = Forwarding(leases, node.peers)
    await leases.start()
    node.serve(
        table_pb2.DESCRIPTOR.services_by_name["TableService"], TableApi(node, store, leases.hall, forwarding)
    )
    node.every(RENEW_SECONDS, leases.renew)
    node.every(LEAST_REST_SECONDS, leases.keep_balance)
    node.every(RENEW_SECONDS, leases.step_down_if_lapsed)
    node.every(_BEAT_SECONDS, leases.hall.beat)
    node.before_stop += [leases.resign, forwarding.stop]


SERVICE = Service("table", Path(__file__).with_name("migrations"), start)
