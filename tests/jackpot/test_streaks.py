import asyncio
import random

import pytest

from tapete.v1 import jackpot_pb2 as pb
from tapete_jackpot.service import SERVICE
from tapete_jackpot.stored_streaks import StoredStreaks
from tapete_log.jackpots.arrivals import arrive
from tapete_log.jackpots.pools import Pool
from tapete_log.jackpots.streaks import Streaks, waiting_of
from tapete_log.rulings import RULINGS
from tapete_runtime.auth.tokens import Role
from tests.money import refusal, replica_of, serving
from tests.streak_cases import CASES, WIN, awards_by_the_rule_book, numbered, orders_of, play, random_history


async def streaks_of(money, player, seats=2):
    answer = await money.call(
        money.jackpot.ListStreaks, pb.ListStreaksRequest(seats=seats), Role.PLAYER, player
    )
    return {f"{each.game}:{each.stake}": (each.wins, each.opponents) for each in answer.streaks}


def awards_in(journal):
    awards = [entry for entry in journal.of("pool_entry") if entry["kind"] == "award"]
    assert len({entry["table"] for entry in awards}) == len(awards)
    return {entry["table"]: set(entry["prizes"]) for entry in awards}


async def test_every_case_with_results_twice_late_out_of_order_and_across_a_restart(settings):
    arrivals, awards, wins_left = [], {}, {}
    for number, case in enumerate(CASES.values()):
        for order in range(4):
            prefix = f"{number}-{order}-"
            arrivals.append(orders_of(numbered(case.history, prefix))[order])
            awards |= {prefix + table: {prefix + each for each in won} for table, won in case.awards.items()}
            wins_left[prefix + "a"] = case.wins_left

    for steps in (range(4), range(3, 10)):
        async with serving(settings, SERVICE) as money:
            for step in steps:
                due = [matches[step] for matches in arrivals if step < len(matches)]
                await money.tell_jackpot(*due, *due[::2])
            if steps.start:
                assert awards_in(await money.journal()) == awards
                for player, wins in wins_left.items():
                    assert (await streaks_of(money, player)).get("domino:100", (0, 0))[0] == wins, player
                assert (await money.journal(2)).of("waiting") == []


def assert_replays(journal, matches):
    """With every tally and result in memory, as the audit has them."""
    by_table, pools, streaks, due = {match.table_id: match for match in matches}, {}, Streaks(), []
    assert journal[1]["type"] == "rulings"
    for position, record in enumerate(journal[2:-1], 2):
        assert record["position"] == position
        if record["type"] == "arrival":
            assert due == []
            due = arrive(by_table.pop(record["table"]), pools, streaks, RULINGS)
        elif record["kind"] == "terms":
            pools[record["pool"]] = Pool(pool=record["pool"])
            pools[record["pool"]].set_terms(record["start"], record["ceiling"], "", "", RULINGS)
        else:
            assert record | {"position": 0, "at": 0} == due.pop(0).model_dump()
    assert (due, by_table) == ([], {})


async def test_a_shuffled_history_is_journalled_as_the_audit_replays_it(settings):
    chance = random.Random(4)
    matches = random_history(chance, 240)
    late = sorted(matches, key=lambda match: match.ended_ms + chance.expovariate(1 / 15))
    async with serving(settings, SERVICE) as money:
        for start in range(0, len(late), 5):
            await money.tell_jackpot(*late[start : start + 7])
        journal = await money.journal()
    assert awards_in(journal) == awards_by_the_rule_book(matches) != {}
    assert_replays(journal, matches)


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
async def test_two_replicas_given_the_same_results_count_each_once(settings):
    matches = random_history(random.Random(5), 120)

    async def tell(money, order):
        for start in range(0, len(order), 4):
            await money.tell_jackpot(*order[start : start + 4])

    async with serving(settings, SERVICE) as one, serving(replica_of(settings), SERVICE) as other:
        await asyncio.gather(tell(one, matches), tell(other, matches[::-1]))
        journal = await other.journal()
    assert awards_in(journal) == awards_by_the_rule_book(matches) != {}
    assert_replays(journal, matches)


async def test_a_backlog_is_loaded_only_by_the_result_that_frees_it(settings):
    missing, *backlog, following = numbered([WIN] * 12)
    async with serving(settings, SERVICE) as money:
        await money.tell_jackpot(*backlog)
        async with money.server.runtimes["jackpot"].db.read() as connection:
            loaded = [
                await StoredStreaks(connection).load([waiting_of(each, RULINGS)])
                for each in (following, missing)
            ]
    assert [len(streaks.waiting) for streaks in loaded] == [0, 10]


async def test_a_player_sees_their_own_streaks_and_a_reused_number_changes_none(settings):
    matches = numbered([play("a", "b"), play("a", "c"), play(stake=2000), play(stake=500), WIN, WIN])
    async with serving(settings, SERVICE) as money:
        await money.tell_jackpot(*matches[:4], matches[5])
        for reused in (matches[0], matches[5]):
            reused.table_id = "another"
            with pytest.raises(ValueError, match="two matches with the number"):
                await money.tell_jackpot(matches[4], reused)

        mine = list((await streaks_of(money, "a")).items())
        assert mine == [("domino:100", (2, 2)), ("domino:500", (1, 1)), ("domino:2000", (1, 1))]
        assert await streaks_of(money, "a", seats=0) == {}  # which asks for four
        assert await streaks_of(money, "b") == await streaks_of(money, "newcomer") == {}
        about_a = pb.ListStreaksRequest(player_id="a", all_seats=True)
        assert len((await money.call(money.jackpot.ListStreaks, about_a)).streaks) == 3
        assert (
            await refusal(money.call(money.jackpot.ListStreaks, about_a, Role.PLAYER, "b"))
        ).reason == "NOT_YOURS"
