"""Wiring the wallet."""

from pathlib import Path

from tapete.v1 import wallet_pb2
from tapete_runtime.db.statements import Connection
from tapete_runtime.db.upgrade import is_finished
from tapete_runtime.service import Service, ServiceRuntime
from tapete_wallet.api import WalletApi
from tapete_wallet.grants import SetTerms
from tapete_wallet.ledger import Ledger
from tapete_wallet.metrics import LedgerGauges


async def start(runtime: ServiceRuntime) -> None:
    ledger, gauges = Ledger(runtime.db, runtime.outbox), LedgerGauges(runtime.db)

    async def take_terms(connection: Connection, by: str, why: str) -> None:
        await ledger.apply(connection, [SetTerms(runtime.settings.money, by, why)])

    async with runtime.db.write() as connection:
        if await is_finished(connection):
            await take_terms(connection, "settings", "")
    runtime.upgrade.steps.append(take_terms)
    runtime.serve(wallet_pb2.DESCRIPTOR.services_by_name["WalletService"], WalletApi(runtime, ledger))
    runtime.consumer = ledger.consume
    runtime.every(5, gauges.measure)
    runtime.every(5, gauges.recount)


SERVICE = Service("wallet", Path(__file__).with_name("migrations"), start, sign_of_use="transfers")
