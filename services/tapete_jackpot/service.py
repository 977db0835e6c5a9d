"""Wiring the jackpot service."""

from pathlib import Path

from tapete.v1 import jackpot_pb2
from tapete_jackpot.api import JackpotApi
from tapete_jackpot.jackpots import Jackpots
from tapete_jackpot.metrics import measure
from tapete_runtime.node import Node, Service


async def start(node: Node) -> None:
    async def measure_pools() -> None:
        await measure(node.db)

    jackpots = Jackpots(node)
    await jackpots.take_settings()
    node.serve(jackpot_pb2.DESCRIPTOR.services_by_name["JackpotService"], JackpotApi(node, jackpots))
    node.consumer = jackpots.consume
    node.every(5, measure_pools)


SERVICE = Service("jackpot", Path(__file__).with_name("migrations"), start)
