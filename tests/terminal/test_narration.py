from tapete.games.v1.common_pb2 import DealScore
from tapete.games.v1.dobble_pb2 import DobbleTaken
from tapete.games.v1.tricks_pb2 import MarriageDeclared
from tapete_rules import Event
from tests.terminal.offline import Offline


def test_the_news_draws_cards_and_leaves_out_what_is_plain_to_see():
    table = Offline("tute")
    table.show(
        [Event(MarriageDeclared(seat=1, suit="c", cards=["11c", "12c"], points=20)), Event(DealScore())]
    )
    table.controls.press("escape")
    assert "Bot 1 declared 11▼ 12▼ for 20. " in table.text
    assert "scored" not in table.text


def test_the_news_names_the_terminals_own_pictures():
    table = Offline("dobble")
    table.show([Event(DobbleTaken(seat=0, symbol=3))])
    assert "You took the card, with 🍋" in table.text
