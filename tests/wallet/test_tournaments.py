"""Tournaments' steps and coins. Ana and Ben begin with 10,000, an entry is 100, and the house adds 40."""

import asyncio

from tapete.v1 import wallet_pb2 as pb
from tapete_log.tournaments import steps
from tapete_log.tournaments.terms import TournamentTerms
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.paging import Paged
from tapete_wallet.metrics import LedgerGauges
from tests.audit.tournament_histories import USUAL_TERMS
from tests.money import refusal
from tests.wallet.test_metrics import sample
from tests.wallet.test_play_limits import LOSS, STAKE, limit, on_sqlite, used

CALLED_OFF = steps.CalledOff(at=1, by="olga", why="rain")


def opened(**terms):
    return steps.Opened(
        at=1, terms=TournamentTerms(**USUAL_TERMS | terms), commitment="", by="olga", why="fun"
    )


def entered(player, hold):
    return steps.Entered(at=1, player=player, partner="", hold=hold)


def withdrawn(player, hold):
    return steps.Withdrawn(at=1, player=player, hold=hold)


def played(ended_at):
    result = steps.Result(ended_at=ended_at, finished=True, scores=[1, 0], winners=[0], absent=[])
    return steps.Played(at=1, table="tournament_cup_1", result=result)


def finished(rake=20, **prizes):
    return steps.Finished(at=1, barred=[], prizes=prizes, rake=rake, added=40)


def record(money, first, *listed, name="cup", role=Role.SERVICE):
    texts = [step if isinstance(step, str) else step.model_dump_json() for step in listed]
    request = pb.RecordTournamentRequest(tournament_id=name, first_seq=first, steps=texts)
    return money.call(money.wallet.RecordTournament, request, role)


async def both_enter(money, name="cup"):
    """Steps 1 to 3."""
    await money.hold((f"{name}-ana", "ana", 100), (f"{name}-ben", "ben", 100))
    await record(money, 1, opened(), entered("ana", f"{name}-ana"), entered("ben", f"{name}-ben"), name=name)


async def coins(money):
    """Ana's and Ben's: available, held and entered."""
    asked = (pb.GetBalanceRequest(player_id=player) for player in ("ana", "ben"))
    found = [(await money.call(money.wallet.GetBalance, each)).balance for each in asked]
    return [(each.available, each.held, each.entered) for each in found]


async def statement(money, player):
    page = await money.call(money.wallet.ListStatement, pb.ListStatementRequest(player_id=player))
    return [(line.kind, line.amount, line.tournament_id) for line in page.lines]


async def test_entries_become_prizes_once_however_often_the_steps_come(money):
    await both_enter(money)
    await both_enter(money)
    await money.release("cup-ana")
    gauges = LedgerGauges(money.server.runtimes["wallet"].db)
    await gauges.measure()
    assert await coins(money) == [(9900, 0, 100)] * 2
    assert [sample("ledger_coins", account=each) for each in ("tournament", "player", "held")] == [
        200,
        19_800,
        0,
    ]

    end = entered("ben", "cup-ben"), played(5), finished(ana=219)
    await asyncio.gather(*(record(money, 3, *end) for _ in range(3)))
    await record(money, 3, *end)
    assert await coins(money) == [(10_119, 0, 0), (9900, 0, 0)]
    ledger = await money.ledger()
    assert [each["seq"] for each in ledger.of("tournament")] == [1, 2, 3, 4, 5]
    assert ledger[-2]["postings"] == {"tournament:cup": -200, "rake": 20, "house": -39, "player:ana": 219}
    assert (await statement(money, "ana"))[:2] == [("tournament_prize", 219, "cup"), ("hold", -100, "cup")]
    await gauges.measure()
    await gauges.recount()
    assert (sample("ledger_coins", account="tournament"), sample("ledger_sum_coins")) == (0, 0)


async def test_withdrawing_and_calling_off_refund_each_entry_once(money):
    await both_enter(money)
    await both_enter(money, "other")
    await money.hold(("again", "ana", 100))
    await record(money, 4, withdrawn("ana", "cup-ana"), entered("ana", "again"), CALLED_OFF)
    await record(money, 6, CALLED_OFF)
    assert await coins(money) == [(9900, 0, 100)] * 2
    assert await statement(money, "ana") == [
        ("entry_refund", 100, "cup"),
        ("entry_refund", 100, "cup"),
        ("hold", -100, "cup"),
        ("hold", -100, "other"),
        ("hold", -100, "cup"),
        ("grant", 10_000, ""),
    ]


@on_sqlite
async def test_a_player_who_was_entered_twice_gets_both_entries_back(money):
    await both_enter(money)
    await money.hold(("again", "ana", 100))
    await record(money, 4, entered("ana", "again"), CALLED_OFF)
    assert await coins(money) == [(10_000, 0, 0)] * 2


@on_sqlite
async def test_a_free_tournament_pays_only_what_the_house_adds(money):
    await record(money, 1, opened(entry=0), entered("ana", ""), entered("ben", ""), withdrawn("ben", ""))
    assert (await refusal(record(money, 5, finished(0, ana=41)))).reason == "STEP_DOES_NOT_FIT"
    await record(money, 5, finished(0, ana=40))
    assert await coins(money) == [(10_040, 0, 0), (10_000, 0, 0)]


async def test_a_step_that_does_not_fit_changes_nothing(money):
    await both_enter(money)
    await both_enter(money, "other")
    await money.hold(("small", "ana", 99), ("gone", "ana", 100), ("bens", "ben", 100))
    await money.release("gone")
    before = await coins(money)
    refused = {
        "STEP_DOES_NOT_FIT": [
            (5, CALLED_OFF),
            (0, CALLED_OFF),
            (4, opened()),
            *((4, entered("ana", hold)) for hold in ("small", "gone", "bens", "cup-ana", "unknown", "")),
            *((4, withdrawn("ana", hold)) for hold in ("cup-ben", "other-ana", "small")),
            (4, finished(ana=221)),
            (4, finished(ana=300, ben=-100)),
            (4, finished(-1, ana=241)),
            (4, finished(ana=10**30)),
        ],
        "KEY_REUSED": [(3, CALLED_OFF)],
        "UNKNOWN_PLAYER": [(4, finished(nobody=5))],
        "INVALID_FIELD": [
            (4, "{"),
            (4, '{"kind": "bribed", "at": 1}'),
            (4, entered("ana", "a\0b")),
            (4, played(2**63)),
            (1, opened(added=2**63)),
        ],
    }
    for reason, attempts in refused.items():
        for seq, step in attempts:
            assert (await refusal(record(money, seq, step))).reason == reason, step
    assert (await refusal(record(money, 1, CALLED_OFF, name="new"))).reason == "STEP_DOES_NOT_FIT"
    assert (await refusal(record(money, 4, CALLED_OFF, role=Role.OPERATOR))).reason == "WRONG_ROLE"
    assert await coins(money) == before

    await record(money, 4, finished(ana=220))
    for step in (CALLED_OFF, finished(ana=20), withdrawn("ben", "cup-ben")):
        assert (await refusal(record(money, 5, step))).reason == "STEP_DOES_NOT_FIT"


async def test_an_entry_counts_against_limits_as_a_stake_whether_they_were_set_before_or_after(money):
    async def set_limits(player):
        await limit(money, player, STAKE, 1000)
        await limit(money, player, LOSS, 250)

    async def play():
        for name, end in (("lost", finished(ana=30, ben=30)), ("won", finished(ana=101, ben=101))):
            await both_enter(money, name)
            await record(money, 4, end, name=name)
        await both_enter(money, "off")
        await record(money, 4, CALLED_OFF, name="off")
        await both_enter(money)

    await set_limits("ana")
    await play()
    await set_limits("ben")
    # Three entries were not refunded. One lost 70, and one is still at stake.
    assert [await used(money, player) for player in ("ana", "ben")] == [(300, 170)] * 2
    assert await money.hold(("more", "ben", 81)) == ["LOSS_LIMIT"]
    await record(money, 4, CALLED_OFF)
    assert [await used(money, player) for player in ("ana", "ben")] == [(200, 70)] * 2


async def test_each_period_carries_in_the_unfinished_tournaments_and_comes_out_the_same_again(
    money, monkeypatch
):
    def listed(part):
        carried = [each["position"] <= part[0]["opened_position"] for each in part.of("tournament")]
        named = [f"{each['tournament']}{each['seq']}" for each in part.of("tournament")]
        return " ".join(named[: sum(carried)]), " ".join(named[sum(carried) :])

    monkeypatch.setattr(Paged, "size", 2)
    for name in ("cup", "_a", "Z"):
        await both_enter(money, name)
    parts = [await money.ledger(1)]
    await record(money, 4, played(7000))
    await record(money, 4, CALLED_OFF, name="Z")
    parts.append(await money.ledger(2))
    await record(money, 5, finished(ana=220))
    await record(money, 1, opened(), name="new")
    parts += [await money.ledger(3), await money.ledger(4)]
    await record(money, 4, CALLED_OFF, name="_a")

    assert list(map(listed, parts)) == [
        ("", "cup1 cup2 cup3 _a1 _a2 _a3 Z1 Z2 Z3"),
        ("Z1 Z2 Z3 _a1 _a2 _a3 cup1 cup2 cup3", "cup4 Z4"),
        ("_a1 _a2 _a3 cup1 cup2 cup3 cup4", "cup5 new1"),
        ("_a1 _a2 _a3 new1", ""),
    ]
    held = {
        each["account"]: each["amount"] for each in parts[2].of("balance") if "tournament" in each["account"]
    }
    assert (held, parts[1].of("hold")) == ({"tournament:_a": 200, "tournament:cup": 200}, [])
    assert parts[1].carry_since == 7000
    assert [await money.ledger(period) for period in (1, 2, 3, 4)] == parts
