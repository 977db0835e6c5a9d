"""Structured moves say what `legal_moves` says, in every game."""

import random

import pytest

from tapete.games.v1 import moves_pb2 as pb
from tapete_rules import GAMES
from tapete_rules.authoring import FRENCH, SPANISH, Notation
from tapete_rules.structured_moves import expand, spell, structure
from tapete_rules.testing import seeded
from tapete_rules.testing.random_play import MOST_STEPS

CARD, NUMBER, WORD = pb.ARGUMENT_KIND_CARD, pb.ARGUMENT_KIND_NUMBER, pb.ARGUMENT_KIND_WORD
BETS = Notation("bet N", "fold")
THROWS = Notation("throw CARD...", CARD=SPANISH)


def in_game(game, *legal):
    return structure(seeded(game, GAMES[game].seats[0], 0).notation, legal)


def picked(move, rng):
    """As an app does it: a slider for a range, and ticks for a choice."""
    last = move.arguments[-1] if move.arguments else pb.MoveArgument()
    if last.HasField("range"):
        return rng.randrange(last.range.low, last.range.high + 1, last.range.step)
    if last.HasField("choose"):
        return rng.sample(list(last.choose.words), rng.randint(last.choose.least, last.choose.most))
    return None


@pytest.mark.parametrize("game", GAMES)
def test_they_expand_to_the_legal_moves_and_are_enough_to_play_to_the_end(game):
    match, rng, played = seeded(game, GAMES[game].usual_seats, 0), random.Random(0), 0
    for _ in range(MOST_STEPS):
        if match.outcome():
            break
        offers = [structure(match.notation, match.legal_moves(seat)) for seat in range(match.seats)]
        for seat, moves in enumerate(offers):
            assert sorted(text for move in moves for text in expand(move)) == sorted(match.legal_moves(seat))
        if not match.waiting_for() and rng.random() < 0.2:
            match.expire()
        else:
            seat = rng.choice([seat for seat, moves in enumerate(offers) if moves])
            move = rng.choice(offers[seat])
            match.play(seat, spell(move, picked(move, rng)))
            played += 1
    assert match.outcome()
    assert played


def test_hearts_pass_is_three_of_the_hand():
    match = seeded("hearts", 4, 0)
    (move,) = structure(match.notation, match.legal_moves(0))
    hand = sorted(match.view(0).hand, key=FRENCH.index)
    choice = pb.WordChoice(words=hand, least=3, most=3)
    assert move.verb == "pass"
    assert list(move.arguments) == [
        pb.MoveArgument(kind=CARD, name="card", pack=pb.PACK_FRENCH, choose=choice)
    ]


def test_a_blackjack_bet_is_an_even_number_within_the_limits():
    match = seeded("blackjack", 1, 0)
    bet, leave = structure(match.notation, match.legal_moves(0))
    assert bet.arguments[0].range == pb.NumberRange(low=2, high=100, step=2)
    assert leave == pb.StructuredMove(verb="leave")


@pytest.mark.parametrize(
    ("game", "move", "arguments"),
    [
        ("brisca", "play 7c", [(CARD, "card", pb.PACK_SPANISH)]),
        ("remigio", "discard 7c", [(CARD, "card", pb.PACK_FRENCH)]),
        ("belote", "take c", [(pb.ARGUMENT_KIND_SUIT, "suit", pb.PACK_FRENCH)]),
        ("tute", "declare c", [(pb.ARGUMENT_KIND_SUIT, "suit", pb.PACK_SPANISH)]),
        ("tute", "declare tute", [(WORD, "", 0)]),
        ("domino", "play 6-1 left", [(pb.ARGUMENT_KIND_TILE, "tile", 0), (WORD, "", 0)]),
        ("draw2", "play +4 r", [(CARD, "card", 0), (WORD, "colour", 0)]),
        ("draw2", "catch 0", [(pb.ARGUMENT_KIND_SEAT, "seat", 0)]),
        ("dobble", "match 0 12", [(NUMBER, "symbol", 0), (NUMBER, "card", 0)]),
        ("ludo", "move 0 20", [(NUMBER, "piece", 0), (NUMBER, "n", 0)]),
        ("solitaire", "move w t1", [(WORD, "from", 0), (WORD, "to", 0)]),
    ],
)
def test_each_argument_says_what_it_is(game, move, arguments):
    (structured,) = in_game(game, move)
    assert [(each.kind, each.name, each.pack) for each in structured.arguments] == arguments
    assert spell(structured) == move


def test_captures_that_are_not_every_set_of_their_cards_stay_apart():
    legal = ["play 5o take 12c", "play 5o take 3c 7e", "play 1b"]
    assert [spell(move) for move in in_game("escoba", *legal)] == legal


def test_sets_that_repeat_a_card_are_not_taken_for_a_free_choice():
    legal = ["throw 1o 1o", "throw 1o 2o", "throw 1o 3o"]  # as many as there are pairs of three cards
    assert [text for move in structure(THROWS, legal) for text in expand(move)] == legal


def test_only_long_even_runs_are_ranges():
    moves = structure(BETS, [f"bet {amount}" for amount in (1, 5, 10, 15, 20, 25, 27, 29, 9, 8, 7, 6, 4)])
    one, run, *rest = (move.arguments[0] for move in moves)
    assert (one.number, run.range) == (1, pb.NumberRange(low=5, high=25, step=5))
    assert [each.number for each in rest] == [27, 29, 9, 8, 7, 6, 4]


def test_a_move_that_fits_no_form_is_given_as_words():
    (move,) = structure(BETS, ["sing 2 songs"])
    assert ([each.kind for each in move.arguments], spell(move)) == ([WORD, WORD], "sing 2 songs")


def test_a_choice_that_is_not_offered_is_refused_in_words():
    bet, fold = structure(BETS, [*(f"bet {amount}" for amount in range(2, 12, 2)), "fold"])
    (throw,) = structure(THROWS, ["throw 1o", "throw 2o", "throw 1o 2o"])
    assert (spell(bet, 10), spell(throw, ["2o", "1o"])) == ("bet 10", "throw 1o 2o")
    for move, choices, sentence in [
        (bet, [None, 3, 12, "4", 4.0], "from 2 to 10, in steps of 2"),
        (throw, [None, [], ["3o"], ["1o", "1o"], 1, "1o"], "1 to 2 of 1o, 2o"),
        (fold, [0, ["1o"]], "nothing to choose"),
    ]:
        for choice in choices:
            with pytest.raises(ValueError, match=sentence):
                spell(move, choice)
