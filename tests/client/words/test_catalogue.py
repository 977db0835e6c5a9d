"""Each language's file against the codes in the source and the protos."""

import json
import re
from collections import defaultdict
from functools import cache

import pytest
from grpc import StatusCode

from tapete.games.v1 import games_pb2
from tapete.v1.notifications_pb2 import Notification
from tapete_client.words import LANGUAGES
from tapete_client.words.catalogue import built_in
from tapete_client.words.icu import arguments_in, parsed
from tapete_rules.catalogue import BUILT_IN
from tests.source_codes import ROOT, Use, errors, refusals, score_lines

FOLDER = "libs/tapete_client/words"
FROM_CODES = ("game.", "option.", "refusal.", "error.", "event.", "score.", "each.")
FROM_CODES += ("cancelled.", "called_off.", "notification.", "statement.")
VALUES_OF_NAMES = {
    "seats.": {"who", "others", "count"},
    "seats.bot": {"number"},
    "seats.unnamed": {"number"},
    "card.": {"rank", "suit"},
    "card.other": {"code"},
}
FORMS = {"set", "who", "card", "suit", "game", "count", "list", "signed", "each"}

every_language = pytest.mark.parametrize("language", LANGUAGES)


def fields(message, prefix=""):
    for field in message.fields:
        if field.message_type and not field.is_repeated:
            yield from fields(field.message_type, f"{prefix}{field.name}_")
        else:
            yield prefix + field.name, field


def listed_above(proto, field):
    """The codes that a field's comment lists."""
    text = (ROOT / f"protos/tapete/v1/{proto}.proto").read_text()
    return re.findall(r"`(\w+)`", re.search(rf"((?:  //.*\n)+)  string {field} =", text)[1])


def outside_matches():
    """Each key, with its values."""
    for field in Notification.DESCRIPTOR.oneofs_by_name["kind"].fields:
        yield f"notification.{field.name}", {"sender", *dict(fields(field.message_type))}
    for reason in (*listed_above("lobby", "cancel_reason"), "other"):
        yield f"cancelled.{reason}", set()
    for reason in listed_above("tournaments", "called_off_reason"):
        yield f"called_off.{reason}", set()
    for kind in listed_above("wallet", "kind"):
        yield f"statement.{kind}", {"tournament_id"}


@cache
def codes():
    """By key, the places that need a message, and those that may have one."""
    needed, allowed = defaultdict(list), defaultdict(list)
    for game in BUILT_IN.values():
        needed[f"game.{game.id}"].append(Use(game.id, frozenset(), "the games"))
        for option in (*game.options, game.entry):
            needed[f"{game.id}/option.{option.name}"].append(Use(option.name, frozenset(), game.id))
            allowed[f"option.{option.name}"] = needed[f"{game.id}/option.{option.name}"]
    for kind, uses, always in (
        ("refusal", refusals("libs/tapete_rules", "libs/tapete_log", "services"), set()),
        ("error", errors(), {"sentence"}),
        ("score", score_lines(), {"points", "seats"}),
    ):
        for use in uses:
            needed[f"{kind}.{use.code}"].append(use._replace(values=use.values | always))
    for key, values in outside_matches():
        needed[key].append(Use(key, frozenset(values), "the protos"))
    for status in StatusCode:  # the reason of an error that gRPC itself raised
        allowed[f"error.{status.name}"].append(Use(status.name, frozenset({"sentence"}), "gRPC"))
    families = (field.message_type for field in games_pb2.Event.DESCRIPTOR.fields if field.name != "plug_in")
    for event in (field.message_type for family in families for field in family.fields):
        own = dict(fields(event))
        needed[f"event.{event.name}"].append(Use(event.name, frozenset(own), f"protos/{event.file.name}"))
        for name, field in own.items():
            if field.message_type:
                allowed[f"each.{name}"].append(
                    Use(name, frozenset(dict(fields(field.message_type))), event.name)
                )
    return dict(needed), {**allowed, **needed}


def for_any_game(key):
    game, _, rest = key.rpartition("/")
    return rest if game in BUILT_IN else key


def faults(language, messages):
    """A sentence for each thing to put right."""
    path, (needed, allowed) = f"{FOLDER}/{language}.json", codes()
    for key, (use, *_) in needed.items():
        if key not in messages and for_any_game(key) not in messages:
            values = ", ".join(sorted(use.values)) or "none"
            yield f'Add "{for_any_game(key)}" to {path}. It comes from {use.where}. Its values: {values}.'
    for key, message in messages.items():
        uses = allowed.get(key) or allowed.get(for_any_game(key))
        if not uses and ("/" in key or key.startswith(FROM_CODES)):
            yield f'Remove "{key}" from {path}: nothing has that code.'
            continue
        try:
            arguments = {argument["name"] for argument in arguments_in(parsed(message))}
        except ValueError as error:
            yield f'Mend "{key}" in {path}. {error}'
            continue
        of_names = VALUES_OF_NAMES.get(key) or VALUES_OF_NAMES.get(f"{key.partition('.')[0]}.", set())
        for argument in sorted(arguments):
            if problem := unsupplied(argument, arguments, uses or [Use(key, of_names, "the SDK")], messages):
                yield f'Mend "{key}" in {path}: {problem}.'


def unsupplied(argument, arguments, uses, messages):
    name, form = argument, ""
    if not any(argument in use.values for use in uses):
        name, _, form = argument.rpartition("_")
    lacking = [use for use in uses if name not in use.values]
    if len(lacking) == len(uses):
        return f"{lacking[0].where} never gives {argument}"
    if lacking and f"{name}_set" not in arguments:
        return f"{lacking[0].where} does not give {name}, so select on {name}_set"
    if form == "each" and f"each.{name}" not in messages:
        return f'add "each.{name}"'
    is_defined = f"seats.{form}" in messages or any(key.startswith(f"{form}.") for key in messages)
    return f"there is no form called {form}" if form and form not in FORMS and not is_defined else ""


@every_language
def test_it_has_a_sound_message_for_every_code_and_for_no_other(language):
    found = list(faults(language, built_in(language).messages))
    assert not found, "\n".join(["See docs/words.md.", *found])


@pytest.mark.parametrize(
    ("key", "message", "fault"),
    [
        ("refusal.must_trump", None, f'Add "refusal.must_trump" to {FOLDER}/es.json. It comes from libs/'),
        ("refusal.needs_five", None, 'Add "refusal.needs_five"'),
        ("error.TABLE_FULL", None, 'Add "error.TABLE_FULL"'),
        ("event.TrickWon", None, 'Add "event.TrickWon"'),
        ("score.most_golds", None, 'Add "score.most_golds"'),
        ("ludo/option.pairs", None, 'Add "option.pairs"'),
        ("notification.tournament_over", None, 'Add "notification.tournament_over"'),
        ("statement.top_up", None, 'Add "statement.top_up"'),
        ("cancelled.KNOCKED_OUT", None, 'Add "cancelled.KNOCKED_OUT"'),
        ("game.mus", None, 'Add "game.mus"'),
        ("refusal.must_sing", "Canta.", 'Remove "refusal.must_sing"'),
        ("poker/refusal.must_trump", "Falla.", 'Remove "poker/refusal.must_trump"'),
        ("refusal.must_trump", "{count, plural, one {una}}", "not an ICU message"),
        ("refusal.must_trump", "Falla con {piece_card}.", "never gives piece_card"),
        ("event.Dealt", "{deal, plural, one {{seat_has}} other {}}", "never gives seat_has"),
        ("event.Dealt", "{dealer_whose}", "no form called whose"),
        ("error.INSUFFICIENT_COINS", "Cuesta {cost}.", "select on cost_set"),
    ],
)
def test_the_check_finds_each_kind_of_fault(key, message, fault):
    messages = {name: text for name, text in (built_in("es").messages | {key: message}).items() if text}
    assert fault in "".join(set(faults("es", messages)) - set(faults("es", built_in("es").messages)))


@every_language
def test_it_has_the_same_keys_and_packs_as_english_and_no_key_twice(language):
    def keys(language):
        pairs = dict(json.loads((ROOT / FOLDER / f"{language}.json").read_bytes(), object_pairs_hook=list))
        return sorted(
            key for key, _ in pairs["messages"] if not key.startswith("seats.")
        )  # grammar is its own

    assert keys(language) == sorted(set(keys("en")))
    assert built_in(language).packs == built_in("en").packs


def test_the_english_names_and_options_are_the_games_own():
    messages = built_in("en").messages
    for game in BUILT_IN.values():
        assert messages[f"game.{game.id}"] == game.name
        for option in (*game.options, game.entry):
            key = f"option.{option.name}"
            assert messages.get(f"{game.id}/{key}", messages.get(key)) == option.description
