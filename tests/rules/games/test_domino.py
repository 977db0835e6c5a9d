import random
from itertools import chain, pairwise

import pytest

from tapete.games.v1.common_pb2 import Drew, SeatPassed
from tapete_rules import GAMES, JackpotKind
from tapete_rules.testing import dealt, play, random_steps, refusal, seeded, told

SIXES, NO_SIXES = "6-6 6-5 6-1 3-2 1-0", "5-5 5-4 4-3 2-2 2-0"


def late_in_a_deal(*hands, game="domino", boneyard="", scores=None, **options):
    """Seat 0 has the turn, and both ends show a six."""
    match = dealt(game, *[SIXES, NO_SIXES, "6-4 6-3 6-2 6-0 5-3"][: len(hands)], **options)
    play(match, "play 6-6")
    for held, tiles in zip(match.deal.hands, hands, strict=True):
        held[:] = tiles.split()
    match.deal.stock, match.turn, match.elimination.scores = (
        boneyard.split(),
        0,
        list(scores or match.elimination.scores),
    )
    return match


def line_of(match):
    return " ".join(f"{placed.left}|{placed.right}" for placed in match.view(None).line)


@pytest.mark.parametrize("game", ["domino", "domino-express"])
def test_two_to_four_seats_get_five_of_28_tiles_each_and_play_for_a_streak(game):
    view = seeded(game, 4, 0).view(None)
    assert (list(view.hand_sizes), view.boneyard) == ([5, 5, 5, 5], 8)
    assert (GAMES[game].seats, GAMES[game].jackpot) == ((2, 3, 4), JackpotKind.STREAK)


def test_the_highest_double_opens_even_against_a_heavier_tile():
    match = dealt("domino", "6-5 6-4 0-0 3-2 1-0", "1-1 5-4 4-3 2-1 2-0")
    assert (match.waiting_for(), match.legal_moves(1)) == ([1], ["play 1-1"])
    assert [refusal(match, 1, move) for move in ("play 5-4", "play 1-1 left")] == ["must_open_with"] * 2
    assert refusal(match, 0, "play 0-0") == "not_your_turn"


def test_with_no_double_the_heaviest_tile_opens_its_higher_end_to_the_left():
    match = dealt("domino", "6-1 6-0 3-1 3-2 1-0", "5-4 5-0 4-3 2-1 2-0")
    match.play(1, "play 5-4")
    assert line_of(match) == "5|4"


def test_between_equally_heavy_tiles_the_higher_end_opens():
    assert dealt("domino", "5-4 6-0 3-1 3-2 1-0", "6-3 5-0 4-3 2-1 2-0").legal_moves(1) == ["play 6-3"]


def test_the_highest_double_opens_later_deals_too():
    match = late_in_a_deal("6-1", "2-0")
    match.chance.pieces = f"{NO_SIXES} {SIXES}".split()  # seat 1 is dealt first
    play(match, "play 6-1 left")
    assert (match.view(None).deal, match.legal_moves(0)) == (2, ["play 6-6"])


def test_equal_ends_offer_both_and_an_end_must_be_named():
    match = late_in_a_deal("6-1 3-2", "1-0")
    assert match.legal_moves(0) == ["play 6-1 left", "play 6-1 right"]
    assert refusal(match, 0, "play 6-1") == "must_name_end"


def test_a_tile_must_be_held_and_match_its_end():
    match = late_in_a_deal("6-1 3-2", "1-0 2-2")
    assert refusal(match, 0, "play 6-2 left") == "not_in_hand"
    play(match, "play 6-1 left")
    assert refusal(match, 1, "play 1-0 right") == "must_match_end"


def test_tiles_are_turned_to_match_and_may_be_written_either_way_round():
    match = late_in_a_deal("6-1 6-2 3-2", "4-1 2-2")
    steps = play(match, "play 1-6 left", "play 4-1 left", "play 6-2 right")
    assert (steps[0].move, line_of(match), match.view(None).opening) == (
        "play 6-1 left",
        "4|1 1|6 6|6 6|2",
        2,
    )


def test_a_seat_that_can_play_may_not_draw():
    assert refusal(late_in_a_deal("6-1 3-2", "1-0", boneyard="5-5"), 0, "draw") == "must_play"


def test_a_seat_with_nothing_to_play_draws_until_it_has_on_one_clock():
    match = dealt("domino", SIXES, NO_SIXES, then="1-1 6-2")
    play(match, "play 6-6")
    clock = match.clock()
    steps = play(match, "draw")
    assert match.legal_moves(1) == ["draw"]
    assert [list(told(steps, seat, Drew)[0].pieces) for seat in (0, 1)] == [[], ["1-1"]]
    play(match, "draw")
    assert (match.legal_moves(1), match.clock()) == (["play 6-2 left", "play 6-2 right"], clock)


def test_a_seat_that_empties_the_boneyard_in_vain_is_passed():
    match = late_in_a_deal("3-2", "6-1 2-2", boneyard="5-5")
    assert told(play(match, "draw"), None, SeatPassed) == [SeatPassed(seat=0)]
    assert match.waiting_for() == [1]


def test_the_boneyards_last_tile_is_played_if_it_fits():
    match = late_in_a_deal("3-2", "6-1 2-2", boneyard="6-4")
    play(match, "draw")
    assert match.legal_moves(0) == ["play 6-4 left", "play 6-4 right"]


def test_with_block_nobody_draws_and_a_turn_that_comes_straight_back_has_a_new_clock():
    match = dealt("domino", SIXES, NO_SIXES, block=True)
    clock = match.clock()
    assert told(play(match, "play 6-6"), None, SeatPassed) == [SeatPassed(seat=1)]
    assert (match.waiting_for(), refusal(match, 0, "draw")) == ([0], "no_drawing")
    assert match.clock().id != clock.id


def test_a_seat_that_plays_out_adds_nothing_and_the_others_their_own_pips():
    match = late_in_a_deal("6-1", "5-4 2-0", "3-3")
    play(match, "play 6-1 left")
    view = match.view(None)
    lines = [(*line.seats, line.code, line.points) for line in view.last_deal.lines]
    assert lines == [(0, "played_out", 0), (1, "pips", 11), (2, "pips", 6)]
    assert [list(hand.tiles) for hand in view.last_showdown.hands] == [[], ["5-4", "2-0"], ["3-3"]]


@pytest.mark.parametrize("position", [{}, {"block": True, "boneyard": "6-5"}])
def test_a_blocked_deal_goes_to_the_fewest_pips_and_not_the_fewest_tiles(position):
    match = late_in_a_deal("6-1 5-5", "2-0 3-0", "4-4", **position)
    play(match, "play 6-1 left")
    assert (match.elimination.scores, match.view(None).last_showdown.blocked) == ([10, 0, 8], True)


def test_a_deal_is_not_blocked_while_there_are_tiles_to_draw():
    match = late_in_a_deal("6-1 5-5", "2-0", boneyard="4-4 4-3")
    play(match, "play 6-1 left", "draw", "draw")
    assert match.elimination.scores == [0, 17]


def test_seats_that_tie_in_a_blocked_deal_all_add_nothing():
    match = late_in_a_deal("6-1 5-0", "3-2", "4-4")
    play(match, "play 6-1 left")
    assert match.elimination.scores == [0, 0, 8]


@pytest.mark.parametrize(("total", "is_over"), [(21, False), (22, True)])
def test_the_limit_is_30(total, is_over):
    match = late_in_a_deal("6-1", "5-4", scores=[0, total])
    play(match, "play 6-1 left")
    assert (match.outcome() is not None) == is_over


def test_a_seat_over_30_may_rejoin_at_the_highest_total_still_in():
    match = late_in_a_deal("6-1", "5-4", "3-3", scores=[0, 25, 12])
    play(match, "play 6-1 left", "rejoin")
    assert (match.elimination.scores, list(match.view(None).hand_sizes)) == ([0, 18, 18], [5, 5, 5])


def test_a_late_seat_draws_as_it_must_and_plays_its_heaviest_tile():
    match = dealt("domino", SIXES, NO_SIXES, then="1-1 6-2")
    moves = [[step.move for step in match.expire()] for _ in range(3)]
    assert moves == [["play 6-6"], ["draw", "draw", "play 6-2 left"], ["play 6-5 right"]]


def test_in_express_playing_out_beats_holding_the_double_blank():
    match = late_in_a_deal("6-1", "0-0", game="domino-express")
    play(match, "play 6-1 left")
    assert (match.outcome().winners, match.outcome().scores) == ((0,), (0, 0))


def test_in_express_a_tie_in_a_blocked_deal_shares_the_win():
    match = late_in_a_deal("6-1 5-0", "4-4", "3-2", game="domino-express", block=True, boneyard="6-5")
    play(match, "play 6-1 left")
    assert (match.outcome().winners, match.outcome().scores) == ((0, 2), (0, 8, 0))


@pytest.mark.parametrize("block", [False, True])
def test_the_line_always_matches_and_no_tile_is_made_or_lost(block):
    for seed in range(20):
        match = seeded("domino", 2 + seed % 3, seed, {"block": block})
        for _ in random_steps(match, random.Random(seed)):
            line = match.view(None).line
            tiles = [*match.deal.stock, *chain(*match.deal.hands), *(placed.tile for placed in line)]
            assert len(tiles) == len(set(tiles)) == 28
            assert all(one.right == other.left for one, other in pairwise(line))
            assert all(
                sorted(map(int, lying.tile.split("-"))) == sorted((lying.left, lying.right)) for lying in line
            )
