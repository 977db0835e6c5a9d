import pytest

from tapete.games.v1 import mus_pb2
from tapete.games.v1.common_pb2 import DealScore, Reshuffled
from tapete.games.v1.mus_pb2 import MusDiscarded, MusHandsShown, MusRoundBegan
from tapete_rules.pieces.cards import SPANISH
from tapete_rules.testing import dealt, play, random_match, refusal, told

# Seat 0 has the best Big, and seat 1 the best Small. Nobody has pairs or game; seat 2 has the Point, with 28.
PLAIN = ("12 7 5 4", "1 2 3 4", "11 7 6 5", "10 6 2 1")
# All have pairs and game. Seat 0: a pair, 31. Seat 1: medias, 37. Seat 2: duples, 32. Seat 3: a pair, 34.
RICH = ("12 12 7 4", "11 11 11 7", "10 10 6 6", "12 10 7 7")
PASSES = ["pass"] * 4


def mus(hands=PLAIN, points=(0, 0), **options):
    """Hands are written as ranks, each card taking the next free suit. Seat 0 is the first seat."""
    suits = {rank: iter("oceb") for hand in hands for rank in hand.split()}
    cards = [" ".join(rank + next(suits[rank]) for rank in hand.split()) for hand in hands]
    match = dealt("mus", *cards, **options)
    match.tally.running = list(points) * 2
    return match


def at(round_, *args, **options):
    """Everyone has passed up to this round."""
    match = mus(*args, **options)
    play(match, "cut")
    while match.view(None).rounds[-1].round != mus_pb2.MusRound.Value(f"MUS_ROUND_{round_.upper()}"):
        play(match, "pass")
    return match


def speakers(match, *moves):
    return [step.seat for step in play(match, *moves)]


def counted(match, *moves):
    """After these moves everyone passes. The deal's lines as (code, round or seat, pair, points)."""
    play(match, *moves)
    while not match.view(None).HasField("last_deal"):
        play(match, "pass")
    return [
        (line.code, about(line.params), line.seats[0], line.points)
        for line in match.view(None).last_deal.lines
    ]


def about(params):
    return params["round"].text if "round" in params else params["seat"].number if "seat" in params else None


def exchange(match, count):
    steps = play(match, *["mus"] * 4)
    return steps + play(match, *(f"discard {' '.join(match.view(seat).hand[:count])}" for seat in range(4)))


def test_seats_ask_for_mus_in_turn_and_one_cut_starts_the_betting_with_the_first_seat():
    match = mus()
    assert (match.view(None).hand_sizes, match.legal_moves(0)) == ([4] * 4, ["mus", "cut"])
    assert (refusal(match, 0, "bet 2"), refusal(match, 1, "cut")) == ("not_now", "not_your_turn")
    assert speakers(match, "mus", "mus", "cut", "pass") == [0, 1, 2, 0]
    assert match.view(None).rounds[0].round == mus_pb2.MUS_ROUND_BIG


def test_after_four_mus_a_seat_discards_from_one_to_four_of_its_cards():
    match = mus()
    play(match, *["mus"] * 4)
    assert sorted(move.count(" ") for move in match.legal_moves(0)) == [1] * 4 + [2] * 6 + [3] * 4 + [4]
    codes = [refusal(match, 0, move) for move in ("discard", "discard 1o", "discard 12o 12o", "cut")]
    assert codes == ["unreadable", "not_in_hand", "repeated_card", "not_now"]


def test_discards_are_secret_and_new_cards_come_when_all_four_have_thrown():
    match = mus()
    match.chance.pieces = ["12c", "12e", "12b"]
    steps = play(match, *["mus"] * 4, "discard 5o 4o", "discard 1o", "discard 11o")
    assert told(steps, 0, MusDiscarded)[0].cards == ["4o", "5o"]
    assert told(steps, 2, MusDiscarded)[0] == MusDiscarded(seat=0, count=2)
    assert match.view(0).hand == ["12o", "7o"]
    play(match, "discard 10o")
    assert (match.view(0).hand, match.view(1).hand[-1]) == (["12o", "7o", "12c", "12e"], "12b")
    assert (match.legal_moves(0), match.view(None).discarded) == (["mus", "cut"], [2, 1, 1, 1])


def test_an_empty_stock_is_rebuilt_from_the_discards():
    match = mus()
    assert told(exchange(match, 4), None, Reshuffled) == []
    assert told(exchange(match, 4), None, Reshuffled) == [Reshuffled(stock=32)]
    assert (match.view(None).hand_sizes, match.view(None).stock) == ([4] * 4, 24)


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_play_starts_after_the_tenth_exchange_with_every_card_accounted_for(count):
    match = mus()
    for _ in range(10):
        exchange(match, count)
        held = [card for seat in range(4) for card in match.view(seat).hand]
        assert (len(held), sorted(held + match.deal.stock + match.discards)) == (16, sorted(SPANISH))
    assert "bet 2" in match.legal_moves(0)


def test_when_nobody_bets_big_small_and_point_pay_one_each():
    assert counted(at("big")) == [("no_bet", "big", 0, 1), ("no_bet", "small", 1, 1), ("point", None, 0, 1)]


def test_every_tie_goes_to_the_seat_nearest_after_the_dealer():
    match = mus(("12 11 10 1",) * 4)
    match.deal.dealer, match.turn = 0, 1
    assert {pair for _, _, pair, _ in counted(match, "cut")} == {1}


def test_a_tie_between_later_seats_goes_to_the_earlier_not_to_the_first_seats_pair():
    assert counted(at("big", ("4 4 5 6", "12 12 7 1", "12 12 7 1", "4 4 5 6")))[0] == ("no_bet", "big", 1, 1)


def test_a_bet_is_from_2_to_40():
    match = at("big")
    assert match.legal_moves(0) == ["pass", *(f"bet {n}" for n in range(2, 41)), "ordago"]
    assert {refusal(match, 0, move) for move in ("bet 1", "bet 41")} == {"outside_limits"}
    assert {refusal(match, 0, move) for move in ("see", "raise 2")} == {"no_bet_yet"}


def test_a_bet_is_passed_seen_or_raised_by_2_to_40():
    match = at("big")
    play(match, "bet 39")
    assert match.legal_moves(1) == ["pass", "see", *(f"raise {n}" for n in range(2, 41)), "ordago"]
    assert (refusal(match, 1, "bet 2"), refusal(match, 1, "raise 1")) == ("must_answer_bet", "outside_limits")


@pytest.mark.parametrize("bets", [["bet 40"], ["bet 38", "raise 2"], ["bet 39", "raise 40"]])
def test_a_total_of_40_or_more_is_raised_only_by_ordago(bets):
    match = at("big")
    play(match, *bets)
    (seat,) = match.waiting_for()
    assert (match.legal_moves(seat), refusal(match, seat, "raise 2")) == (
        ["pass", "see", "ordago"],
        "only_ordago",
    )


def test_an_ordago_is_only_seen_or_passed():
    match = at("big")
    play(match, "ordago")
    assert (match.legal_moves(1), refusal(match, 1, "ordago")) == (["pass", "see"], "must_answer_ordago")


def test_both_opponents_are_asked_from_the_first_seat_on_even_if_they_passed():
    match = at("big")
    assert speakers(match, "pass", "pass", "bet 2", "pass", "raise 2", "pass", "pass") == [
        0,
        1,
        2,
        1,
        3,
        0,
        2,
    ]


def test_one_opponent_sees_for_the_pair_and_the_bet_waits_for_the_count():
    match = at("big")
    play(match, "pass", "bet 5", "see")
    view = match.view(None)
    assert (view.rounds[-1].round, match.waiting_for(), view.scores) == (
        mus_pb2.MUS_ROUND_SMALL,
        [0],
        [0] * 4,
    )
    assert counted(match)[:2] == [("bet_seen", "big", 0, 5), ("no_bet", "small", 1, 1)]


@pytest.mark.parametrize(
    ("bets", "points"),
    [
        (["bet 30"], [1, 0]),
        (["ordago"], [1, 0]),
        (["bet 2", "raise 5"], [0, 2]),
        (["bet 2", "raise 5", "raise 9"], [7, 0]),
        (["bet 6", "ordago"], [0, 6]),
    ],
)
def test_a_refusal_pays_at_once_1_or_what_stood_before_the_raise(bets, points):
    match = at("big")
    play(match, *bets, "pass")
    assert match.view(None).scores == [0] * 4
    play(match, "pass")
    assert match.view(None).scores == points * 2


def test_a_refused_big_is_not_counted_again_for_either_pair():
    lines = counted(at("big"), "pass", "bet 2")
    assert [line for line in lines if line[1] == "big"] == [("bet_refused", "big", 1, 1)]


def test_a_refusal_that_reaches_the_target_ends_the_match_with_no_hand_shown():
    match = at("big", points=(39, 39))
    assert told(play(match, "pass", "bet 2", "pass", "pass"), None, MusHandsShown) == []
    assert (match.outcome().winners, match.view(None).HasField("last_hands")) == ((1, 3), False)


def test_holders_of_pairs_are_announced_after_small_and_only_they_speak():
    match = at("small", ("12 7 5 4", "1 2 3 4", "11 11 5 4", "10 6 1 1"))
    assert len(match.view(None).rounds) == 2
    announced = MusRoundBegan(round=mus_pb2.MUS_ROUND_PAIRS, seats=[2, 3])
    assert told(play(match, *PASSES), None, MusRoundBegan) == [announced]
    assert (match.view(None).rounds[2].seats, refusal(match, 0, "bet 2")) == ([2, 3], "no_holding")
    assert speakers(match, "bet 2", "pass") == [2, 3]
    assert match.view(None).scores == [1, 0, 1, 0]


def test_a_pair_that_alone_holds_pairs_or_game_scores_them_with_no_betting_and_no_point():
    match = at("small", ("12 12 7 4", "1 2 3 4", "5 5 5 6", "10 6 2 1"))
    play(match, *PASSES)
    assert match.view(None).deal == 2
    assert counted(match)[2:] == [("pairs", 0, 0, 1), ("pairs", 2, 0, 2), ("game", 0, 0, 3)]


def test_pairs_and_game_pay_the_seen_bet_and_both_winners_worth_and_the_losers_nothing():
    assert counted(at("pairs", RICH), "bet 4", "see", "bet 3", "see")[2:] == [
        ("bet_seen", "pairs", 0, 4),
        ("pairs", 0, 0, 1),
        ("pairs", 2, 0, 3),
        ("bet_seen", "game", 1, 3),
        ("game", 1, 1, 1),
        ("game", 3, 1, 1),
    ]


def test_bettors_who_are_refused_score_their_own_worth_though_they_hold_the_worse_cards():
    lines = counted(at("pairs", RICH), "pass", "bet 2", "pass", "pass", "bet 2")
    assert lines[:2] == [("bet_refused", "pairs", 1, 1), ("bet_refused", "game", 0, 1)]
    assert lines[4:] == [("pairs", 1, 1, 2), ("pairs", 3, 1, 1), ("game", 0, 0, 3), ("game", 2, 0, 2)]


def test_with_no_game_all_four_bet_on_point_which_pays_the_bet_and_one():
    match = at("point")
    assert speakers(match, "pass", "pass", "pass", "bet 6", "see") == [0, 1, 2, 3, 0]
    assert counted(match)[2:] == [("bet_seen", "point", 0, 6), ("point", None, 0, 1)]


def test_a_refused_point_pays_the_bettors_one_at_once_and_one_at_the_count():
    lines = counted(at("point"), "pass", "bet 2")
    assert (lines[0], lines[-1]) == (("bet_refused", "point", 1, 1), ("point", None, 1, 1))


def test_a_seen_ordago_decides_the_match_at_once_whatever_was_bet_before():
    match = at("big", points=(39, 3))
    steps = play(match, "bet 40", "see", "ordago", "see")
    assert told(steps, None, MusHandsShown)[0].hands[1].cards == ["1o", "2o", "3o", "4c"]
    assert (match.outcome().winners, match.outcome().scores) == ((1, 3), (39, 40, 39, 40))


def test_the_count_stops_when_a_pair_reaches_the_target():
    match = at("big", points=(39, 39))
    assert counted(match, *PASSES, "bet 20", "see") == [("no_bet", "big", 0, 1)]
    assert (match.outcome().winners, match.outcome().scores) == ((0, 2), (40, 39, 40, 39))


def test_short_of_the_target_the_hands_stay_on_show_and_the_deal_moves_on():
    match = at("big")
    counted(match)
    view = match.view(None)
    assert (view.scores, view.dealer, match.legal_moves(1)) == ([2, 1, 2, 1], 0, ["mus", "cut"])
    assert (view.last_hands.hands[0].cards, view.rounds) == (["12o", "7o", "5o", "4o"], [])


def test_the_target_is_an_option():
    match = at("big", target=2)
    counted(match)
    assert match.outcome().winners == (0, 2)


def test_after_fifty_deals_the_higher_score_wins():
    match = at("big", points=(0, 5))
    match.deal.number = 50
    counted(match)
    assert match.outcome().winners == (1, 3)


def test_traditionally_31_beats_37_and_32_is_worth_two():
    assert counted(at("game", RICH, traditional=True))[-2:] == [("game", 0, 0, 3), ("game", 2, 0, 2)]


def test_a_late_seat_cuts_discards_its_lowest_card_and_passes():
    match = mus()
    assert match.default_move(0) == "cut"
    play(match, *["mus"] * 4)
    assert match.default_move(0) == "discard 4o"
    match = at("big")
    play(match, "ordago")
    assert match.default_move(1) == "pass"


@pytest.mark.parametrize("traditional", [False, True])
def test_the_lines_add_up_and_only_the_winners_reach_the_target(traditional):
    for seed in range(30):
        match, steps = random_match("mus", 4, seed, {"traditional": traditional})
        lines = [line for score in told(steps, None, DealScore) for line in score.lines]
        totals = [sum(line.points for line in lines if seat in line.seats) for seat in range(4)]
        assert tuple(totals) == match.outcome().scores
        assert tuple(seat for seat in range(4) if totals[seat] >= 40) == match.outcome().winners
