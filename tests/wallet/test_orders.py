import asyncio
import random
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa
from grpc import StatusCode

from tapete.v1 import wallet_pb2 as pb
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.economy import Money
from tapete_wallet import api, schema
from tapete_wallet.service import SERVICE
from tests.money import adjustment, ended, refusal, replica_of, serving


async def adjust_many(money, *adjustments):
    answer = await money.call(money.wallet.AdjustMany, pb.AdjustManyRequest(adjustments=adjustments))
    return [(result.reason, result.balance) for result in answer.results]


def claim(money, player):
    return money.call(money.wallet.ClaimDailyGrant, pb.ClaimDailyGrantRequest(), Role.PLAYER, player)


async def test_a_key_always_gets_its_first_answer_even_a_refusal(money):
    assert await money.adjust("k1", "ana", 500) == 10_500
    first = await refusal(money.adjust("k2", "ana", -10_501))
    assert (first.code, first.reason) == (StatusCode.FAILED_PRECONDITION, "INSUFFICIENT_COINS")
    assert first.metadata == {"needed": "10501", "available": "10500"}
    assert (await refusal(money.adjust("k3", "cai", 5))).code == StatusCode.NOT_FOUND
    await money.open("cai")
    assert await money.adjust("k4", "ana", 1) == 10_501

    assert await money.adjust("k1", "ana", 500) == 10_500
    assert vars(await refusal(money.adjust("k2", "ana", -10_501))) == vars(first)
    assert (await refusal(money.adjust("k3", "cai", 5))).reason == "UNKNOWN_PLAYER"
    for other in [
        ("k1", "ben", 500),
        ("k1", "ana", 501),
        ("k1", "ana", 500, "other words"),
        ("k2", "ana", -1),
    ]:
        assert (await refusal(money.adjust(*other))).reason == "KEY_REUSED"
    assert [await money.balance(player) for player in ("ana", "cai")] == [(10_501, 0), (10_000, 0)]


async def test_each_of_many_adjustments_stands_or_falls_alone(money):
    expected = [
        (adjustment("a", "ana", -10_000), "", 0),
        (adjustment("b", "ana", -1), "INSUFFICIENT_COINS", 0),
        (adjustment("c", "ana", 10**12), "", 10**12),
        (adjustment("a", "ana", -10_000), "", 0),
        (adjustment("b", "ana", -1), "INSUFFICIENT_COINS", 0),
        (adjustment("c", "ben", 1), "KEY_REUSED", 0),
        (adjustment("d", "ana", 10**12 + 1), "INVALID_FIELD", 0),
        (adjustment("d", "ana", -(2**63)), "INVALID_FIELD", 0),
        (adjustment("d", "ana", 0), "INVALID_FIELD", 0),
        (adjustment("d", "a\0", 1), "INVALID_FIELD", 0),
        (adjustment("d" * 256, "ana", 1), "INVALID_FIELD", 0),
        (adjustment("d", "ana", 1, why=" "), "INVALID_FIELD", 0),
        (adjustment("d", "ben", -1, why='«año» "\\ 100%'), "", 9999),
    ]
    assert await adjust_many(money, *(each[0] for each in expected)) == [each[1:] for each in expected]
    last = (await money.ledger()).of("transfer")[-1]
    assert (last["position"], last["kind"], last["by"], last["why"]) == (6, "debit", "olga", '«año» "\\ 100%')

    most = [adjustment(f"m{number}", "ben", 1) for number in range(1001)]
    assert "the limit is 1000" in (await refusal(adjust_many(money, *most))).sentence
    assert (await adjust_many(money, *most[:1000]))[-1] == ("", 10_999)


async def test_a_hold_is_placed_once_and_released_once(money):
    stakes = [
        ("h1", "ana", 6000),
        ("h2", "ana", 6000),
        ("h1", "ana", 6000),
        ("h3", "cai", 1),
        ("h4", "ben", 0),
    ]
    assert await money.hold(*stakes) == ["", "INSUFFICIENT_COINS", "", "UNKNOWN_PLAYER", "INVALID_FIELD"]
    assert await money.hold(("h1", "ana", 6000), ("h1", "ana", 1), ("h1", "ben", 6000)) == [
        "",
        *["KEY_REUSED"] * 2,
    ]
    assert await money.balance("ana") == (4000, 6000)
    assert (await refusal(money.adjust("k", "ana", -4001))).reason == "INSUFFICIENT_COINS"

    await money.release("h1", "h1", "late")
    await money.release("h1", "h2", "late")
    again = await money.hold(("h1", "ana", 6000), ("h2", "ana", 6000), ("late", "ana", 5))
    assert again == ["HOLD_RELEASED", "INSUFFICIENT_COINS", "HOLD_RELEASED"]
    assert await money.balance("ana") == (10_000, 0)


async def test_a_grant_is_given_once_though_the_settings_change(settings, monkeypatch):
    midnight = int(datetime(2030, 1, 2, tzinfo=UTC).timestamp() * 1000)
    monkeypatch.setattr(api, "now_ms", lambda: midnight - 1)
    async with serving(settings, SERVICE) as money:
        assert (await refusal(claim(money, "ana"))).reason == "UNKNOWN_PLAYER"
        await money.open("ana", "ana")
        claims = await asyncio.gather(*(claim(money, "ana") for _ in range(5)))
        assert sorted(each.granted for each in claims) == [0, 0, 0, 0, 500]
        assert {(each.balance.available, each.next_ms) for each in claims} == {(10_500, midnight)}
        monkeypatch.setattr(api, "now_ms", lambda: midnight)
        assert (await claim(money, "ana")).granted == 500

    async with serving(
        settings.model_copy(update={"money": Money(starting_grant=0, daily_grant=0)}), SERVICE
    ) as money:
        await money.open("ana", "ben")
        assert (await claim(money, "ana")).granted == 0
        assert (await refusal(claim(money, "ben"))).reason == "NO_DAILY_GRANT"
        assert [await money.balance(player) for player in ("ana", "ben")] == [(11_000, 0), (0, 0)]
        keys = [each["key"] for each in (await money.ledger()).of("transfer")]
        assert keys == ["grant:ana", "daily:ana:2030-01-01", "daily:ana:2030-01-02"]


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
async def test_two_replicas_never_overdraw_or_pay_twice(money, settings):
    match = ended("t", {"ben": 250}, banked=True)
    await money.hold_for(match)
    async with serving(replica_of(settings), SERVICE) as other:
        calls = [each.hold((f"h{number}", "ana", 3000)) for number in range(20) for each in (money, other)]
        answers = await asyncio.gather(*calls, money.tell_wallet(match), other.tell_wallet(match))
        assert answers[0:40:2] == answers[1:40:2]
        assert answers.count([""]) == 2 * 3
        assert [await other.balance(player) for player in ("ana", "ben")] == [(1000, 9000), (10_150, 0)]

        racing = [ended(f"r{number}", {"ben": 0}) for number in range(10)]
        for each in racing:
            await money.hold_for(each)
        calls = [*map(money.tell_wallet, racing), *(other.release(each.seats[0].hold_id) for each in racing)]
        random.Random(1).shuffle(calls)
        refused = [answer for answer in await asyncio.gather(*calls, return_exceptions=True) if answer]
        assert await money.balance("ben") == (10_150 - 100 * (10 - len(refused)), 0)


async def test_what_is_written_cannot_be_changed(money):
    await refusal(money.adjust("k", "ana", -20_000))
    for table in (schema.transfers, schema.lines, schema.refusals):
        column = next(iter(table.primary_key))
        for statement in (table.delete(), table.update().values({column: column})):
            with pytest.raises(sa.exc.DBAPIError, match="append-only"):
                async with money.server.runtimes["wallet"].db.write() as connection:
                    await connection.run(statement)
