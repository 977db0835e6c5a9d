import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapete_log.jackpots.arrivals import arrive
from tapete_log.jackpots.pools import Pool
from tapete_log.jackpots.streaks import Streaks
from tapete_log.rulings import FIRST_RULINGS, RULINGS
from tests.streak_cases import WIN, WIN_OF_FOUR, numbered


def pool_of(start, ceiling, name="domino:100"):
    pool = Pool(pool=name)
    pool.set_terms(start, ceiling, "settings", "", RULINGS)
    return pool


def test_the_house_makes_a_pool_up_to_its_start_and_never_takes_coins_back():
    pool = Pool(pool="bingo90:100")
    entries = [pool.set_terms(start, 9000, "olga", "summer", RULINGS) for start in (2000, 2500, 100)]
    assert [(each.seq, each.funded, each.amount, each.moves_coins) for each in entries] == [
        (1, 2000, 2000, True),
        (2, 500, 2500, True),
        (3, 0, 2500, False),
    ]


def test_what_overflows_the_ceiling_starts_the_next_pool():
    pool = pool_of(100, 150)
    contribution = pool.contribute("t1", 80)
    assert (contribution.amount, contribution.reserve, contribution.moves_coins) == (150, 30, False)
    award = pool.award("t2", ["ana"])
    assert (award.prizes, award.funded, award.amount, award.reserve) == ({"ana": 150}, 100, 130, 0)


def test_a_pool_above_a_new_ceiling_keeps_its_amount_until_it_is_won():
    pool = pool_of(2000, 9000)
    entries = [
        pool.set_terms(0, 500, "olga", "x", RULINGS),
        pool.contribute("t1", 600),
        pool.award("t2", ["ana"]),
    ]
    assert [(each.amount, each.reserve) for each in entries] == [(2000, 0), (2000, 600), (500, 100)]
    assert entries[-1].prizes == {"ana": 2000}


def test_under_the_first_rulings_a_new_ceiling_moves_coins_to_and_from_the_reserve():
    pool = pool_of(500, 1000)
    lowered, raised = (pool.set_terms(0, ceiling, "olga", "x", FIRST_RULINGS) for ceiling in (200, 400))
    assert [(each.amount, each.reserve) for each in (lowered, raised)] == [(200, 300), (400, 100)]


def test_winners_share_and_the_house_takes_what_does_not_divide():
    award = pool_of(200, 1000).award("t", ["ana", "ben", "cai"])
    assert (award.prizes, award.remainder) == ({"ana": 66, "ben": 66, "cai": 66}, 2)


def test_an_empty_pool_is_won_with_no_transfer():
    assert not pool_of(0, 1000).award("t", ["ana"]).moves_coins


@pytest.mark.parametrize(("start", "ceiling"), [(-1, 10), (11, 10)])
def test_impossible_terms_change_nothing(start, ceiling):
    pool = pool_of(5, 10)
    with pytest.raises(ValueError, match="start must be"):
        pool.set_terms(start, ceiling, "olga", "a slip", RULINGS)
    assert pool == pool_of(5, 10)


def test_a_match_contributes_before_it_wins():
    pools, streaks = {"domino:100": pool_of(0, 1000)}, Streaks()
    *_, last = [arrive(match, pools, streaks, RULINGS) for match in numbered([WIN_OF_FOUR] * 5)]
    assert [(each.kind, each.prizes) for each in last] == [("contribution", {}), ("award", {"a": 20})]


def test_two_seats_cannot_take_what_four_seats_fed():
    pools = {"domino:100": pool_of(96, 1000), "domino:100/2": pool_of(0, 1000, "domino:100/2")}
    streaks = Streaks()
    *_, (_, award) = [arrive(match, pools, streaks, RULINGS) for match in numbered([WIN] * 5)]
    assert (award.pool, award.prizes, pools["domino:100"].amount) == ("domino:100/2", {"a": 5 * 4}, 96)


def test_a_match_of_a_pool_with_no_terms_changes_nothing():
    streaks = Streaks()
    with pytest.raises(ValueError, match="has no terms"):
        arrive(numbered([WIN])[0], {}, streaks, RULINGS)
    assert streaks.tallies == {}


@pytest.mark.parametrize("rulings", [FIRST_RULINGS, RULINGS])
@given(
    steps=st.lists(
        st.tuples(st.sampled_from(["terms", "contribute", "award"]), st.integers(0, 500), st.integers(1, 7))
    )
)
def test_a_pool_holds_what_came_in_less_what_went_out(rulings, steps):
    pool, coins = Pool(pool="p"), 0
    for seq, (step, amount, count) in enumerate(steps, 1):
        before = pool.amount
        entry = {
            "terms": lambda amount, count: pool.set_terms(amount, amount * count, "olga", "x", rulings),
            "contribute": lambda amount, _: pool.contribute("t", amount),
            "award": lambda _, count: pool.award("t", [str(player) for player in range(count)]),
        }[step](amount, count)
        coins += entry.funded + entry.contributed - sum(entry.prizes.values()) - entry.remainder
        assert (entry.seq, entry.amount + entry.reserve) == (seq, coins)
        if rulings == RULINGS and step != "award":
            assert max(entry.start, before) <= entry.amount <= max(entry.ceiling, before)
        else:
            assert entry.start <= entry.amount <= entry.ceiling
