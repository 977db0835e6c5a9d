"""Wiring the jackpot service."""

from pathlib import Path

import sqlalchemy as sa

from tapete.v1 import jackpot_pb2
from tapete_jackpot.api import JackpotApi
from tapete_jackpot.export import JournalPart, oldest_cause
from tapete_jackpot.jackpots import Jackpots
from tapete_jackpot.metrics import measure
from tapete_jackpot.schema import journal
from tapete_runtime.service import Service, ServiceRuntime


async def start(runtime: ServiceRuntime) -> None:
    async def measure_pools() -> None:
        await measure(runtime.db)

    jackpots = Jackpots(runtime)
    await jackpots.take_settings()
    runtime.upgrade.steps.append(jackpots.finish_upgrade)
    runtime.serve(jackpot_pb2.DESCRIPTOR.services_by_name["JackpotService"], JackpotApi(runtime, jackpots))
    runtime.oldest_cause = oldest_cause
    runtime.records_after = JournalPart(runtime.db).records_after
    runtime.consumer = jackpots.consume
    runtime.every(5, measure_pools)


_LATEST_TIMES = [
    sa.select(journal.c.caused_at).where(journal.c.caused_at > 0).order_by(journal.c.position.desc()).limit(1)
]
SERVICE = Service("jackpot", Path(__file__).with_name("migrations"), start, latest_times=_LATEST_TIMES)
