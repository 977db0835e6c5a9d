import asyncio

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
