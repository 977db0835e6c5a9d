import pytest

from tapete.v1.events_pb2 import JACKPOT_KIND_CALL
from tapete_lobby.catalogue import Catalogue
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import Settings
from tapete_runtime.config.sources import load_settings


def offers(**settings):
    return {
        offer.game.id: offer.shown(1, paused=False) for offer in Catalogue(Settings(**settings)).on_offer()
    }


def test_stakes_follow_the_kind_of_game():
    shown = offers(money={"stakes": [50, 1]})
    assert len(shown) == 25
    stakes = {game: (list(offer.stakes), offer.highest_private_stake) for game, offer in shown.items()}
    assert stakes["brisca"] == ([1, 50], 50)
    assert stakes["blackjack"] == ([50], 50)  # a buy-in is at least 2
    assert stakes["memory"] == ([0], 50)
    assert stakes["solitaire"] == ([0], 0)


def test_a_game_shows_only_the_money_terms_that_apply_to_it():
    own = {
        "bingo75": {"rake": 0, "jackpot_share": 300, "options": {"jackpot_call": 50}},
        "mus": {"offered": False},
    }
    shown = offers(games=own)
    terms = {game: (offer.rake, offer.jackpot_share) for game, offer in shown.items()}
    assert [terms[game] for game in ("bingo90", "bingo75", "brisca", "blackjack")] == [
        (500, 200),
        (0, 300),
        (500, 0),
        (0, 0),
    ]
    bingo = shown["bingo75"]
    assert (bingo.jackpot, bingo.room, bingo.entry.high, bingo.options[0].value) == (
        JACKPOT_KIND_CALL,
        True,
        4,
        50,
    )
    assert "mus" not in shown


@pytest.mark.parametrize(
    ("games", "named"),
    [({"brsca": {}}, "games.brsca"), ({"escoba": {"options": {"target": -1}}}, "games.escoba.options")],
)
def test_a_wrong_game_setting_is_named(games, named):
    with pytest.raises(SetupError, match=named):
        load_settings(games=games)
