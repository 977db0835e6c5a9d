"""How `make test` shares the tests among its workers.

A worker takes a whole file, so that the file's fixtures are made once. Long work starts first, and quick files
fill the gaps at the end.
"""

from xdist.scheduler import LoadFileScheduling

LANES = (
    ("tests/chaos/",),
    ("tests/benchmarks/", "tests/compatibility/", "tests/deploy/", "tests/end_to_end/", "tests/fuzz/"),
)
"""Each is one worker's, because these tests start many processes, and too many at once would starve each other."""
QUICK = tuple(
    f"tests/{name}/" for name in ("audit", "bots", "jackpot", "lobby", "log", "rules", "table", "wallet")
)
"""Folders whose files each take seconds, except for `LONG`."""
LONG = ("tests/rules/test_every_game.py",)


def turn_of(nodeid):
    """Tests with lower numbers start first."""
    if _lane_of(nodeid):
        return 0
    return 2 if nodeid.startswith(QUICK) and not nodeid.startswith(LONG) else 1


def _lane_of(nodeid):
    return next((lane[0] for lane in LANES if nodeid.startswith(lane)), None)


class LaneScheduling(LoadFileScheduling):
    def _split_scope(self, nodeid):
        return _lane_of(nodeid) or super()._split_scope(nodeid)
