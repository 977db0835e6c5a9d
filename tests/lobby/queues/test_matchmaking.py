from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from tapete.v1.lobby_pb2 import BOTS_AFTER_WAIT, BOTS_NOW
from tapete_lobby.model.tickets import Ticket
from tapete_lobby.queues.busy_queues import BusyQueues
from tapete_lobby.queues.matchmaking import Matchmaker
from tapete_rules import GAMES
from tapete_runtime.config.settings import Clocks

CLOCKS = Clocks(short_start=10, bots_after=20, countdown=15, rating_wait=3)


def ticket(player, **fields):
    return Ticket(player=player, request=player, **fields)


def queue(players, **fields):
    return [ticket(player, **fields) for player in players]


def lineups(game, queued, now=0, blocks=(), **rated):
    both_ways = {pair for one, other in blocks for pair in ((one, other), (other, one))}
    tables = Matchmaker(GAMES[game], CLOCKS, both_ways, now, **rated).public_tables(queued)
    return ["".join(seat.player if seat else "-" for seat in table) for table in tables]


def tables(game, queued, now=0, blocks=(), **rated):
    return ["".join(sorted(lineup)) for lineup in lineups(game, queued, now, blocks, **rated)]


def test_full_tables_start_at_once_with_those_who_came_first():
    assert tables("brisca", queue("abcdefghi")) == ["abcd", "efgh"]
    assert tables("solitaire", queue("ab")) == ["a", "b"]


def test_a_table_starts_short_only_after_the_wait_and_at_a_size_that_the_game_has():
    assert tables("cinquillo", queue("abc"), now=9_999) == []
    assert tables("cinquillo", queue("abc"), now=10_000) == ["ab"]
    assert tables("domino", [ticket("a"), *queue("bc", queued_at=9_000)], now=10_000) == ["abc"]
    assert tables("blackjack", queue("a"), now=10_000) == ["a"]
    assert tables("brisca", queue("abc"), now=60_000) == []


def test_a_size_that_is_asked_for_is_had_exactly():
    assert tables("domino", queue("abc", seats=2)) == ["ab"]
    assert tables("domino", [ticket("a"), ticket("b", seats=3), ticket("c")]) == ["abc"]
    assert tables("domino", [*queue("ab", seats=3), ticket("c", seats=2)], now=60_000) == []


def test_bots_come_at_once_or_after_the_wait_and_only_if_no_table_of_people_can_start():
    assert tables("draw2", queue("ab", bots=BOTS_NOW)) == ["---a", "---b"]
    assert tables("draw2", queue("a", bots=BOTS_NOW, seats=2)) == ["-a"]
    assert tables("simon", queue("a", bots=BOTS_NOW)) == ["a"]
    assert tables("brisca", [ticket("a", bots=BOTS_AFTER_WAIT), ticket("b")], now=19_999) == []
    assert tables("brisca", [ticket("a", bots=BOTS_AFTER_WAIT), ticket("b")], now=20_000) == ["---a"]
    assert tables("domino", queue("ab", bots=BOTS_AFTER_WAIT), now=20_000) == ["ab"]


def test_a_room_counts_down_from_its_second_player_and_stops_if_it_empties():
    ana, ben, cy = queue("abc")
    assert (tables("bingo90", [ana], now=1_000), ana.starts_at) == ([], 0)
    assert (tables("bingo90", [ana, ben], now=2_000), ana.starts_at) == ([], 17_000)
    assert (tables("bingo90", [ana, cy], now=16_999), cy.starts_at) == ([], 17_000)
    assert tables("bingo90", [ana, cy], now=17_000) == ["ac"]
    assert (tables("bingo90", [ana], now=17_000), ana.starts_at) == ([], 0)


def test_a_room_starts_when_it_is_full_and_one_of_a_chosen_size_only_then():
    crowd = queue(map(chr, range(0x100, 0x100 + 202)))
    assert list(map(len, tables("bingo90", crowd))) == [200]
    assert [each.starts_at for each in crowd[200:]] == [15_000, 15_000]
    assert tables("bingo90", queue("ab", seats=3), now=60_000) == []
    assert tables("bingo90", queue("abcd", seats=3)) == ["abc"]


def test_partners_wait_for_each_other_and_sit_opposite():
    ana, ben = ticket("a", partner="b"), ticket("b", partner="a")
    assert tables("brisca", [ana, *queue("cde")]) == []
    assert tables("brisca", [ana, ticket("b"), *queue("cd")]) == []
    assert tables("brisca", [*queue("cde"), ana, ben]) == ["abcd"]
    drawn = {lineups("brisca", [ana, *queue("cd"), ben])[0] for _ in range(300)}
    assert drawn == {"acbd", "adbc", "bcad", "bdac", "cadb", "cbda", "dacb", "dbca"}
    with_bots = [ticket("a", partner="b", bots=BOTS_NOW), ticket("b", partner="a", bots=BOTS_NOW)]
    assert lineups("brisca", with_bots)[0] in ("a-b-", "b-a-", "-a-b", "-b-a")


def test_one_player_who_is_alone_does_not_keep_two_pairs_waiting():
    pairs = [ticket(player, partner=partner) for player, partner in ("ab", "ba", "cd", "dc")]
    assert tables("brisca", [ticket("e"), *pairs]) == ["abcd"]
    assert tables("brisca", [ticket("e"), *pairs], blocks=["ad"]) == []
    assert tables("brisca", [ticket("e"), *pairs, ticket("f")]) == ["abef"]


def test_those_who_asked_for_bots_sit_together_when_the_first_ones_wait_is_up():
    first, later = ticket("a", bots=BOTS_AFTER_WAIT), ticket("b", bots=BOTS_AFTER_WAIT, queued_at=19_000)
    assert tables("hearts", [first, later, ticket("c")], now=19_999) == []
    assert tables("hearts", [first, later, ticket("c")], now=20_000) == ["--ab"]
    assert tables("hearts", [first, later], now=20_000, blocks=["ab"]) == ["---a"]
    assert tables("hearts", [first, ticket("c", bots=BOTS_NOW), later], now=20_000) == ["--ab", "---c"]
    sizes = [
        ticket(player, seats=seats, bots=BOTS_AFTER_WAIT) for player, seats in (("a", 3), ("b", 2), ("c", 3))
    ]
    assert tables("domino", sizes, now=20_000) == ["-ac", "-b"]


RATINGS = {"a": 1500, "b": 2100, "c": 1900, "d": 1700, "e": 1590}


def test_whoever_has_waited_longest_takes_the_nearest_rating():
    assert tables("domino", queue("abcde", seats=2), ratings=RATINGS) == ["ae", "bc"]


def test_in_a_thin_queue_nobody_waits_for_a_nearer_rating():
    assert tables("domino", queue("ab", seats=2), ratings=RATINGS) == ["ab"]


def test_in_a_busy_queue_the_gap_widens_until_the_wait_is_over():
    def seated_at(other):
        queued = queue(["a", other], seats=2)
        times = (0, 999, 1000, 1999, 2000, 2999, 3000)
        return next(now for now in times if tables("domino", queued, now, ratings=RATINGS, is_busy=True))

    assert [seated_at(other) for other in "edcb"] == [0, 1000, 2000, 3000]
    matchmakers = [
        Matchmaker(GAMES["domino"], CLOCKS, (), now, RATINGS, True) for now in (0, 1000, 2000, 3000)
    ]
    assert [each.next_change(ticket("a"), 60_000) for each in matchmakers] == [1000, 2000, 3000, 10_000]


def test_a_wait_of_no_time_turns_the_holding_out_off():
    matchmaker = Matchmaker(GAMES["domino"], Clocks(rating_wait=0), (), 0, RATINGS, True)
    assert len(list(matchmaker.public_tables(queue("ab", seats=2)))) == 1


def test_a_queue_is_busy_while_it_has_filled_four_tables_in_ten_seconds():
    queues = BusyQueues()
    for now in (0, 1000, 2000, 3000):
        assert not queues.is_busy("domino", now)
        queues.count("domino", now)
    assert [queues.is_busy(*asked) for asked in (("domino", 10_000), ("domino", 10_001), ("tute", 3000))] == [
        True,
        False,
        False,
    ]


def test_a_block_keeps_two_apart_and_holds_up_nobody_else():
    assert tables("brisca", queue("abcd"), blocks=["ca"]) == []
    assert tables("brisca", queue("abcde"), blocks=["ca"]) == ["abde"]
    assert tables("brisca", queue("abcde"), blocks=["ab", "ac"]) == ["bcde"]
    assert (
        tables("brisca", [ticket("a", partner="b"), ticket("b", partner="a"), *queue("cd")], blocks=["ab"])
        == []
    )


def test_every_order_of_seats_is_drawn():
    assert len({lineups("hearts", queue("abcd"))[0] for _ in range(1000)}) == 24


PLAYERS = "abcdefghijkl"


@given(
    game=st.sampled_from(["brisca", "cinquillo", "draw2"]),
    wishes=st.lists(st.tuples(st.sampled_from([0, 0, 2, 4]), st.booleans()), max_size=len(PLAYERS)),
    blocks=st.lists(st.text(PLAYERS, min_size=2, max_size=2), max_size=6),
    now=st.sampled_from([0, 10_000]),
)
def test_no_queue_gives_a_table_that_breaks_a_wish(game, wishes, blocks, now):
    queued = {}
    for place, (seats, with_neighbour) in enumerate(wishes):
        partner = PLAYERS[place ^ 1] if with_neighbour and GAMES[game].in_pairs else ""
        size = (
            seats if seats in GAMES[game].as_of(1).seats else 0
        )  # later seat counts have queues of their own
        queued[PLAYERS[place]] = ticket(PLAYERS[place], seats=size, partner=partner)
    made = lineups(game, list(queued.values()), now, blocks)
    assert set(Counter("".join(made)).values()) <= {1}
    for table in made:
        assert len(table) in GAMES[game].seats
        assert not any(one != other and one in table and other in table for one, other in blocks)
        for seat, player in enumerate(table):
            assert queued[player].seats in (0, len(table))
            assert queued[player].partner in ("", table[(seat + 2) % len(table)])
