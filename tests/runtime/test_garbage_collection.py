import gc
import weakref

from tapete_runtime import garbage_collection
from tapete_runtime.garbage_collection import collecting_garbage
from testkit.harness import eventually


class Knot:
    def __init__(self):
        self.end = self


async def a_young_collection():
    young = weakref.ref(Knot())
    await eventually(lambda: young() is None)


async def old_garbage():
    kept = Knot()
    await a_young_collection()
    return weakref.ref(kept)


async def test_a_young_cycle_goes_soon_and_an_old_one_once_memory_has_grown():
    async with collecting_garbage():
        old = await old_garbage()
        await a_young_collection()
        assert old() is not None

        ballast = [object() for _ in range(200_000)]
        await eventually(lambda: old() is None)
        del ballast
    assert gc.isenabled()


async def test_memory_that_new_streams_explain_brings_no_collection_until_they_close(monkeypatch):
    monkeypatch.setattr(garbage_collection, "_ROUNDS_A_WEIGHING", 1)
    async with collecting_garbage() as collector:
        old = await old_garbage()
        collector.streams, ballast = range(1000), [object() for _ in range(200_000)]
        await a_young_collection()
        await a_young_collection()
        assert old() is not None

        collector.streams = ()
        await eventually(lambda: old() is None)
        del ballast
