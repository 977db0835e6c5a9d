"""While the core is short, the guests of one address share a budget, and the light ones lose nothing."""

from types import SimpleNamespace

import pytest

from tapete.v1.lobby_pb2 import SignInGuestRequest
from tapete_runtime.auth.tokens import Identity, Role
from tapete_runtime.config.settings import Limits
from tapete_runtime.limits import sharing
from tapete_runtime.limits.budgets import Budgets
from testkit.harness import tapete


@pytest.fixture
def process(budget_clock, monkeypatch):
    """`second` lets a second pass, in which each player spends what they want, as far as their share allows."""
    used = SimpleNamespace(cpu=0.0, queued=0.0)
    clocks = SimpleNamespace(monotonic=budget_clock.monotonic, process_time=lambda: used.cpu)
    monkeypatch.setattr(sharing, "time", clocks)
    monkeypatch.setattr(sharing, "_seconds_queued", lambda: used.queued)
    budgets = Budgets(Limits())
    shared = sharing.AddressSharing(budgets, 30)

    def second(wants, *, cpu, lag=0, queued=0, actions=0):
        for (name, network), seconds in wants.items():
            budget = budgets.of_player(Identity(Role.PLAYER, name, 0, network=network))
            budget.charge(budget.share if budget.wait() else seconds)
            budget.actions += actions
        budget_clock.now += 1 + lag
        used.cpu += cpu
        used.queued += queued
        shared.look()
        return [budgets.players[name].share for name, _ in wants]

    return SimpleNamespace(second=second, budgets=budgets)


def guests(count, network, seconds, name="g"):
    return {(f"{network}{name}{number}", network): seconds for number in range(count)}


def test_nothing_is_shared_while_the_core_has_room(process):
    assert process.second(guests(6, "a", 0.1), cpu=0.6) == [0.1] * 6


@pytest.mark.parametrize("shortage", [{"cpu": 0.9}, {"cpu": 0.3, "lag": 0.2}])
def test_ten_heavy_guests_of_one_address_get_3_percent_each(process, shortage):
    assert process.second(guests(10, "a", 0.1), **shortage) == pytest.approx([0.03] * 10)


def test_other_addresses_accounts_and_tokens_that_name_no_address_are_left_alone(process):
    wants = guests(2, "b", 0.1) | guests(10, "", 0.1) | guests(10, "a", 0.1)
    assert process.second(wants, cpu=1)[:12] == [0.1] * 12


def test_a_school_is_served_first_and_its_heavy_users_share_the_rest(process):
    """200 pupils use 20% between them, which leaves 2% each for five others."""
    wants = guests(5, "a", 0.1, "heavy") | guests(200, "a", 0.001)
    assert process.second(wants, cpu=1)[:5] == pytest.approx([0.02] * 5)
    for _ in range(30):
        process.second(wants, cpu=1)
    assert [
        name for name, budget in process.budgets.players.items() if "heavy" not in name and budget.wait()
    ] == []


def test_a_carriers_thousands_of_people_each_keep_more_than_they_use(process):
    assert set(process.second(guests(2000, "a", 0.001), cpu=1)) == {0.002}


def test_a_hundred_bots_that_fill_the_core_with_moves_keep_their_pace(process):
    assert set(process.second(guests(100, "a", 0.01), cpu=1, actions=15)) == {0.02}


def test_an_address_is_held_until_a_minute_after_its_guests_last_pushed(process):
    process.second(guests(10, "a", 0.1), cpu=1)
    for _ in range(10):
        assert process.second(guests(10, "a", 0.1), cpu=0.3) == pytest.approx([0.03] * 10)
    process.second({}, cpu=0, lag=50)
    assert process.second(guests(10, "a", 0.001), cpu=0.01) == pytest.approx([0.03] * 10)
    process.second({}, cpu=0, lag=10)
    assert process.second(guests(10, "a", 0.001), cpu=0.01) == [0.1] * 10


@pytest.mark.parametrize(("count", "share"), [(1, 0.0375), (10, 0.00375)])
def test_once_other_processes_want_the_core_an_address_has_an_eighth_of_its_share(process, count, share):
    for queued in (0.2, 0, 0):
        assert process.second(guests(count, "a", 0.1), cpu=0.3, queued=queued) == pytest.approx(
            [share] * count
        )


def test_an_address_within_its_share_is_left_alone_on_a_crowded_machine(process):
    for _ in range(5):
        assert process.second(guests(4, "a", 0.009), cpu=0.3, queued=0.3) == [0.1] * 4


def test_a_held_guest_cannot_save_up_for_another_wave(process):
    process.second(guests(1, "a", 0.1), cpu=0.3, queued=0.3)
    for _ in range(20):
        process.second({}, cpu=0)
    (budget,) = process.budgets.players.values()
    budget.charge(0.1 + 0.0375)
    assert budget.wait() == pytest.approx(1)


async def test_a_guests_token_names_the_address_that_the_trusted_proxy_saw(sqlite_store):
    """So it holds at every service, and at a replica that a call is forwarded to."""
    async with tapete(
        sqlite_store,
        services=["lobby", "wallet"],
        limits={"trusted_proxies": 1, "address_work_percent": None},
    ) as system:
        client, networks = system.client(), []
        for number, forwarded in enumerate(["192.0.2.1", "198.51.100.7, 192.0.2.1", "192.0.2.2"]):
            request = SignInGuestRequest(device_secret=str(number) * 16)
            answer = await client.call(
                client.lobby.SignInGuest, request, headers=(("x-forwarded-for", forwarded),)
            )
            networks.append(system.tokens.check(f"Bearer {answer.session.token}").network)
    assert networks[0] == networks[1] != networks[2]
