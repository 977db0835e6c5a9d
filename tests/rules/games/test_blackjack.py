import random
from collections import Counter

import pytest

from tapete.games.v1 import blackjack_pb2 as pb
from tapete_rules import GAMES, Chips, new_match
from tapete_rules.pieces.cards import FRENCH
from tapete_rules.testing import Stacked, play, random_steps, refusal, told


def table(*buy_ins, **options):
    return GAMES["blackjack"].start(len(buy_ins), Stacked(), options, buy_ins)


def deal(match, *hands, dealer, then="", bet=10):
    """Every seat that is asked bets, and gets these cards. The dealer's second card is the hole card."""
    pairs = [cards.split() for cards in (*hands, dealer)]
    match.chance.pieces = [pair[place] for place in (0, 1) for pair in pairs] + then.split()
    return play(match, *[f"bet {bet}"] * len(match.waiting_for()))


def blackjack(*hands, chips=100, **cards):
    match = table(*[chips] * len(hands))
    deal(match, *hands, **cards)
    return match


def results(match, seat=0):
    hands = match.view(None).last_round.payouts[seat].hands
    return [pb.BlackjackResult.Name(hand.result).removeprefix("BLACKJACK_RESULT_") for hand in hands]


def chips(match):
    return list(match.view(None).scores)


def dealers_cards(match):
    return " ".join(match.view(None).last_round.dealer.cards)


def test_all_seats_bet_at_once_on_one_clock():
    match = table(100, 100, 100)
    clock = match.clock()
    match.play(1, "bet 10")
    assert (match.waiting_for(), match.clock()) == ([0, 2], clock)
    assert (match.legal_moves(1), refusal(match, 1, "bet 20")) == ([], "already_bet")
    assert [seat.chips for seat in match.view(0).seats] == [100, 90, 100]


def test_a_bet_is_even_within_the_limits_and_within_the_seats_chips():
    match = table(100, 9, min_bet=4, max_bet=12)
    assert match.legal_moves(0) == ["bet 4", "bet 6", "bet 8", "bet 10", "bet 12", "leave"]
    assert match.legal_moves(1) == ["bet 4", "bet 6", "bet 8", "leave"]
    codes = [refusal(match, 1, f"bet {amount}") for amount in (2, 14, 5, 10)]
    assert codes == ["outside_limits", "outside_limits", "must_bet_even", "too_few_chips"]


def test_the_usual_table_is_from_2_to_100_for_50_rounds_with_1000_chips():
    match = new_match("blackjack", seats=1, seed=b"")
    assert match.legal_moves(0) == [*(f"bet {amount}" for amount in range(2, 101, 2)), "leave"]
    assert (match.view(0).rounds, chips(match)) == (50, [1000])


@pytest.mark.parametrize("options", [{"min_bet": 3}, {"max_bet": 99}, {"min_bet": 102}])
def test_limits_are_even_and_in_order(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        table(100, **options)


@pytest.mark.parametrize(
    ("hand", "total", "soft"),
    [
        ("2c 9d", 11, False),
        ("jc qd", 20, False),
        ("kc 7d", 17, False),
        ("ac 6d", 17, True),
        ("ac ad", 12, True),
    ],
)
def test_pictures_count_10_and_an_ace_11_while_it_can(hand, total, soft):
    shown = blackjack(hand, dealer="9s 9h").view(0).seats[0].hands[0]
    assert (shown.total, shown.soft) == (total, soft)


def test_an_ace_drops_to_1_rather_than_bust_the_hand():
    match = blackjack("ac 6d", dealer="9s 9h", then="9c")
    play(match, "hit")
    shown = match.view(0).seats[0].hands[0]
    assert (shown.total, shown.soft, match.legal_moves(0)) == (16, False, ["hit", "stand"])


def test_seats_play_in_order_each_on_a_clock_of_its_own():
    match = blackjack("2c 3c", "2d 3d", dealer="9s 9h", then="4c")
    clock = match.clock()
    assert (match.view(1).turn, refusal(match, 1, "hit")) == (0, "not_your_turn")
    assert [refusal(match, 0, move) for move in ("insure", "decline")] == ["not_now", "not_now"]
    play(match, "hit")
    assert match.clock() == clock
    play(match, "stand")
    assert match.waiting_for() == [1]
    assert match.clock().id != clock.id


@pytest.mark.parametrize(
    ("hand", "dealer", "then", "result", "after"),
    [
        ("10c 9c", "10s 8s", "", "WON", 110),
        ("10c 8c", "10s 8s", "", "PUSH", 100),
        ("10c 7c", "10s 8s", "", "LOST", 90),
        ("10c 2c", "10s 6s", "6h", "WON", 110),
    ],
)
def test_the_nearer_to_21_wins_even_money(hand, dealer, then, result, after):
    match = blackjack(hand, dealer=dealer, then=then)
    play(match, "stand")
    assert (results(match), chips(match)) == ([result], [after])


def test_a_bust_hand_loses_even_when_the_dealer_busts_too():
    match = blackjack("10c 6c", "10d 2d", dealer="10s 6s", then="6d 6h")
    play(match, "hit", "stand")
    assert (results(match), chips(match)) == (["BUST"], [90, 110])


@pytest.mark.parametrize(
    ("dealer", "draws"),
    [("10s 7s", ""), ("6s as", ""), ("10s 6s", "ah"), ("5s as", "10h 2h"), ("2s 4s", "ah")],
)
def test_the_dealer_draws_to_16_and_stands_on_every_17(dealer, draws):
    match = blackjack("10c 10d", dealer=dealer, then=f"{draws} 2c")
    play(match, "stand")
    assert dealers_cards(match) == f"{dealer} {draws}".strip()


def test_the_dealer_draws_nothing_when_no_hand_is_left_to_beat():
    match = blackjack("10c 6c", "ad kd", dealer="2s 3s", then="kc")
    play(match, "hit")
    assert dealers_cards(match) == "2s 3s"


def test_a_hand_of_21_stands_by_itself_even_a_soft_one():
    match = blackjack("ac 5c", "10d 5d", "2h 3h", dealer="9s 9h", then="5h 6h")
    play(match, "hit", "hit")
    assert match.waiting_for() == [2]


def test_a_blackjack_pays_3_to_2_and_beats_a_drawn_21():
    match = blackjack("ac kc", "10d 5d", dealer="10s 5s", then="6d 6s")
    play(match, "hit")
    assert (results(match, 0), results(match, 1), chips(match)) == (["BLACKJACK"], ["PUSH"], [115, 100])


def test_the_dealers_blackjack_ties_with_a_blackjack_and_beats_a_drawn_21():
    match = blackjack("ac kc", "10d 5d", dealer="10s as", then="6d")
    play(match, "hit")
    assert (results(match, 0), results(match, 1), chips(match)) == (["PUSH"], ["DEALER_BLACKJACK"], [100, 90])


@pytest.mark.parametrize(("up", "hole", "answers"), [("as", "ks", ["decline"] * 2), ("ks", "as", [])])
def test_nothing_tells_of_a_dealers_blackjack_until_all_seats_have_played(up, hole, answers):
    seen = []
    for hidden in hole, "5s":
        match = table(100, 100)
        steps = deal(match, "2c 3c", "2d 3d", dealer=f"{up} {hidden}") + play(match, *answers, "stand")
        seen.append((steps, match.view(1), match.view(None), match.legal_moves(1), match.clock()))
        assert told(play(match, "stand"), 0, pb.BlackjackHoleShown) == [pb.BlackjackHoleShown(card=hidden)]
    assert seen[0] == seen[1]


def test_a_double_stakes_the_bet_again_for_exactly_one_card():
    match = blackjack("2c 3c", dealer="10s 6s", then="2d ks")
    play(match, "double")
    (hand,) = match.view(0).last_round.payouts[0].hands
    assert (list(hand.cards), hand.bet, hand.net, chips(match)) == (["2c", "3c", "2d"], 20, 20, [120])


def test_after_a_hit_it_is_too_late_to_double_or_split():
    match = blackjack("2c 2d", dealer="9s 9h", then="2h")
    play(match, "hit")
    assert [refusal(match, 0, move) for move in ("double", "split")] == ["first_two_cards_only"] * 2


def test_equal_values_split_and_others_do_not():
    assert blackjack("10c kd", dealer="9s 9h").legal_moves(0) == ["hit", "stand", "double", "split"]
    assert refusal(blackjack("9c 10d", dealer="9s 9h"), 0, "split") == "not_a_pair"


def test_split_hands_each_get_a_card_and_are_played_and_paid_apart_and_may_double():
    match = blackjack("8c 8d", dealer="10s 9s", then="3c 10d kc")
    play(match, "split")
    assert [list(hand.cards) for hand in match.view(0).seats[0].hands] == [["8c", "3c"], ["8d", "10d"]]
    play(match, "double")
    assert (match.view(0).hand_in_play, match.view(0).seats[0].chips) == (1, 70)
    play(match, "stand")
    assert (results(match), chips(match)) == (["WON", "LOST"], [110])


def test_a_seat_splits_up_to_four_hands():
    match = blackjack("8c 8d", dealer="10s 9s", then="8h 2c 8s 3c 8c 4c")
    play(match, "split", "split", "split")
    assert (len(match.view(0).seats[0].hands), refusal(match, 0, "split")) == (4, "too_many_hands")


def test_split_aces_get_one_card_each_and_neither_split_again_nor_double():
    match = blackjack("ac ad", dealer="10s 7s", then="ah 5c")
    play(match, "split")
    assert (results(match), chips(match)) == (["LOST", "LOST"], [80])


@pytest.mark.parametrize(("hand", "then"), [("ac ad", "kc kd"), ("kc kd", "ac ad")])
def test_21_after_a_split_is_no_blackjack(hand, then):
    match = blackjack(hand, dealer="10s 7s", then=then)
    play(match, "split")
    assert (results(match), chips(match)) == (["WON", "WON"], [120])


@pytest.mark.parametrize(
    ("then", "moves"),
    [
        ("2c", ["double"]),
        ("kc", ["double"]),
        ("3c 3d kc kd", ["split", "double", "double"]),
        ("7c 7d kc kd", ["split", "hit", "double"]),
    ],
)
def test_a_dealers_blackjack_takes_only_the_original_bet_even_from_bust_hands(then, moves):
    match = blackjack("8c 8d", dealer="10s as", then=then)
    play(match, *moves)
    assert chips(match) == [90]


def test_insurance_is_offered_to_all_bettors_at_once_against_an_ace_only():
    match = blackjack("ac kc", "2d 3d", dealer="as 9s")
    assert (match.waiting_for(), match.legal_moves(0)) == ([0, 1], ["insure", "decline"])
    assert refusal(match, 1, "hit") == "not_now"
    assert "insure" not in blackjack("2d 3d", dealer="ks as").legal_moves(0)


@pytest.mark.parametrize(("hole", "insurance_net", "after"), [("ks", 10, 100), ("7s", -5, 105)])
def test_insurance_costs_half_the_bet_and_pays_2_to_1(hole, insurance_net, after):
    match = blackjack("10c 10d", dealer=f"as {hole}")
    play(match, "insure")
    assert (match.view(0).seats[0].insurance, match.view(0).seats[0].chips) == (5, 85)
    play(match, "stand")
    assert (match.view(0).last_round.payouts[0].insurance_net, chips(match)) == (insurance_net, [after])


@pytest.mark.parametrize("hole", ["ks", "7s"])
def test_an_insured_blackjack_makes_even_money_either_way(hole):
    match = blackjack("ac kc", dealer=f"as {hole}")
    play(match, "insure")
    assert chips(match) == [110]


def test_doubling_splitting_and_insuring_need_the_chips():
    match = blackjack("8c 8d", dealer="as 9s", chips=14)
    assert (match.legal_moves(0), refusal(match, 0, "insure")) == (["decline"], "too_few_chips")
    match = blackjack("8c 8d", dealer="as 9s", chips=24)
    play(match, "insure")
    assert [refusal(match, 0, move) for move in ("double", "split")] == ["too_few_chips"] * 2
    assert "split" in blackjack("8c 8d", dealer="9s 9h", chips=20).legal_moves(0)


def test_six_decks_are_shuffled_before_each_round():
    match = table(100)
    for _ in range(2):
        deal(match, "ac ac", dealer="ac ac", then="ac ac")
        play(match, "decline")
        assert Counter(match.shoe) == {**dict.fromkeys(FRENCH, 6), "ac": 2}
        play(match, "split")


def test_a_late_seat_declines_and_stands_on_every_hand():
    match = blackjack("8c 8d", "2d 3d", dealer="as 9s", then="2c 3c")
    assert [step[:3] for step in match.expire()] == [(0, "decline", True), (1, "decline", True)]
    play(match, "split")
    assert [step[:2] for step in match.expire()] == [(0, "stand"), (0, "stand")]
    assert match.waiting_for() == [1]


def test_a_late_bettor_sits_the_round_out_and_may_only_leave():
    match = table(100, 100)
    match.chance.pieces = ["2c", "9s", "3c", "9h"]
    match.play(1, "bet 10")
    assert match.default_move(0) is None
    assert [step[:3] for step in match.expire()] == [(0, "timeout", True)]
    assert (match.waiting_for(), match.legal_moves(0), refusal(match, 0, "bet 10")) == (
        [1],
        ["leave"],
        "not_now",
    )
    clock = match.clock()
    match.play(0, "leave")
    assert (match.cashed_out(), match.waiting_for(), match.clock()) == ({0: 100}, [1], clock)


def test_a_seat_leaves_after_three_late_bets_in_a_row_and_a_bet_starts_the_count_again():
    match = table(100)
    match.expire()
    match.expire()
    deal(match, "ac kc", dealer="9s 9h")
    match.expire()
    match.expire()
    assert (match.cashed_out(), match.view(0).round) == ({}, 6)
    gone = pb.BlackjackCashedOut(seat=0, chips=115, exit=pb.BLACKJACK_EXIT_ABSENT)
    assert told(match.expire(), None, pb.BlackjackCashedOut) == [gone]
    assert (match.cashed_out(), match.outcome().prizes) == ({0: 115}, (Chips(0, 115),))


def test_a_seat_that_leaves_is_paid_its_chips_and_the_others_play_on():
    match = table(100, 70)
    match.play(0, "leave")
    assert (match.cashed_out(), refusal(match, 0, "bet 10")) == ({0: 100}, "cashed_out")
    deal(match, "ac kc", dealer="9s 9h")
    assert (match.waiting_for(), match.outcome()) == ([1], None)
    match.play(1, "leave")
    assert (match.outcome().winners, match.outcome().prizes) == ((1,), (Chips(0, 100), Chips(1, 85)))


def test_a_seat_cannot_walk_off_with_its_bet_and_the_house_finishes_its_round():
    match = blackjack("10c 6c", dealer="as 9s")
    assert refusal(match, 0, "leave") == "must_finish_round"
    moves = []
    while move := match.parting_move(0):
        moves += [step.move for step in match.play(0, move)]
    assert (moves, match.cashed_out()) == (["decline", "stand", "leave"], {0: 90})


def test_standing_chips_change_only_when_a_round_is_paid():
    match = blackjack("5c 6c", "2d 3d", dealer="10s 7s", then="kc")
    play(match, "double")
    assert match.standing_chips() == {0: 100, 1: 100}
    play(match, "stand")
    assert match.standing_chips() == {0: 120, 1: 90}


def test_a_seat_that_cannot_bet_is_out_with_what_it_has_and_nobody_need_win():
    match = table(19, 10, min_bet=10)
    deal(match, "10c 7c", "10d 6d", dealer="10s 8s")
    play(match, "stand", "stand")
    assert (match.cashed_out(), match.outcome().winners) == ({0: 9, 1: 0}, ())


def test_a_seat_that_cannot_bet_is_out_while_the_others_play_on():
    match = table(19, 20, min_bet=10)
    deal(match, "10c 7c", "10d 6d", dealer="10s 8s")
    play(match, "stand", "stand")
    assert (match.cashed_out(), match.waiting_for()) == ({0: 9}, [1])


@pytest.mark.parametrize("buy_ins", [(9,), (100, 9)])
def test_nobody_sits_down_with_less_than_the_lowest_bet(buy_ins):
    with pytest.raises(ValueError, match=r"entries: buy_in must be at least min_bet \(10\), not 9"):
        table(*buy_ins, min_bet=10)


def test_the_match_ends_after_its_rounds_and_the_largest_buy_in_fits():
    match = table(10**12, rounds=2)
    for _ in range(2):
        assert match.outcome() is None
        deal(match, "ac kc", dealer="9s 9h")
    assert (match.outcome().winners, chips(match)) == ((0,), [10**12 + 30])


def test_short_stacks_never_stake_what_they_lack_and_the_rounds_add_up_to_the_chips():
    for seed in range(60):
        buy_ins = [2, 31, 60, 100, 200]
        match = new_match("blackjack", seats=5, seed=bytes([seed]), entries=buy_ins, options={"max_bet": 40})
        expected, gone = dict(enumerate(buy_ins)), {}
        for steps in random_steps(match, random.Random(seed)):
            for paid in told(steps, None, pb.BlackjackRound):
                for payout in paid.payouts:
                    expected[payout.seat] += payout.insurance_net + sum(hand.net for hand in payout.hands)
            assert match.standing_chips() == expected
            assert min(seat.chips for seat in match.view(None).seats) >= 0
            assert gone.items() <= match.cashed_out().items()
            gone = match.cashed_out()
