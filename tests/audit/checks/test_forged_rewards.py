"""Rewards of 50, up to 120 a day, and top-ups to 1,000 from under 100, every four hours. All are duly signed."""

import pytest

from tapete_audit import audit
from testkit.export_writer import KEYS
from testkit.simulated_deployment import DAY
from tests.audit.tournament_histories import HOUR, Club


@pytest.fixture
def club():
    return Club()


@pytest.fixture
def found(club, tmp_path):
    """Cuts a period, and gives the codes of all periods' findings."""
    folders = []

    def cut(*, alone=False):
        folders.append(club.export(tmp_path / str(len(folders))))
        return [finding.code for finding in audit(folders[-1:] if alone else folders, KEYS).findings]

    return cut


def win(club, *rewards):
    for coins in rewards:
        club.reward("ana", club.play_a_bot("ana", wins=True), coins)


def test_rewards_up_to_each_days_cap_are_clean(club, found):
    win(club, 50, 50, 20)
    club.now += DAY
    win(club, 50)
    assert found() == []


@pytest.mark.parametrize("rewards", [[51], [50, 50, 21], [50, 50, 20, 1]])
def test_a_reward_too_large_or_past_the_cap(club, found, rewards):
    win(club, *rewards)
    assert found() == ["unearned_reward"]


def test_the_cap_holds_from_one_period_to_the_next(club, found):
    win(club, 50, 50)
    assert found() == []
    win(club, 50)
    assert found() == ["unearned_reward"]


def test_rewards_dated_back_to_days_whose_caps_had_room(club, found):
    tables = [club.play_a_bot("ana", wins=True) for _ in range(3)]
    club.now += 9 * DAY
    club.claim_daily_grant("ben")
    club.now -= 9 * DAY
    for table in tables:
        club.now += DAY
        club.reward("ana", table, 50)
    club.now += 6 * DAY
    assert found() == ["unearned_reward"]


def test_a_reward_with_no_win_behind_it(club, found):
    club.reward("ana", club.play_a_bot("ana", wins=False), 1)
    club.reward("ben", club.play_a_bot("ana", wins=True), 1)
    club.reward("ana", "nowhere", 1)
    for number, (players, private) in enumerate([(["ana", "ben"], False), (["ana", ""], True)] * 4):
        club.finish(club.unstaked(f"other{number}", players, private=private))
        club.reward("ana", f"other{number}", 1)
    assert found() == ["unearned_reward"] * 11


def test_a_reward_paid_twice_or_with_new_coins(club, found):
    club.reward("ana", table := club.play_a_bot("ana", wins=True), 50)
    club.reward("ana", table, 50)
    table = club.play_a_bot("ana", wins=True)
    club.post(f"reward:{table}", "reward", {"player:ana": 20, "issued": -20}, table=table)
    assert found() == ["paid_twice", "wrong_amount"]


@pytest.mark.parametrize(
    ("has", "given", "codes"),
    [(99, 901, []), (99, 1000, ["unearned_grant"]), (100, 900, ["unearned_grant"])],
)
def test_a_top_up_is_what_a_broke_player_lacks(club, found, has, given, codes):
    club.leave_with("ana", has)
    club.top_up("ana", given)
    assert found() == codes


@pytest.mark.parametrize("alone", [False, True])
@pytest.mark.parametrize("where", ["held", "entered"])
def test_a_top_up_for_one_whose_coins_are_only_staked(club, found, where, alone):
    club.leave_with("ana", 100)
    club.announce("cup")
    club.hold("h", "ana", 100) if where == "held" else club.enter("cup", "ana")
    assert found() == []
    club.top_up("ana", 1000)
    assert found(alone=alone) == ["unearned_grant"]


@pytest.mark.parametrize(("wait", "codes"), [(4 * HOUR, []), (4 * HOUR - 1, ["unearned_grant"])])
def test_a_second_top_up_must_wait(club, found, wait, codes):
    for _ in range(2):
        club.leave_with("ana", 0)
        club.top_up("ana", 1000)
        club.now += wait
    assert found() == codes


def test_where_the_terms_give_neither(club, found):
    club.set_grants(*club.grants)
    win(club, 50)
    club.leave_with("ana", 0)
    club.top_up("ana", 1000)
    assert found() == ["unearned_reward", "unearned_grant"]
