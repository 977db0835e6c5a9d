import asyncio
import uuid
from contextlib import suppress

import uvloop

from tapete.v1.events_pb2 import Delivery, DeliveryReceipt
from tapete_runtime.events.nats_bus import NatsBus
from testkit.harness import eventually
from testkit.servers import Nats


def test_it_stops_cleanly_with_a_message_still_waiting_for_a_server_that_has_gone():
    async def stop_in_an_outage(nats):
        bus = NatsBus(nats.url, "tapete")
        bus.attach("wallet", None, None, None)
        running = asyncio.create_task(bus.run())
        await eventually(lambda: bus.is_up)
        nats.stop()
        await eventually(lambda: not bus.is_up)
        sending = asyncio.create_task(bus.send(Delivery(consumer="wallet")))
        await asyncio.sleep(0.05)
        running.cancel()  # before the client has tried a new socket
        await asyncio.wait([running], timeout=10)
        assert running.cancelled(), running
        sending.cancel()
        await asyncio.gather(sending, return_exceptions=True)

    with Nats() as nats:
        uvloop.run(stop_in_an_outage(nats))


async def test_it_stops_even_if_a_consumer_swallows_the_cancellation(server_urls):
    consuming = asyncio.Event()

    async def swallow(delivery):
        consuming.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        return DeliveryReceipt(producer="table")

    bus = NatsBus(server_urls[1], f"t{uuid.uuid4().hex}")
    bus.attach("wallet", swallow, None, None)
    running = asyncio.create_task(bus.run())
    await eventually(lambda: bus.is_up)
    await bus.send(Delivery(producer="table", consumer="wallet"))
    await consuming.wait()
    running.cancel()
    await eventually(running.cancelled)
