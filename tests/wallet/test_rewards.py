"""Rewards of 50, up to 120 a day, and top-ups to 1,000 from under 100, every four hours."""

import pytest

from tapete.v1 import events_pb2 as events
from tapete.v1 import wallet_pb2 as pb
from tapete_log.rulings import DAY_MS
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.settings import Settings
from tests.money import refusal
from tests.wallet.test_play_limits import HOUR, MINUTE, exclude, on_sqlite
from tests.wallet.test_tournaments import entered, opened, record

GIVEN = {"reward": 50, "rewards_per_day": 120, "top_up": 1000}


@pytest.fixture
def settings(store, request):
    return Settings(**store, money=getattr(request, "param", GIVEN))


def against_a_bot(table, clock, player="ana", *, own=None, other=None, **terms):
    """Unless `own` or `other` change a seat, the player has won."""
    terms = {"game": "brisca", "kind": events.END_KIND_FINISHED, "ended_ms": clock.now} | terms
    seats = [{"player_id": player, "winner": True} | (own or {}), other or {"bot": True}]
    return events.MatchEnded(table_id=table, seats=seats, **terms)


async def coins(money, player="ana"):
    return (await money.balance(player))[0]


def grants(money, player="ana"):
    return money.call(money.wallet.GetGrants, pb.GetGrantsRequest(), Role.PLAYER, player)


def top_up(money, player="ana"):
    return money.call(money.wallet.ClaimTopUp, pb.ClaimTopUpRequest(), Role.PLAYER, player)


def come_back(money, player, earlier):
    request = pb.OpenAccountRequest(player_id=player, earlier_player_ids=[earlier])
    return money.call(money.wallet.OpenAccount, request, Role.SERVICE)


async def test_each_win_is_rewarded_once_up_to_the_days_cap(money, clock):
    first = against_a_bot("t1", clock)
    await money.tell_wallet(first, first)
    await money.tell_wallet(first)
    assert (await coins(money), (await grants(money)).rewards_left) == (10_050, 70)
    await money.tell_wallet(*(against_a_bot(table, clock) for table in ("t2", "t3", "t4")))
    assert (await coins(money), (await grants(money)).rewards_left) == (10_120, 0)

    clock.now += 10 * MINUTE
    assert (await grants(money)).rewards_left == 120
    await money.tell_wallet(first, against_a_bot("t5", clock))
    paid = [each for each in (await money.ledger()).of("transfer") if each["kind"] == "reward"]
    assert [(each["key"], each["postings"]) for each in paid] == [
        (f"reward:{table}", {"player:ana": due, "house": -due})
        for table, due in (("t1", 50), ("t2", 50), ("t3", 20), ("t5", 50))
    ]


@on_sqlite
async def test_only_the_one_person_at_a_public_pot_game_who_stays_and_wins_is_rewarded(money, clock):
    unrewarded = [
        {"private": True},
        {"game": "blackjack"},
        {"game": "memory"},
        {"game": "unheard-of"},
        {"kind": events.END_KIND_VOIDED},
        {"ended_ms": 1},
        {"own": {"winner": False}},
        {"own": {"left": True}},
        {"own": {"away": True}},
        {"own": {"player_id": "nobody"}},
        {"other": {"player_id": "ben"}},
        {"other": {"bot": True, "winner": True}},
    ]
    await money.tell_wallet(*(against_a_bot(f"t{n}", clock, **how) for n, how in enumerate(unrewarded)))
    assert await coins(money) == 10_000
    await money.tell_wallet(against_a_bot("won", clock))
    assert await coins(money) == 10_050


@on_sqlite
async def test_the_barred_and_the_self_excluded_are_given_nothing(money, clock):
    bars = pb.SetBarsRequest(bars=[pb.Bar(player_id="ana", barred=True, version=1)])
    await money.call(money.wallet.SetBars, bars, Role.SERVICE)
    await exclude(money, "ben", clock.now + HOUR)
    for player, reason in (("ana", "PLAYER_BARRED"), ("ben", "SELF_EXCLUDED")):
        await money.adjust(player, player, -10_000)
        await money.tell_wallet(against_a_bot(player, clock, player))
        assert ((await refusal(top_up(money, player))).reason, await coins(money, player)) == (reason, 0)
    clock.now += HOUR
    assert (await top_up(money, "ben")).granted == 1000


async def test_a_top_up_counts_held_and_entered_coins_and_then_waits(money, clock):
    await money.adjust("broke", "ana", -9900)
    await money.hold(("stake", "ana", 30), ("entry", "ana", 40))
    await record(money, 1, opened(entry=40), entered("ana", "entry"))
    refused = await refusal(top_up(money))
    assert (refused.reason, refused.metadata) == ("NOT_BROKE", {"coins": "100", "below": "100"})

    await money.adjust("less", "ana", -1)
    due = clock.now + 4 * HOUR
    assert await top_up(money) == pb.ClaimTopUpResponse(
        granted=901, balance=pb.Balance(available=930, held=30, entered=40), next_ms=due
    )
    await money.adjust("again", "ana", -930)
    clock.now = due - 1
    assert ((await top_up(money)).granted, (await grants(money)).top_up_ms) == (0, due)
    clock.now = due
    assert ((await grants(money)).top_up_ms, (await top_up(money)).granted) == (0, 930)
    assert (await refusal(top_up(money, "nobody"))).reason == "UNKNOWN_PLAYER"


async def test_deleting_an_account_renews_neither(money, clock):
    await money.tell_wallet(against_a_bot("t1", clock), against_a_bot("t2", clock))
    await money.adjust("broke", "ana", -10_100)
    await top_up(money)
    await money.call(money.wallet.ClaimDailyGrant, pb.ClaimDailyGrantRequest(), Role.PLAYER, "ana")
    for _ in range(2):
        await come_back(money, "anew", "ana")

    assert await grants(money, "anew") == pb.GetGrantsResponse(
        daily_grant=500,
        daily_grant_ms=(clock.now // DAY_MS + 1) * DAY_MS,
        top_up=1000,
        broke_below=100,
        top_up_ms=clock.now + 4 * HOUR,
        reward=50,
        rewards_left=20,
    )
    await money.tell_wallet(against_a_bot("t3", clock, "anew"))
    assert ((await top_up(money, "anew")).granted, await coins(money, "anew")) == (0, 20)


@on_sqlite
@pytest.mark.parametrize("settings", [{}], indirect=True)
async def test_by_default_there_is_neither(money, clock):
    await money.adjust("broke", "ana", -10_000)
    await money.tell_wallet(against_a_bot("t", clock))
    assert ((await refusal(top_up(money))).reason, await coins(money)) == ("NO_TOP_UP", 0)
    assert await grants(money) == pb.GetGrantsResponse(daily_grant=500)
