"""Wiring the wallet."""

from pathlib import Path

import sqlalchemy as sa

from tapete.v1 import wallet_pb2
from tapete_runtime.config.settings import Settings
from tapete_runtime.db.statements import Connection
from tapete_runtime.db.upgrade import is_finished
from tapete_runtime.live_settings import LiveSettings
from tapete_runtime.service import Service, ServiceRuntime
from tapete_wallet.api import WalletApi
from tapete_wallet.export import LedgerPart, oldest_cause
from tapete_wallet.ledger import Ledger
from tapete_wallet.metrics import LedgerGauges
from tapete_wallet.orders.grants import SetTerms
from tapete_wallet.schema import transfers
from tapete_wallet.staff.changes import staff_transfers
from tapete_wallet.staff.day_totals import DayTotals

_GRANTS = (
    "starting_grant",
    "daily_grant",
    "reward",
    "rewards_per_day",
    "top_up",
    "broke_below",
    "top_up_hours",
)
_LIVE_SETTINGS = [f"money.{name}" for name in _GRANTS]
"""Every replica takes them from the ledger's terms, so a change needs no telling."""


async def start(runtime: ServiceRuntime) -> None:
    ledger, gauges = Ledger(runtime.db, runtime.outbox), LedgerGauges(runtime.db)

    live = runtime.live_settings = LiveSettings(runtime.db, runtime.settings, _LIVE_SETTINGS)

    async def set_terms(connection: Connection, settings: Settings, by: str, why: str) -> None:
        await ledger.apply(connection, [SetTerms(settings.money, by, why)])

    async def take_terms(connection: Connection, by: str, why: str) -> None:
        await set_terms(connection, live.applied(await live.changes(connection)), by, why)

    async with runtime.db.write() as connection:
        if await is_finished(connection):
            await take_terms(connection, "settings", "")
    live.with_change = set_terms
    runtime.upgrade.steps.append(take_terms)
    runtime.change_sources.append(staff_transfers)
    runtime.serve(wallet_pb2.DESCRIPTOR.services_by_name["WalletService"], WalletApi(runtime, ledger))
    runtime.oldest_cause = oldest_cause
    runtime.records_after = LedgerPart(runtime.db).records_after
    runtime.consumer = ledger.consume
    runtime.every(5, gauges.measure)
    runtime.every(5, gauges.recount)
    runtime.every(5, DayTotals(runtime.db).add_up_days)


_LATEST_TIMES = [sa.select(transfers.c.at).order_by(transfers.c.position.desc()).limit(1)]
SERVICE = Service(
    "wallet",
    Path(__file__).with_name("migrations"),
    start,
    sign_of_use="transfers",
    latest_times=_LATEST_TIMES,
)
