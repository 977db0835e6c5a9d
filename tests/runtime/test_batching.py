import asyncio

import pytest

from tapete_rpc.errors import TapeteError
from tapete_runtime.batching import Batcher


def doubling(batches, **options):
    async def run(numbers):
        batches.append(numbers)
        await asyncio.sleep(0.01)
        return [ValueError(number) if number < 0 else 2 * number for number in numbers]

    return Batcher("numbers", run, **options)


async def test_callers_share_a_batch_and_each_gets_its_own_result():
    batches = []
    batcher = doubling(batches, largest=3)
    results = await asyncio.gather(*map(batcher.submit, (1, -2, 3, 4)), return_exceptions=True)
    assert batches == [[1, -2, 3], [4]]
    assert [results[0], *results[2:]] == [2, 6, 8]
    assert isinstance(results[1], ValueError)


async def test_a_caller_who_goes_does_not_stop_the_batch():
    batches = []
    batcher = doubling(batches)
    gone, stays = (asyncio.create_task(batcher.submit(number)) for number in (1, 2))
    await asyncio.sleep(0)
    gone.cancel()
    assert await stays == 4
    assert batches == [[1, 2]]


async def test_a_full_queue_refuses_with_a_time_to_retry():
    batcher = doubling([], most_waiting=2)
    *taken, refused = await asyncio.gather(*map(batcher.submit, (1, 2, 3)), return_exceptions=True)
    assert taken == [2, 4]
    assert isinstance(refused, TapeteError)
    assert (refused.reason, refused.retry_after) == ("OVERLOADED", 1)
    assert await batcher.submit(3) == 6


async def test_a_batch_that_fails_fails_its_callers_and_not_the_next():
    async def run(numbers):
        return [1 / number for number in numbers]

    batcher = Batcher("numbers", run)
    with pytest.raises(ZeroDivisionError):
        await batcher.submit(0)
    assert await batcher.submit(4) == 0.25


async def test_an_interval_holds_batches_back_only_after_a_burst_of_eight():
    batches = []
    batcher = doubling(batches, interval=3600)
    assert [await batcher.submit(number) for number in range(8)] == list(range(0, 16, 2))
    ninth = asyncio.create_task(batcher.submit(8))
    for _ in range(5):
        await asyncio.sleep(0)
    assert len(batches) == 8
    ninth.cancel()
    batcher._worker.cancel()
