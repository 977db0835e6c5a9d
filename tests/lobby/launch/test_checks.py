"""The launch checks, against odds that are worked out by hand."""

from dataclasses import replace
from fractions import Fraction

import pytest

from tapete.v1.jackpot_pb2 import Pool
from tapete_lobby import catalogue
from tapete_lobby.launch.checks import CHECKS, run_checks
from tapete_lobby.launch.deployment import Deployment
from tapete_rules import GAMES, JackpotKind, new_match
from tapete_runtime.config.settings import Settings
from tests.docs.pages import page, rows
from tests.log.tournaments.cups import ARENA, terms
from tests.witnesses import LISTED_WITNESS

ACCOUNTS = {"jwks_url": "https://accounts.example/keys", "issuer": "us", "audience": "tapete"}
SAFE = {
    "money": {"stakes": [100, 500], "matches_before_private_stakes": 10},
    "jackpots": {"streak_opponents": 3, "guests_may_win": False},
    "limits": {"oldest_client": 2, "guests_per_hour": 30},
    "sign_in": ACCOUNTS,
    "public_log": {"witnesses": [LISTED_WITNESS]},
    "tls": {"certificate": "tls.crt", "key": "tls.key"},
    "games": {"bingo75": {"options": {"jackpot_call": 59}}},
}
NO_TLS = {"certificate": None, "key": None}


def faults(known=None, **changes):
    """Sentences by code and game, under SAFE with these changes."""
    settings = Settings(**{name: SAFE.get(name, {}) | changes.get(name, {}) for name in SAFE | changes})
    results = run_checks(Deployment(settings, **known or {}))
    return {(each.code, each.game): each.sentence for each in results if not each.ok}


def bingo60(call, **more):
    return {"bingo60": {"options": {"jackpot_call": call}, **more}}


def test_safe_settings_pass_every_check():
    results = run_checks(
        Deployment(Settings(**SAFE), pools=[], is_upgraded=True, has_others_keys=False, tournaments={})
    )
    assert [(each.code, each.ok) for each in results] == [(each.code, True) for each in CHECKS]


def test_what_only_a_server_knows_is_not_passed_unseen():
    judged = {each.code for each in run_checks(Deployment(Settings(**SAFE)))}
    assert {each.code for each in CHECKS} - judged == {
        "pool_stranded",
        "upgrade_unfinished",
        "guests_win_added_coins",
        "keys_are_shared",
    }


def test_a_lobby_with_more_than_its_own_key_is_told_to_split_them():
    assert "keys split" in faults({"has_others_keys": True})["keys_are_shared", ""]


def test_the_defaults_cost_the_house_nothing_but_are_not_fit_for_strangers():
    assert [(each.code, each.game) for each in run_checks(Deployment(Settings())) if not each.ok] == [
        ("jackpot_too_rare", "bingo75"),
        ("no_tls", ""),
        ("proxy_not_trusted", ""),
        ("grants_can_be_funnelled", ""),
        ("too_many_guests", ""),
        ("streak_needs_one_opponent", ""),
        ("guests_win_jackpots", ""),
        ("free_wins_are_ranked", ""),
        ("old_clients_allowed", ""),
        ("no_witness", ""),
    ]


def test_bingo_60_at_call_50_costs_two_thirds_of_each_stake():
    """The last 10 balls must all be among the 44 that the card lacks: C(44, 10) / C(60, 10) is 0.0329.

    Each win costs a start of 20 stakes, so 0.658. A rake of 0.05 pays for a start of 1.5 stakes.
    """
    assert GAMES["bingo60"].call_odds.chance(50) == Fraction(2_481_256_778, 75_394_027_566)
    ((found, sentence),) = faults(games=bingo60(50)).items()
    assert found == ("house_loses", "bingo60")
    assert "stakes of 100 and 500" in sentence
    assert "0.66 of each stake, for a rake of 0.05" in sentence
    assert "games.bingo60.options.jackpot_call" in sentence
    assert "jackpots.call_start to 1." in sentence
    assert not faults(games=bingo60(50), jackpots={"call_start": 1})
    assert faults(games=bingo60(50), jackpots={"call_start": 2})


def test_the_house_breaks_even_between_calls_43_and_44():
    """From 1 in 1,451.4 at 41, each call c multiplies the chance by c / (c - 16): 20 stakes cost 0.035, then 0.056."""
    assert not faults(games=bingo60(43))
    assert "0.056 of each stake" in faults(games=bingo60(44))["house_loses", "bingo60"]
    assert not faults(games=bingo60(44, rake=600))


def test_the_rake_is_counted_as_it_is_rounded():
    """At 10, a pot of three cards pays one coin, so 0.033: less than the 0.035 that call 43 costs."""
    sentence = faults(games=bingo60(43, stakes=[10, 100]))["house_loses", "bingo60"]
    assert "at a stake of 10." in sentence
    assert "0.035 of each stake, for a rake of 0.033" in sentence


@pytest.mark.parametrize("unplayed", [{"offered": False}, {"stakes": []}])
def test_a_game_that_is_not_played_for_coins_costs_nothing(unplayed):
    assert not faults(games=bingo60(60, **unplayed))


def test_a_start_that_was_set_on_the_pool_counts_in_place_of_the_settings():
    """A rake of 5 coins a card pays for 5 x 1,147.9 coins at each win."""

    def with_start(start):
        return faults({"pools": [Pool(game="bingo90", stake=100, start=start, amount=start)]})

    assert not with_start(5_739)
    assert "`tapete admin set-pool bingo90 100 --start 5739`" in with_start(5_740)["house_loses", "bingo90"]


def test_a_streak_pool_that_starts_above_five_rakes_mints_coins():
    """Five pots of 200 pay 50 in rake. Five of 400 pay 100."""
    found = faults(jackpots={"streak_start": 1})
    assert set(found) == {("thrown_streaks_pay", game) for game in ("cinquillo", "domino", "domino-express")}
    assert "2 seats at 100 pay 50 coins in rake, and take the 100" in found["thrown_streaks_pay", "domino"]
    assert "jackpots.streak_start to 0." in found["thrown_streaks_pay", "domino"]
    assert not faults({"pools": [Pool(game="domino", stake=100, seats=4, start=100)]})
    (sentence,) = faults({"pools": [Pool(game="domino", stake=100, seats=4, start=101)]}).values()
    assert "set-pool domino 100 --seats 4 --start 100`" in sentence


def test_a_banked_game_needs_an_edge(monkeypatch):
    assert f"| {GAMES['blackjack'].house_edge:.2%} |" in page("odds.md")
    monkeypatch.setattr(catalogue, "GAMES", {"blackjack": replace(GAMES["blackjack"], house_edge=0)})
    assert set(faults()) == {("house_loses", "blackjack")}


def test_bingo_75_at_the_rule_books_call_is_all_but_never_won():
    (sentence,) = faults(games={"bingo75": {}}).values()
    assert "1 entry in 14,638,344" in sentence
    assert "games.bingo75.options.jackpot_call: at 59 it is 1 in 1,192." in sentence


@pytest.mark.parametrize("game", [game for game in GAMES.values() if game.jackpot is JackpotKind.CALL])
def test_a_games_odds_are_those_of_the_cards_that_it_deals(game):
    """With one ball left, a card is full unless that ball is one of its numbers."""
    view = new_match(game.id, seats=2, seed=b"").view(0)
    numbers = sum(number > 0 for number in view.cards[0].numbers)
    assert game.call_odds.chance(view.balls - 1) == 1 - Fraction(numbers, view.balls)


def test_five_wins_at_two_seats_have_five_opponents_at_most():
    assert not faults(jackpots={"streak_opponents": 5})
    assert ("jackpot_unwinnable", "domino") in faults(jackpots={"streak_opponents": 6})


def test_with_only_guests_who_may_not_win_nobody_can():
    assert set(faults(sign_in={"jwks_url": ""})) == {
        ("jackpot_unwinnable", game.id) for game in GAMES.values() if game.jackpot is not JackpotKind.NONE
    }


def test_a_pool_whose_stake_or_game_was_withdrawn_is_stranded():
    pools = [
        Pool(game="bingo90", stake=100, amount=2_000),
        Pool(game="bingo90", stake=2_000, amount=40_000, reserve=7),
        Pool(game="domino", stake=100, seats=2, amount=12),
        Pool(game="cinquillo", stake=2_000, seats=2),
    ]
    found = faults({"pools": pools}, games={"domino": {"offered": False}})
    assert set(found) == {("pool_stranded", "bingo90"), ("pool_stranded", "domino")}
    assert "at a stake of 2000 hold 40,007 coins" in found["pool_stranded", "bingo90"]


def test_a_pot_under_20_coins_pays_no_rake():
    assert not faults(games={"escoba": {"stakes": [10]}})
    assert faults(games={"escoba": {"stakes": [9]}})["rake_rounded_away", "escoba"].endswith("stakes to 10.")


@pytest.mark.parametrize(
    ("known", "changes", "code", "words"),
    [
        ({}, {"money": {"matches_before_private_stakes": 0}}, "grants_can_be_funnelled", "10,500"),
        ({}, {"limits": {"guests_per_hour": 31}}, "too_many_guests", "325,500 coins"),
        ({}, {"money": {"reward": 100}}, "rewards_too_rich", "at a table of 100"),
        ({}, {"money": {"reward": 1, "rewards_per_day": 10_001}}, "rewards_too_rich", "10,001 coins a day"),
        ({}, {"money": {"top_up": 1667}}, "top_ups_can_be_farmed", "10,002 coins a day"),  # six of them
        ({}, {"jackpots": {"streak_opponents": 1}}, "streak_needs_one_opponent", "jackpots.streak_opponents"),
        ({}, {"jackpots": {"guests_may_win": True}}, "guests_win_jackpots", "jackpots.guests_may_win"),
        ({}, {"games": {"tute": {"stakes": [0, 100]}}}, "free_wins_are_ranked", "In tute"),
        ({}, {"games": {"mus": {"clock_percent": 49}}}, "clocks_too_short", "In mus"),
        ({}, {"limits": {"oldest_client": 1}}, "old_clients_allowed", "limits.oldest_client"),
        ({}, {"public_log": {"witnesses": []}}, "no_witness", "public_log.witnesses"),
        ({}, {"tls": NO_TLS, "limits": {"trusted_proxies": 1}}, "no_tls", "tls.certificate"),
        ({"proxy_has_tls": True}, {"tls": NO_TLS}, "proxy_not_trusted", "limits.trusted_proxies"),
        ({"proxies": 2}, {"limits": {"trusted_proxies": 1}}, "proxy_not_trusted", "share one"),
        ({"proxies": 1}, {"limits": {"trusted_proxies": 2}}, "proxy_not_trusted", "make up an address"),
        ({"is_upgraded": False}, {}, "upgrade_unfinished", "tapete admin upgrade finish"),
        (
            {},
            {"sign_in": {"guests": False, "jwks_url": ""}, "jackpots": {"guests_may_win": True}},
            "nobody_can_sign_in",
            "sign_in.guests",
        ),
    ],
)
def test_a_safeguard_that_is_off_is_the_one_fault(known, changes, code, words):
    found = faults(known, **changes)
    assert list(found) == [(code, "")]
    assert words in found[code, ""]


def test_modest_rewards_and_top_ups_pass_but_count_in_what_a_guest_can_bring():
    assert not faults(money={"reward": 99, "rewards_per_day": 10_000, "top_up": 1666})
    assert not faults(money={"reward": 0, "rewards_per_day": 10_001})
    found = faults(money={"reward": 20, "top_up": 200, "matches_before_private_stakes": 0})
    assert "12,200" in found["grants_can_be_funnelled", ""]  # 10,000 + 500 + 500 of rewards + 6 of 200


@pytest.mark.parametrize(
    ("changes", "gain"),
    [
        ({"added": 20}, 0),
        ({"added": 21}, 1),
        ({"added": 21, "table_sizes": [4]}, 1),  # two can start it, with bots
        ({"added": 21, "fewest_entrants": 3}, 0),
        ({"added": 50, "table_sizes": [4], **ARENA}, 10),
        ({"added": 5000, "linked_only": True}, 0),
    ],
)
def test_guests_gain_what_the_house_adds_less_the_rake_on_the_fewest_who_can_play(changes, gain):
    known = {"tournaments": {"cup": terms(entry=100, rake=1000, **changes)}}
    found = faults(known)
    assert list(found) == [("guests_win_added_coins", "brisca")] * bool(gain)
    assert all(f"take {gain} coins" in sentence for sentence in found.values())
    assert not faults(known, sign_in={"guests": False})


def test_without_guests_their_safeguards_are_not_needed():
    assert not faults(
        {"proxies": 1},
        sign_in={"guests": False},
        limits={"guests_per_hour": 300},
        money={"matches_before_private_stakes": 0},
        jackpots={"guests_may_win": True},
    )


def test_the_page_lists_every_code_in_order():
    listed = [code.strip("`") for code, *_ in rows("economy.md", "The codes")]
    assert listed == ["server_not_asked", *(each.code for each in CHECKS)]
