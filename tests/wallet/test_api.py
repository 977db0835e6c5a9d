import grpc
import pytest

from tapete.v1 import wallet_pb2 as pb
from tapete_rpc.channels import open_channel
from tapete_runtime import value_streams
from tapete_runtime.auth.tokens import Role
from tapete_runtime.serving import running
from tapete_wallet.service import SERVICE
from tests.money import Money, ended, refusal


async def test_a_statement_pages_newest_first_and_is_private(money):
    match = ended("t", {"ana": 190, "ben": 0}, rake=10)
    await money.hold_for(match)
    await money.tell_wallet(match)
    await money.adjust("k", "ana", -90, why="a chargeback")

    def statement(role=Role.PLAYER, name="ana", **fields):
        return money.call(money.wallet.ListStatement, pb.ListStatementRequest(**fields), role, name)

    first = await statement(page_size=2)
    await money.adjust("later", "ana", 1)
    second = await statement(page_size=2, page_token=first.next_page_token)
    assert [
        (each.kind, each.amount, each.balance, each.table_id, each.why)
        for each in [*first.lines, *second.lines]
    ] == [
        ("debit", -90, 10_000, "", ""),
        ("settlement", 190, 10_090, "t", ""),
        ("hold", -100, 9900, "t", ""),
        ("grant", 10_000, 10_000, "", ""),
    ]
    assert second.next_page_token == ""
    debit = (await statement(Role.OPERATOR, player_id="ana")).lines[1]
    assert (debit.who, debit.why) == ("olga", "a chargeback")

    assert list((await statement(name="newcomer")).lines) == []
    for call, reason in [
        (statement(player_id="ben"), "NOT_YOURS"),
        (statement(page_token="nonsense"), "BAD_PAGE_TOKEN"),
        (statement(Role.OPERATOR, player_id="nobody"), "UNKNOWN_PLAYER"),
        (money.balance("nobody"), "UNKNOWN_PLAYER"),
        (
            money.call(money.wallet.GetBalance, pb.GetBalanceRequest(player_id="ben"), Role.PLAYER, "ana"),
            "NOT_YOURS",
        ),
        (money.call(money.wallet.Adjust, pb.AdjustRequest(), Role.PLAYER, "ana"), "WRONG_ROLE"),
        (money.call(money.wallet.Release, pb.ReleaseRequest(), Role.PLAYER, "ana"), "WRONG_ROLE"),
    ]:
        assert (await refusal(call)).reason == reason


async def test_a_balance_is_streamed_as_it_changes_until_the_server_stops(settings, monkeypatch):
    async def shown():
        balance = (await stream.read()).balance
        return balance.available, balance.held

    async with running(settings, [SERVICE], embedded=True) as server:
        channel = open_channel(server.address)
        money = Money(server, channel)
        stream = money.wallet.WatchBalance(pb.WatchBalanceRequest(), metadata=money.token(Role.PLAYER, "ana"))
        assert await shown() == (0, 0)
        await money.open("ana", "ben")
        assert await shown() == (10_000, 0)
        lost = ended("t", {"ana": 0, "ben": 200})
        await money.hold_for(lost)
        assert await shown() == (9900, 100)
        await money.tell_wallet(lost)
        assert await shown() == (9900, 0)
        monkeypatch.setattr(value_streams, "HEARTBEAT_S", 0.05)
        await money.adjust("k", "ana", 1)
        while await shown() != (9901, 0):
            pass
        assert await shown() == (9901, 0)

    with pytest.raises(grpc.aio.AioRpcError) as end:  # noqa: PT012
        while True:
            await shown()
    assert (end.value.code(), end.value.details()) == (
        grpc.StatusCode.UNAVAILABLE,
        "This server is stopping. Call again.",
    )
    await channel.close()
