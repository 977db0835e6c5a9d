"""The table's limits, each on both sides."""

import grpc
import pytest

from tapete.v1 import table_pb2 as pb
from tapete.v1.table_pb2_grpc import TableServiceStub
from tapete_client import TapeteError
from tapete_log.entries import commitment_to
from tapete_runtime.auth.tokens import Role
from tapete_table.streams.subscriber import Subscriber
from testkit.harness import eventually, refusal
from tests.table.opened_tables import act, on_turn, open_table, plan, players_of, sit_down, table_service
from tests.transports import each_transport


@pytest.fixture
async def system(sqlite_store):
    async with table_service(sqlite_store, limits={"calls_per_second": 1000, "spectators": 2}) as system:
        yield system


async def code_of(player, planned, **action):
    """Empty if the action is accepted."""
    return (await act(player, planned, **action)).refusal.code


@each_transport
async def test_a_move_an_action_id_and_a_seed_have_their_sizes(system):
    planned = plan()
    table = await on_turn(await sit_down(system, planned))
    player, move = players_of(system, planned)[table.seat], table.latest.legal_moves[0]
    assert await code_of(player, planned, move=move.ljust(201)) == "too_long"
    assert await code_of(player, planned, move=move, id="i" * 65) == "bad_action_id"
    assert await code_of(player, planned, move=move.ljust(200), id="i" * 64) == ""

    planned, seeds = plan(), [b"s" * size for size in (15, 16, 64, 65)]
    for seat, seed in zip(planned.seats, seeds, strict=True):
        seat.seed_hash = bytes.fromhex(commitment_to(seed))
    await open_table(system, planned)
    readies = zip(players_of(system, planned), seeds, strict=True)
    codes = [await code_of(player, planned, ready=pb.Ready(seed=seed)) for player, seed in readies]
    assert codes == ["bad_seed", "", "", "bad_seed"]


@each_transport
async def test_200_actions_may_come_at_once_and_then_100_a_second(system, clock):
    planned = plan()
    await open_table(system, planned)
    player, neighbour, *_ = players_of(system, planned)

    async def accepted_of(count):
        attach, back = (
            pb.PlayRequest(attach={"table_id": planned.table_id}),
            pb.PlayRequest(action={"back": {}}),
        )
        call = player.table.Play(metadata=player.metadata)
        for request in (attach, *[back] * count):
            await call.write(request)
        _, *answers = [(await call.read()).answer for _ in range(1 + count)]
        assert answers[-1].refusal.code == "rate_limited"
        assert answers[-1].refusal.params["retry_ms"].number in (10, 11)
        return sum(not answer.HasField("refusal") for answer in answers)

    assert await accepted_of(201) == 200
    assert await code_of(neighbour, planned, back=pb.Back()) == ""
    clock.now += 1
    assert await accepted_of(101) == 100


async def test_ten_emotes_a_minute_and_no_other_action_is_held_up(system, clock):
    planned = plan()
    await open_table(system, planned)
    player = players_of(system, planned)[0]

    async def say(times):
        return [await code_of(player, planned, emote=pb.PHRASE_HELLO) for _ in range(times)]

    assert await say(11) == [""] * 10 + ["rate_limited"]
    assert await code_of(player, planned, ready=pb.Ready()) == ""
    clock.now += 6
    assert await say(2) == ["", "rate_limited"]


@each_transport
async def test_a_full_gallery_turns_away_spectators_until_one_goes_and_never_a_seat(system):
    planned = plan()
    await open_table(system, planned)
    first, second, third = (system.client(Role.PLAYER, f"fan{number}") for number in range(3))
    leaving, _ = await first.watch(planned.table_id), await second.watch(planned.table_id)
    third.patience = 0
    assert await refusal(third.watch(planned.table_id)) == ("RESOURCE_EXHAUSTED", "RATE_LIMITED")
    await sit_down(system, planned)
    leaving.close()

    async def is_let_in():
        try:
            return await third.watch(planned.table_id)
        except TapeteError:
            return False

    await eventually(is_let_in)


async def test_512_messages_wait_for_a_reader_and_one_more_cuts_it_off():
    kept, cut = Subscriber(0), Subscriber(0)
    for watcher, count in ((kept, 512), (cut, 513)):
        for _ in range(count):
            watcher.push(b"news")
        watcher.close()
    assert len([message async for message in kept]) == 512
    assert await refusal(anext(cut)) == ("RESOURCE_EXHAUSTED", "TOO_SLOW")


async def test_a_reader_that_stalls_is_cut_off_and_can_resume(system):
    planned = plan()
    tables = await sit_down(system, planned)
    player = players_of(system, planned)[0]
    small_buffers = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    async with grpc.aio.insecure_channel(system.address, small_buffers) as channel:
        call = TableServiceStub(channel).Play(metadata=player.metadata)
        await call.write(pb.PlayRequest(attach={"table_id": planned.table_id}))
        for _ in range(1500):  # each earns a refusal, which is not read
            await call.write(pb.PlayRequest(action={"id": "i" * 64, "move": "dance"}))
        await tables[1].emote(pb.PHRASE_HELLO)
        with pytest.raises(grpc.aio.AioRpcError) as ended:
            [response async for response in call]
    error = TapeteError.of(ended.value)
    assert (error.reason, error.is_passing) == ("TOO_SLOW", True)
    assert (await player.resume(planned.table_id)).view.hand == tables[0].view.hand
