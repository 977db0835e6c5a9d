"""Wiring the wallet."""

from pathlib import Path

from tapete.v1 import wallet_pb2
from tapete_runtime.service import Service, ServiceRuntime
from tapete_wallet.api import WalletApi
from tapete_wallet.ledger import Ledger
from tapete_wallet.metrics import LedgerGauges


async def start(runtime: ServiceRuntime) -> None:
    ledger, gauges = Ledger(runtime.db, runtime.outbox), LedgerGauges(runtime.db)
    runtime.serve(wallet_pb2.DESCRIPTOR.services_by_name["WalletService"], WalletApi(runtime, ledger))
    runtime.consumer = ledger.consume
    runtime.every(5, gauges.measure)
    runtime.every(5, gauges.recount)


SERVICE = Service("wallet", Path(__file__).with_name("migrations"), start)
