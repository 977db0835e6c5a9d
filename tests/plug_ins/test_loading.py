"""Which plug-ins are taken, and what stands in for the parts that one lacks."""

import subprocess
import sys

import pytest

from tapete_bots import RandomBot, new_bot
from tapete_cli.catalogue import simulate
from tapete_rules import GAMES, Chips, Outcome, Share, new_match
from tapete_rules.catalogue import BUILT_IN
from tapete_rules.core.refusal import RulesFault
from tapete_rules.outcome_check import check_outcome
from tapete_rules.testing import CHECKS, cases, checks, hands_and_stock, refusal, seeded
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.sources import load_settings


def test_a_plug_in_follows_the_built_in_games_with_its_own_bot_or_a_random_one(install):
    install("plain")
    assert list(GAMES) == [*BUILT_IN, "plain", "siete-y-media"]
    assert type(new_bot("siete-y-media", 0)).__name__ == "SieteBot"
    assert type(new_bot("plain", 0)) is RandomBot


def test_a_program_that_names_only_built_in_games_does_not_look_for_plug_ins():
    program = (
        "import tapete_bots, tapete_client, tapete_rules; tapete_bots.new_bot('brisca', 0);"
        "assert not tapete_rules.plug_ins._entry_points.cache_info().misses"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("game", "target", "problem"),
    [
        ("gone", "no_such_module:GAME", "No module named 'no_such_module'"),
        ("rules", "tests.plug_ins.faulty:Raises", "not a Game"),
        ("misnamed", "tests.plug_ins.faulty:MISNAMED", "Its id is 'another'"),
        ("lucky", "tests.plug_ins.faulty:LUCKY", "cannot have a jackpot"),
        ("seatless", "tests.plug_ins.faulty:SEATLESS", "Error"),
    ],
)
def test_one_that_fails_to_load_is_named_once_and_left_out(install, caplog, game, target, problem):
    install(games={game: target})
    assert list(GAMES) == list(GAMES) == [*BUILT_IN, "siete-y-media"]
    (logged,) = caplog.messages
    assert f"The plug-in {game} ({target}" in logged
    with pytest.raises(ValueError, match=problem):
        new_match(game, seats=2, seed=b"")


def test_none_replaces_a_built_in_game_or_its_bot(install, caplog):
    install("brisca", bots={"brisca": "tapete_bots:RandomBot"})
    assert list(GAMES).count("brisca") == 1
    assert GAMES["brisca"] is BUILT_IN["brisca"]
    assert type(new_bot("brisca", 0)) is not RandomBot
    assert "A built-in game has this id." in caplog.text


def test_the_checks_of_one_with_a_built_in_games_id_do_not_pass_on_that_game(install):
    install("brisca")
    with pytest.raises(ValueError, match="A built-in game has this id"):
        cases("brisca", secrets=hands_and_stock)


def test_a_bot_that_fails_to_load_gives_way_to_a_random_one(install, caplog):
    install(bots={"siete-y-media": "siete_y_media.rules:GAME"})
    assert type(new_bot("siete-y-media", 0)) is RandomBot
    assert "not a subclass of Bot" in caplog.text


def test_settings_may_name_a_broken_plug_in_but_not_a_missing_one(install):
    install(games={"gone": "no_such_module:GAME"})
    assert load_settings(games={"gone": {"rake": 100}}).game("gone").rake == 100
    with pytest.raises(SetupError, match="no game called 'absent'"):
        load_settings(games={"absent": {"rake": 100}})


@pytest.mark.parametrize(
    ("game", "outcome"),
    [
        ("escoba", Outcome((0,), (1, 0), (Share("win", 10_001, (0,)),))),
        ("escoba", Outcome((0,), (1, 0), (Share("win", 9_999, (0,)),))),
        ("escoba", Outcome((0,), (1, 0), (Share("win", 11_000, (0,)), Share("fine", -1_000, (1,))))),
        ("escoba", Outcome((0,), (1, 0), (Share("win", 10_000.0, (0,)),))),
        ("escoba", Outcome((0,), (1, 0), (Share("win", 10_000, (-1,)),))),
        ("escoba", Outcome((0,), (1, 0), (Share("win", 10_000, (0, 0)),))),
        ("escoba", Outcome((0,), (1, 0), (Share("win", 10_000, ()),))),
        ("escoba", Outcome((0,), (1, 0), (Share("win", 10_000, (0,)), Chips(1, 5)))),
        ("escoba", Outcome((2,), (1, 0), (Share("win", 10_000, (0,)),))),
        ("escoba", Outcome((0,), (1,), (Share("win", 10_000, (0,)),))),
        ("escoba", Outcome((0,), (7.5, 0), (Share("win", 10_000, (0,)),))),
        ("blackjack", Outcome((), (0, 0), (Chips(0, 5),))),
        ("blackjack", Outcome((), (0, 0), (Chips(0, 5), Chips(1, -5)))),
        ("blackjack", Outcome((), (0, 0), (Chips(0, 5), Chips(0, 5)))),
    ],
)
def test_an_outcome_that_cannot_be_paid_is_a_fault_of_its_game(game, outcome):
    with pytest.raises(RulesFault, match=game):
        check_outcome(GAMES[game], 2, outcome)


@pytest.mark.parametrize(
    ("game", "check", "problem"),
    [
        ("overpays", checks.it_ends_under_random_play, "20000 basis points"),
        ("stalls", checks.it_ends_under_timeouts_alone, "A turn of Stalls has not ended"),
        ("rolls", checks.its_steps_replay_to_the_same_state, "give another match"),
        ("dawdles", checks.every_listed_move_is_accepted_in_any_spelling, "not legal"),
        ("leaks", checks.permuting_what_a_seat_cannot_see_changes_nothing_that_it_is_told, "shown something"),
        ("blabs", checks.events_give_away_nothing_that_stays_hidden, "An event tells"),
    ],
)
def test_the_checks_find_an_authors_mistakes(install, game, check, problem):
    install(game)
    assert check in CHECKS
    with pytest.raises((AssertionError, RulesFault), match=problem):
        check(cases(game, secrets=hands_and_stock)[-1]._replace(options={"deals": 10}))


def test_a_test_of_a_refusal_fails_if_the_game_cannot_word_it(install):
    install("mumbles")
    match = seeded("mumbles", 2, 0)
    with pytest.raises(AssertionError, match="failed to say why 'hit' is refused"):
        refusal(match, match.turn, "hit")


@pytest.mark.parametrize(
    ("game", "problem"), [("overpays", "20000 basis points"), ("endless", "Endless has not ended")]
)
def test_a_simulation_stops_at_a_match_that_a_table_would_set_aside(install, monkeypatch, game, problem):
    monkeypatch.setattr("tapete_bots.simulation.MOST_TURNS", 10)
    install(game)
    with pytest.raises(RulesFault, match=problem):
        simulate(game, matches=1, seats=2)
