"""Wiring the wallet."""

from pathlib import Path

import sqlalchemy as sa

from tapete.v1 import wallet_pb2
from tapete_runtime.db.statements import Connection
from tapete_runtime.db.upgrade import is_finished
from tapete_runtime.service import Service, ServiceRuntime
from tapete_wallet.api import WalletApi
from tapete_wallet.export import LedgerPart, oldest_cause
from tapete_wallet.ledger import Ledger
from tapete_wallet.metrics import LedgerGauges
from tapete_wallet.orders.grants import SetTerms
from tapete_wallet.schema import transfers


async def start(runtime: ServiceRuntime) -> None:
    ledger, gauges = Ledger(runtime.db, runtime.outbox), LedgerGauges(runtime.db)

    async def take_terms(connection: Connection, by: str, why: str) -> None:
        await ledger.apply(connection, [SetTerms(runtime.settings.money, by, why)])

    async with runtime.db.write() as connection:
        if await is_finished(connection):
            await take_terms(connection, "settings", "")
    runtime.upgrade.steps.append(take_terms)
    runtime.serve(wallet_pb2.DESCRIPTOR.services_by_name["WalletService"], WalletApi(runtime, ledger))
    runtime.oldest_cause = oldest_cause
    runtime.records_after = LedgerPart(runtime.db).records_after
    runtime.consumer = ledger.consume
    runtime.every(5, gauges.measure)
    runtime.every(5, gauges.recount)


_LATEST_TIMES = [sa.select(transfers.c.at).order_by(transfers.c.position.desc()).limit(1)]
SERVICE = Service(
    "wallet",
    Path(__file__).with_name("migrations"),
    start,
    sign_of_use="transfers",
    latest_times=_LATEST_TIMES,
)
