import gc
import weakref

from tapete_runtime.garbage_collection import collecting_garbage
from testkit.harness import eventually


class Knot:
    def __init__(self):
        self.end = self


async def test_a_young_cycle_goes_soon_and_an_old_one_once_memory_has_grown():
    async with collecting_garbage():
        kept = Knot()
        old, young = weakref.ref(kept), weakref.ref(Knot())
        await eventually(lambda: young() is None)
        del kept
        young = weakref.ref(Knot())
        await eventually(lambda: young() is None)
        assert old() is not None

        ballast = [object() for _ in range(200_000)]
        await eventually(lambda: old() is None)
        del ballast
    assert gc.isenabled()
