"""Both SDKs give the same sentences for a match of each game, and expand its structured moves alike."""

import json
import random
from pathlib import Path

import pytest

from tapete.games.v1.common_pb2 import DealScore
from tapete.v1.table_pb2 import TableInfo, Update
from tapete_bots import new_bot, play_out
from tapete_client import events_of, expand
from tapete_client.words import LANGUAGES, Words
from tapete_client.words.catalogue import built_in
from tapete_client.words.icu import arguments_in, parsed
from tapete_rules import new_match
from tapete_rules.catalogue import BUILT_IN
from tapete_rules.core.wire import event_bytes
from tapete_rules.structured_moves import structure

NAMES = ["Ana", "{card} '#' <b>", "", "Inés"]
TEXTS = {"card": "1o 6-1", "suit": "o", "game": "guinyot"}


def whole_match(game):
    """One update, with the moves on offer at the start and each different event that seat 0 saw."""
    seats = BUILT_IN[game].usual_seats
    match = new_match(game, seats=seats, seed=b"words")
    update = Update(table=TableInfo(game=game, your_seat=0))
    for seat in range(seats):
        update.structured_moves.extend(structure(match.notation, match.legal_moves(seat)))
    steps = play_out(match, [new_bot(game, seat, seed=seat) for seat in range(seats)], random.Random(0))
    seen = (event.seen_by(0) for step in steps for event in step.events)
    for event in dict.fromkeys(event_bytes(event) for event in seen if event is not None):
        update.events.add().MergeFromString(event)
    return update


@pytest.fixture(scope="module")
def updates():
    return [whole_match(game) for game in BUILT_IN]


def in_python(update, language):
    words, events = Words(language, update.table, NAMES), events_of(update)
    lines = [line for event in events if isinstance(event, DealScore) for line in event.lines]
    return {
        "events": [words.event(event) for event in events],
        "lines": [words.score_line(line) for line in lines],
        "moves": [text for move in update.structured_moves for text in expand(move)],
    }


def messages_with_values(language):
    """Each with no values, with the singular, and with a number that has thousands. An error's are text."""
    for key, message in built_in(language).messages.items():
        if key.rpartition("/")[2].startswith(("refusal.", "error.", "notification.", "statement.")):
            named = {argument["name"] for argument in arguments_in(parsed(message))}
            bare = {name.rpartition("_")[0] or name for name in named}
            numbers = ("1", "2500") if key.startswith("error.") else (1, 2500)
            texts = {
                name: TEXTS[form]
                for name, _, form in (each.rpartition("_") for each in named)
                if form in TEXTS
            }
            yield key, {}
            yield from ((key, dict.fromkeys(bare, number) | texts) for number in numbers)


@pytest.mark.parametrize("language", LANGUAGES)
def test_both_sdks_say_the_same(run, tmp_path, updates, language):
    messages = list(messages_with_values(language))
    given = {
        "language": language,
        "names": NAMES,
        "updates": [update.SerializeToString().hex() for update in updates],
        "messages": messages,
    }
    (tmp_path / "given.json").write_text(json.dumps(given))
    said = json.loads(run("node", Path(__file__).with_name("same_as_python.js"), tmp_path / "given.json"))

    for update, theirs in zip(updates, said["matches"], strict=True):
        assert theirs["events"]
        assert theirs == in_python(update, language), update.table.game
    words = Words(language)
    assert len(messages) > 300
    assert said["messages"] == [words.say(key, values, "?") for key, values in messages]
