"""What a caller can make the table service do with a long log. Work is counted, never timed."""

import asyncio
from collections import Counter
from contextlib import aclosing

import pytest

from tapete.v1 import table_pb2 as pb
from tapete_log.table_log import TableLog
from tapete_runtime.auth.tokens import Role
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.feeds import each_response
from tapete_runtime.rpc.open_streams import Stream
from tapete_runtime.rpc.requests import Requests
from tapete_table.match.house import Act
from tapete_table.storage import log_store
from tapete_table.streams import updates
from tapete_table.streams.subscriber import Subscriber
from tapete_table.transparency.sequencer import Sequencer
from testkit.harness import eventually, refusal
from tests.table.opened_tables import (
    act,
    log_of,
    open_table,
    plan,
    players_of,
    registry_of,
    table_service,
    void,
)

TOGGLES = 1500
STARTED = 4
"""The opening, two seats' `ready`, and the start."""


class Work:
    """Counts the calls of some functions, by the turn of the event loop in which each came."""

    def __init__(self, monkeypatch):
        self.by_turn = {"rows": Counter(), "replayed": Counter(), "missed": Counter()}
        self._turn = 0
        monkeypatch.setattr(
            Sequencer, "_log_some_matches", lambda _: asyncio.sleep(0, 0)
        )  # it reads rows too
        self._count(monkeypatch, log_store, "_entry", "rows")
        self._count(monkeypatch, TableLog, "append", "replayed")
        self._count(monkeypatch, updates, "missed", "missed")

    def total(self, name):
        return self.by_turn[name].total()

    def most_in_a_turn(self, name):
        return max(self.by_turn[name].values())

    def _count(self, monkeypatch, owner, function, name):
        real, counts = getattr(owner, function), self.by_turn[name]

        def counted(*args):
            if self._turn not in counts:
                asyncio.get_running_loop().call_soon(self._next_turn)
            counts[self._turn] += 1
            return real(*args)

        monkeypatch.setattr(owner, function, counted)

    def _next_turn(self):
        self._turn += 1


class Debt:
    """A budget that lets its caller go on so many times, and then holds it until it is paid."""

    def __init__(self, free):
        self.free, self.charged = free, 0
        self.is_held, self.paid = asyncio.Event(), asyncio.Event()

    def charge(self, seconds):
        self.charged += 1

    async def pace(self, overdraft=0):
        self.free -= 1
        if self.free < 0:
            self.is_held.set()
            await self.paid.wait()


@pytest.fixture
async def system(sqlite_store):
    async with table_service(sqlite_store) as system:
        yield system


async def long_room(system, toggles=TOGGLES, **terms):
    """A bingo room in which seat 0 has switched its marking on and off, before the first ball."""
    planned = plan("bingo90", 2, clock_percent=10_000, **terms)
    await open_table(system, planned)
    runner = registry_of(system).runners[planned.table_id]
    for seat in range(2):
        runner.append(Act("ready", seat))
    for number in range(toggles):
        runner.append(Act("move", 0, ("auto on", "auto off")[number % 2]))
    await runner.committed()
    return planned


async def finished_room(system, **terms):
    planned = await long_room(system, **terms)
    await void(system, planned)
    return planned


def api_of(system):
    return system.server.runtimes["table"].apis[0][1]


def caller(planned, budget=None, seat=0):
    return Caller(Role.PLAYER, planned.seats[seat].player_id, {}, str, budget)


def watching(planned, **attach):
    return pb.WatchRequest(attach=pb.Attach(table_id=planned.table_id, **attach))


async def seqs_until_current(stream):
    seqs = []
    async for message in stream:
        if (response := pb.PlayResponse.FromString(message)).HasField("update"):
            seqs.append(response.update.seq)
            if not response.update.missed:
                break
    return seqs


async def test_catching_up_is_made_in_slices_as_it_is_read_and_keeps_its_order(system, monkeypatch):
    planned, last = await long_room(system), STARTED + TOGGLES
    work = Work(monkeypatch)
    async with aclosing(
        each_response(api_of(system).watch(watching(planned, after_seq=STARTED), caller(planned)))
    ) as stream:
        assert pb.PlayResponse.FromString(await anext(stream)).update.seq == STARTED + 1
        await void(system, planned)
        assert work.total("missed") <= 100
        assert await seqs_until_current(stream) == [*range(STARTED + 2, last + 1), last]
        assert await seqs_until_current(stream) == [last + 1]
    assert work.most_in_a_turn("missed") <= 100


async def test_catching_up_waits_for_a_debt_even_over_entries_that_show_nothing(system, monkeypatch):
    planned, debt = await long_room(system), Debt(free=0)
    work = Work(monkeypatch)
    async with aclosing(
        api_of(system).watch(watching(planned, after_seq=STARTED), caller(planned, debt, 1))
    ) as stream:
        reading = asyncio.create_task(seqs_until_current(stream))
        await debt.is_held.wait()
        assert work.total("missed") <= 100
        debt.paid.set()
        assert await reading == [STARTED + TOGGLES]


async def test_nothing_is_caught_up_on_before_its_commit(system):
    planned = await long_room(system, toggles=0)
    runner = registry_of(system).runners[planned.table_id]
    async with aclosing(
        api_of(system).watch(watching(planned, after_seq=STARTED), caller(planned))
    ) as stream:
        async with system.server.runtimes["table"].db.write():
            runner.append(Act("move", 0, "auto on"))
            first = asyncio.ensure_future(anext(stream))
            await eventually(lambda: runner.broadcaster.seats)
            for _ in range(2):
                runner.broadcaster.send_heartbeats()
            assert await first == b""
            reading = asyncio.create_task(seqs_until_current(stream))
            for _ in range(20):
                await asyncio.sleep(0)
            assert not reading.done()
        assert await reading == [STARTED + 1] * 2


async def test_a_stranger_is_refused_from_the_opening_alone(system, monkeypatch):
    planned = await finished_room(system, private=True)
    stranger, work = system.client(Role.PLAYER, "stranger"), Work(monkeypatch)

    async def get_log():
        return [
            each
            async for each in stranger.once(
                stranger.table.GetLog, pb.GetLogRequest(table_id=planned.table_id)
            )
        ]

    for call in (act(stranger, planned, move="auto on"), stranger.resume(planned.table_id), get_log()):
        assert await refusal(call) == ("PERMISSION_DENIED", "NOT_SEATED")
    assert await refusal(stranger.watch(planned.table_id)) == ("PERMISSION_DENIED", "PRIVATE_TABLE")
    assert (work.total("rows"), work.total("replayed")) == (4, 0)


async def test_many_callers_share_one_replay_that_goes_in_slices(system, monkeypatch):
    planned = await finished_room(system)
    fans = [system.client(Role.PLAYER, f"fan{number}") for number in range(3)]
    work = Work(monkeypatch)
    moves = [
        act(player, planned, move="auto on") for player in players_of(system, planned) for _ in range(10)
    ]
    answers, tables = await asyncio.gather(
        asyncio.gather(*moves), asyncio.gather(*(fan.watch(planned.table_id) for fan in fans))
    )
    assert {answer.refusal.code for answer in answers} == {"match_over"}
    assert {table.ending.void_reason for table in tables} == {"a test"}
    assert (
        work.total("replayed") == STARTED + TOGGLES + 20
    )  # every entry but the opening, and each refused move
    assert work.total("rows") <= STARTED + TOGGLES + 5  # and the opening once for each caller
    assert work.most_in_a_turn("replayed") <= 5 * 100  # a slice for each caller


async def test_a_caller_in_debt_replays_no_further_and_holds_up_nobody(system, monkeypatch):
    rooms, debt = [await finished_room(system) for _ in range(2)], Debt(free=1)
    work, debtor = Work(monkeypatch), Caller(Role.PLAYER, "fan", {}, str, debt)
    finding = asyncio.gather(
        *(registry_of(system).find(room.table_id, debtor, spectate=True) for room in rooms)
    )
    await debt.is_held.wait()
    assert (work.total("rows"), work.total("replayed")) == (1 + 200, 0)
    assert (await players_of(system, rooms[0])[0].resume(rooms[0].table_id)).ending
    debt.paid.set()
    await finding
    assert work.total("replayed") == 2 * (STARTED + TOGGLES)


@pytest.mark.parametrize("length", [200, 201, 202, 1001])
async def test_a_log_is_given_whole_wherever_its_pages_end(store, length):
    async with table_service(store) as system:
        planned = await finished_room(system, toggles=length - STARTED - 1)
        assert [entry["seq"] for entry in await log_of(system, planned)] == list(range(1, length + 1))
        assert (await players_of(system, planned)[0].resume(planned.table_id)).latest.seq == length


async def test_get_log_reads_a_page_at_a_time_and_waits_for_a_debt(system, monkeypatch):
    planned, debt = await finished_room(system), Debt(free=0)
    work = Work(monkeypatch)
    async with aclosing(
        api_of(system).get_log(pb.GetLogRequest(table_id=planned.table_id), caller(planned, debt))
    ) as pages:
        await anext(pages)
        second = asyncio.ensure_future(anext(pages))
        await debt.is_held.wait()
        assert work.total("rows") == 1 + 200
        debt.paid.set()
        await second


async def test_a_replay_goes_in_slices_waits_for_a_debt_and_is_one_of_two_at_most(system, monkeypatch):
    planned, debt = await finished_room(system), Debt(free=7 + 2)  # seven full pages are read
    work, request = Work(monkeypatch), pb.ReplayRequest(table_id=planned.table_id)

    async def seqs():
        stream = api_of(system).replay(request, caller(planned, debt, seat=1))
        return [pb.ReplayResponse.FromString(message).update.seq async for message in stream]

    first = asyncio.create_task(seqs())
    await debt.is_held.wait()
    assert 0 < work.total("replayed") <= 3 * 100
    rows, others = work.total("rows"), asyncio.gather(seqs(), seqs())
    await eventually(lambda: debt.free < -1)
    await log_of(system, await finished_room(system, toggles=0))  # time enough for the third to have begun
    assert work.total("rows") - rows == 1 + 200 + STARTED + 1
    debt.paid.set()
    assert [await first, *await others] == [[1, 3, STARTED, STARTED + TOGGLES + 1]] * 3
    assert work.most_in_a_turn("replayed") <= 2 * 100


async def test_a_takeover_reads_and_replays_in_slices(store, monkeypatch):
    lengths = (3, TOGGLES, 700, 700)
    async with table_service(store) as system:
        rooms = [await long_room(system, toggles) for toggles in lengths]
    work = Work(monkeypatch)
    async with table_service(store) as system:
        runners = registry_of(system).runners
        await eventually(lambda: len(runners) == len(rooms))
        assert [runners[room.table_id].log.last.seq for room in rooms] == [STARTED + each for each in lengths]
        assert (
            await act(players_of(system, rooms[1])[0], rooms[1], move="auto on")
        ).refusal.code == "too_many_moves"
    assert (work.most_in_a_turn("rows"), work.total("rows")) == (1000, sum(lengths) + 4 * STARTED)
    assert work.most_in_a_turn("replayed") <= 100


async def test_a_seat_has_1000_moves_out_of_turn_and_can_then_still_mark(system):
    planned = await long_room(system, toggles=998)
    player, neighbour = players_of(system, planned)
    codes = [
        (await act(player, planned, move=move)).refusal.code for move in ("auto on", "auto off", "auto on")
    ]
    assert codes == ["", "", "too_many_moves"]
    assert not (await act(neighbour, planned, move="auto on")).refusal.code
    runner = registry_of(system).runners[planned.table_id]
    while not (mark := runner.log.match.default_move(0)):
        runner._lead += 3_600_000
        runner.append(Act("house"))
    assert not (await act(player, planned, move=mark)).refusal.code


async def test_each_action_on_a_stream_is_charged(system):
    """The runtime stops reading the stream of a player in debt: see tests/limits/test_budgets.py."""
    planned, debt = await long_room(system, toggles=0), Debt(free=0)
    unpaced = Stream(caller(planned), is_own_match=True)
    requests = Requests(
        pb.PlayRequest(attach={"table_id": planned.table_id}), pb.PlayRequest.FromString, unpaced
    )
    for _ in range(10):
        requests.put(pb.PlayRequest(action={"move": "dance"}).SerializeToString())

    async with aclosing(api_of(system).play(requests, caller(planned, debt))) as stream:
        await anext(stream)
        assert debt.charged == 10
        assert not debt.is_held.is_set()


async def test_a_spectator_who_was_cut_off_and_never_reads_gives_up_their_place(system):
    planned = await long_room(system, toggles=0)
    broadcaster, stalled = registry_of(system).runners[planned.table_id].broadcaster, Subscriber(None)
    broadcaster.add(stalled)
    for _ in range(513):
        stalled.push(b"news")
    broadcaster.send_heartbeats()
    assert not broadcaster.spectators
