import json
import random
import re
from pathlib import Path

import pytest
from google.protobuf.json_format import ParseDict
from grpc import StatusCode

from tapete.games.v1.bingo_pb2 import BINGO_PRIZE_DOUBLE_LINE, BingoAward
from tapete.games.v1.common_pb2 import DealScore, ScoreLine
from tapete.games.v1.tricks_pb2 import CardPlayed
from tapete.v1.table_pb2 import Refusal, TableInfo, Update
from tapete_bots import new_bot, play_out
from tapete_client import MoveRefused, TapeteError, events_of
from tapete_client.words import LANGUAGES, Words, sentences
from tapete_rules import new_match
from tapete_rules.catalogue import BUILT_IN

NAMES = ["Ana", "Bea", "Carlos", ""]
CASES = json.loads(Path(__file__).with_name("cases.json").read_bytes())
"""The TypeScript SDK's tests read them too."""


def said(language, case):
    words = Words(language, TableInfo(game=case["game"], your_seat=0), NAMES)
    if "event" in case:
        return words.event(*events_of(ParseDict({"events": [case["event"]]}, Update())))
    if "refusal" in case:
        return words.refusal(MoveRefused.of(ParseDict(case["refusal"], Refusal())))
    if "line" in case:
        return words.score_line(ParseDict(case["line"], ScoreLine()))
    return words.error(TapeteError(StatusCode.UNKNOWN, case["reason"], "", metadata=case["metadata"]))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["en"][:30])
def test_the_sentences_that_both_sdks_must_give(case):
    assert {language: said(language, case) for language in LANGUAGES} == {
        language: case[language] for language in LANGUAGES
    }


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_event_of_a_match_is_a_sentence_with_no_code_left_in_it(game):
    seats = BUILT_IN[game].usual_seats
    bots = [new_bot(game, seat, seed=seat) for seat in range(seats)]
    steps = play_out(new_match(game, seats=seats, seed=b"words"), bots, random.Random(0))
    events = [seen for step in steps for event in step.events if (seen := event.seen_by(0))]
    for language in LANGUAGES:
        words = Words(language, TableInfo(game=game, your_seat=0), NAMES)
        for event in events[:150] + events[-50:]:
            sentence = words.event(event)
            assert re.fullmatch(r"¡?[A-Z][^{}_]*[.!]", sentence), event
            assert not re.search(r"\b(\d+|[jqka])[ocebdhs]\b(?<!as)(?<!ab)|  |\b(de|a) el\b", sentence), (
                sentence
            )
        for line in (line for event in events if isinstance(event, DealScore) for line in event.lines):
            values = {"points": line.points, **sentences.plain_params(line.params)}
            assert words.say(f"score.{line.code}", values) == words.score_line(line)


def test_a_crowd_of_winners_is_counted_and_a_spectator_is_nobody():
    award = BingoAward(prize=BINGO_PRIZE_DOUBLE_LINE, seats=range(7))
    assert Words("es", TableInfo(game="bingo90")).event(award) == "¡7 jugadores han cantado doble línea!"


def test_a_name_is_never_read_as_a_message():
    words = Words("en", TableInfo(game="brisca"), ["{card} '#' <b>"])
    assert words.event(CardPlayed(card="1o")) == "{card} '#' <b> played the ace of golds."


def test_what_has_no_message_or_lacks_its_values_falls_back():
    words = Words("es-MX")
    assert words.refusal(MoveRefused("must_sing", "You must sing.")) == "You must sing."
    assert words.refusal(MoveRefused("not_in_hand", "You do not hold it.")) == "You do not hold it."
    waiting = TapeteError(StatusCode.FAILED_PRECONDITION, "DODGE_WAIT", "Wait.", metadata={"seconds": "soon"})
    assert words.error(waiting) == "Wait."
    assert words.score_line(ScoreLine(code="seven_and_a_half")) == "Seven and a half"
    assert (words.event(TableInfo()), words.game("poker"), words.game("poker", "Poker")) == (
        "",
        "poker",
        "Poker",
    )


def test_an_app_can_reword_a_message_or_bring_a_language():
    own = {"format": 1, "messages": {"game.ludo": "Parqués"}}
    assert [Words("es", extra=[own]).game(game) for game in ("ludo", "hearts")] == ["Parqués", "Corazones"]
    cards = "{count, plural, one {# karta} few {# karty} other {# kart}}"
    polish = Words("pl", extra=[{"format": 1, "locale": "pl-PL", "messages": {"cards": cards}}])
    assert [polish.say("cards", {"count": count}) for count in (1, 3, 5)] == ["1 karta", "3 karty", "5 kart"]


@pytest.mark.parametrize(
    ("language", "extra", "error"),
    [
        ("fr", [], "The languages are en, es"),
        ("es", [{"format": 2, "messages": {}}], "format"),
        ("es", [{"format": 1, "messages": {"game.mus": "{"}}], "game.mus is wrong"),
        ("es", [{"format": 1, "messages": {"today": "{now, date}"}}], "now must be plain"),
        ("xx", [{"format": 1, "locale": "xx-YY", "messages": {}}], "xx-YY"),
    ],
)
def test_a_bad_language_or_catalogue_is_named(language, extra, error):
    with pytest.raises(ValueError, match=error):
        Words(language, extra=extra)
