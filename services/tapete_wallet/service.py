"""Wiring the wallet."""

from pathlib import Path

from tapete.v1 import wallet_pb2
from tapete_runtime.node import Node, Service
from tapete_wallet.api import WalletApi
from tapete_wallet.ledger import Ledger
from tapete_wallet.metrics import LedgerGauges


async def start(node: Node) -> None:
    ledger, gauges = Ledger(node.db, node.outbox), LedgerGauges(node.db)
    node.serve(wallet_pb2.DESCRIPTOR.services_by_name["WalletService"], WalletApi(node, ledger))
    node.consumer = ledger.consume
    node.every(5, gauges.measure)
    node.every(5, gauges.recount)


SERVICE = Service("wallet", Path(__file__).with_name("migrations"), start)
