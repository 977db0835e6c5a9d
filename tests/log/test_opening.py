import pytest

from tests.log.tables import opening


def test_terms_that_cannot_apply_are_not_logged():
    def terms(each):
        return each.rake, each.jackpot_share, each.pool, each.streak_wins

    assert terms(opening("cinquillo")) == (500, 200, "cinquillo:100", 5)
    assert terms(opening("bingo90")) == (500, 200, "bingo90:100", 0)
    assert terms(opening("cinquillo", private=True)) == terms(opening("brisca")) == (500, 0, "", 0)
    assert terms(opening("cinquillo", stake=0)) == terms(opening("blackjack", (500,))) == (0, 0, "", 0)


def test_every_option_is_logged_with_its_type():
    assert opening().options["as_a_pair"] is False
    assert opening(options={"as_a_pair": 1}).options["as_a_pair"] is True


@pytest.mark.parametrize(
    ("game", "terms", "seat", "problem"),
    [
        ("brisca", {"game": "poker"}, {}, "no game called"),
        ("brisca", {"rules": 99}, {}, "no version 99"),
        ("brisca", {"options": {"jokers": True}}, {}, "no option"),
        ("brisca", {"options": {"as_a_pair": 0}}, {}, "true or false"),
        ("brisca", {}, {"entry": 2}, "entries"),
        ("brisca", {}, {"player": "p0"}, "two seats"),
        ("brisca", {}, {"player": ""}, "needs a player"),
        ("brisca", {}, {"hold": "h0"}, "a hold"),
        ("brisca", {}, {"number": 0}, "a number"),
        ("brisca", {"rake": 10_001}, {}, "More is taken"),
        ("brisca", {"jackpot_share": 1}, {}, "cannot win"),
        ("brisca", {"clock_percent": 0}, {}, "no time"),
        ("cinquillo", {"streak_wins": 1}, {}, "streak's length"),
        ("memory", {}, {}, "not played for a stake"),
    ],
)
def test_terms_that_no_table_may_have(game, terms, seat, problem):
    opening(game, private=True).check()
    wrong = opening(game).model_copy(update=terms)
    wrong.seats[1] = wrong.seats[1].model_copy(update=seat)
    with pytest.raises(ValueError, match=problem):
        wrong.check()


def test_an_opening_of_version_1_has_only_the_seats_and_options_of_version_1():
    assert opening("ludo").options == {}
    assert opening("ludo", rules_version=2).options == {"pairs": True}
    with pytest.raises(ValueError, match="An option is newer"):
        opening("ludo").model_copy(update={"options": {"pairs": True}}).check()
    first = opening("brisca")
    with pytest.raises(ValueError, match="needs version 2"):
        first.model_copy(update={"seats": first.seats[:2]}).check()
