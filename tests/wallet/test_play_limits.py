"""A player's own limits, where they are kept and checked. Ana and Ben begin with 10,000 coins."""

import asyncio

import pytest

from tapete.v1 import play_limits_pb2 as pb
from tapete.v1 import wallet_pb2
from tapete.v1.events_pb2 import END_KIND_VOIDED
from tapete_runtime.auth.tokens import Role
from tapete_wallet import stored_limits
from tapete_wallet.play_limits import DAY_MS, NO_LIMIT, DailyLimit
from tapete_wallet.service import SERVICE
from tests.money import cashed_out, ended, refusal, replica_of, serving

STAKE, LOSS = pb.DAILY_LIMIT_KIND_STAKE, pb.DAILY_LIMIT_KIND_LOSS
MINUTE, HOUR = 60_000, 3_600_000
on_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)


async def change(money, player, **change):
    request = wallet_pb2.ChangePlayLimitsRequest(player_id=player, **change)
    return (await money.call(money.wallet.ChangePlayLimits, request, Role.SERVICE)).limits


def limit(money, player, kind, coins):
    return change(money, player, daily_limit=pb.SetDailyLimitRequest(kind=kind, coins=coins))


def exclude(money, player, until):
    return change(money, player, exclusion=pb.ExcludeSelfRequest(until_ms=until))


async def used(money, player):
    request = wallet_pb2.ReadPlayLimitsRequest(player_id=player)
    limits = (await money.call(money.wallet.ReadPlayLimits, request, Role.SERVICE)).limits
    return limits.stake.used, limits.loss.used


async def come_back(money, player, *earlier):
    request = wallet_pb2.OpenAccountRequest(player_id=player, earlier_player_ids=earlier)
    await money.call(money.wallet.OpenAccount, request, Role.SERVICE)


async def play(money, match):
    await money.hold_for(match)
    await money.tell_wallet(match)


async def test_a_days_play_counts_the_same_whether_the_limit_came_before_it_or_after(
    money, clock, monkeypatch
):
    monkeypatch.setattr(stored_limits, "_PAGE", 3)
    await money.open("cai", "dan")
    for kind in (STAKE, LOSS):
        await limit(money, "ana", kind, 5000)
    for who, other in (("ana", "cai"), ("ben", "dan")):
        await play(money, ended(f"{who}-old", {who: 0, other: 200}))
    clock.now += 25 * HOUR
    for who, other in (("ana", "cai"), ("ben", "dan")):
        await play(money, ended(f"{who}-lost", {who: 0, other: 200}))
        await play(money, ended(f"{who}-won", {who: 200, other: 0}))
        await play(money, ended(f"{who}-void", {who: 100, other: 100}, kind=END_KIND_VOIDED))
        passed_on = ended(
            f"{who}-forfeit", {who: 0, other: 0}, rake=170, opened_ms=clock.now, ended_ms=clock.now
        )
        passed_on.seats[0].forfeit = 30
        await play(money, passed_on)
        await money.hold((f"chips-{who}", who, 100), (f"{who}-cancelled", who, 900), (f"{who}-open", who, 7))
        await money.tell_wallet(cashed_out("chips", who, 60))
        await money.release(f"{who}-cancelled")
    for kind in (STAKE, LOSS):
        await limit(money, "ben", kind, 5000)

    # Staked: the loss, the win, the forfeit's match, the buy-in, the open stake. Lost: 100, 0, 70, 40 and 7.
    assert await used(money, "ana") == await used(money, "ben") == (407, 217)
    await money.release("ana-open", "ben-open")
    assert await used(money, "ana") == await used(money, "ben") == (400, 210)


@on_sqlite
async def test_midnight_gives_nothing_back_and_coins_at_stake_count_as_lost(money, clock):
    await limit(money, "ana", STAKE, 250)
    await limit(money, "ben", LOSS, 250)
    await play(money, ended("t", {"ana": 200, "ben": 0}))
    clock.now += 20 * MINUTE
    assert await money.hold(("a1", "ana", 151), ("b1", "ben", 151)) == ["STAKE_LIMIT", "LOSS_LIMIT"]
    assert await money.hold(("a2", "ana", 150), ("b2", "ben", 150), ("b3", "ben", 1)) == [
        "",
        "",
        "LOSS_LIMIT",
    ]
    assert await money.hold(("a2", "ana", 150)) == [""]  # a repeat is not a second stake

    clock.now += DAY_MS - 20 * MINUTE
    assert await used(money, "ana") == (250, 0)
    clock.now += HOUR
    assert [await used(money, each) for each in ("ana", "ben")] == [(0, 0), (0, 150)]
    assert await money.hold(("a1", "ana", 151), ("a3", "ana", 250)) == ["STAKE_LIMIT", ""]


@on_sqlite
async def test_tightening_holds_at_once_and_loosening_after_a_day(money, clock):
    await limit(money, "ana", STAKE, 100)
    due = clock.now + DAY_MS
    waiting = pb.DailyLimit(coins=100, left=100, changes_ms=due, next_coins=500)
    assert (await limit(money, "ana", STAKE, 500)).stake == waiting
    clock.now = due - 1
    assert (await limit(money, "ana", STAKE, 500)).stake == waiting
    assert await money.hold(("early", "ana", 101)) == ["STAKE_LIMIT"]
    clock.now = due
    assert (await limit(money, "ana", STAKE, 500)).stake == pb.DailyLimit(coins=500, left=500)

    await limit(money, "ana", STAKE, 501)
    clock.now += 23 * HOUR  # waiting for a small rise earns no large one
    removed = await limit(money, "ana", STAKE, None)
    assert removed.stake == pb.DailyLimit(coins=500, left=500, changes_ms=clock.now + DAY_MS)
    assert (await limit(money, "ana", STAKE, 0)).stake == pb.DailyLimit(coins=0)
    clock.now += 2 * DAY_MS
    assert await money.hold(("none", "ana", 1)) == ["STAKE_LIMIT"]
    await limit(money, "ana", STAKE, None)
    clock.now += DAY_MS
    assert await money.hold(("all", "ana", 10_000)) == [""]


@on_sqlite
async def test_an_exclusion_only_grows_and_stops_stakes_and_the_daily_grant(money, clock):
    until = clock.now + 7 * DAY_MS
    await exclude(money, "ana", until - HOUR)
    await exclude(money, "ana", until)
    assert (await exclude(money, "ana", clock.now + 1)).excluded_until_ms == until
    for bad, field in [
        (exclude(money, "ana", until // 1000), "until_ms"),
        (exclude(money, "ana", clock.now + 6 * 365 * DAY_MS), "until_ms"),
        (limit(money, "ana", STAKE, -1), "coins"),
        (limit(money, "ana", 0, 5), "kind"),
    ]:
        assert (await refusal(bad)).metadata["field"] == field
    clock.now = until - 1
    claim = money.call(money.wallet.ClaimDailyGrant, wallet_pb2.ClaimDailyGrantRequest(), Role.PLAYER, "ana")
    assert (await refusal(claim)).reason == "SELF_EXCLUDED"
    assert await money.hold(("a", "ana", 1), ("b", "ben", 1)) == ["SELF_EXCLUDED", ""]
    clock.now = until
    assert await money.hold(("c", "ana", 1)) == [""]


async def test_all_who_have_had_a_credential_share_limits_and_totals(money):
    await money.open("cai")
    await play(money, ended("t", {"ana": 0, "ben": 200}))
    await come_back(money, "ana2", "ana")
    await come_back(money, "ana3", "ana")  # by her other credential
    await limit(money, "ana2", STAKE, 400)
    await limit(money, "cai", STAKE, 900)
    await limit(money, "cai", LOSS, 300)
    await money.hold(("c", "cai", 50))
    await come_back(money, "cai2", "cai")
    for _ in range(2):
        await come_back(money, "cai2", "ana2")  # a link
    assert [await used(money, each) for each in ("ana3", "cai", "cai2")] == [(150, 150)] * 3

    await money.adjust("k", "ana3", 1000)
    asked = [("x", "ana3", 251), ("y", "ana3", 151), ("z", "ana3", 150), ("w", "cai", 1)]
    assert await money.hold(*asked) == ["STAKE_LIMIT", "LOSS_LIMIT", "", "LOSS_LIMIT"]


def test_two_limits_that_become_one_are_never_looser_than_either():
    one = DailyLimit(coins=100, next_coins=NO_LIMIT, changes_at=5)
    one.absorb(DailyLimit(coins=200, next_coins=300, changes_at=9))
    assert (one.coins, one.next_coins, one.changes_at) == (100, 300, 9)
    one.absorb(DailyLimit(coins=50, next_coins=50))
    assert (one.coins, one.next_coins, one.changes_at) == (50, 50, 0)


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
async def test_stakes_at_once_on_two_replicas_stay_within_the_limit(money, settings):
    async with serving(replica_of(settings), SERVICE) as other:
        await limit(other, "ana", STAKE, 350)
        answers = await asyncio.gather(
            *((money, other)[n % 2].hold((f"h{n}", "ana", 100)) for n in range(10))
        )
    assert sorted(answers) == [[""]] * 3 + [["STAKE_LIMIT"]] * 7
