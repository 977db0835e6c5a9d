import asyncio
import gc
import weakref

from tapete_runtime.clock import now_ms
from tapete_runtime.events.alarm import Alarm


async def is_waiting(alarm):
    waiting = asyncio.create_task(alarm.wait())
    for _ in range(5):
        await asyncio.sleep(0)
    return waiting.cancel()


async def test_it_goes_off_once_for_a_ring_once_for_its_earliest_time_and_for_its_poll(server_clock):
    server_clock.stop()
    poll_s = 3600
    alarm = Alarm(poll_s=lambda: poll_s)
    alarm.set(now_ms() + 60_000)
    alarm.set(now_ms() + 600_000)
    alarm.ring()
    assert [await is_waiting(alarm) for _ in range(2)] == [False, True]
    server_clock.advance(60)
    assert [await is_waiting(alarm) for _ in range(2)] == [False, True]
    poll_s = 0
    assert not await is_waiting(alarm)


async def test_a_wait_leaves_no_cycle_for_the_collector():
    gc.disable()
    try:
        (alarm := Alarm()).ring()
        await alarm.wait()
        left = weakref.ref(alarm)
        del alarm
        assert left() is None
    finally:
        gc.enable()
