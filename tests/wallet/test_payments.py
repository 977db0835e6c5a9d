from tapete.v1 import events_pb2 as events
from tests.money import cashed_out, ended, refusal


async def transfers(money, *kinds):
    found = (await money.ledger()).of("transfer")
    return {each["key"]: (each["postings"], each["holds"]) for each in found if each["kind"] in kinds}


async def test_a_match_is_paid_once_and_passed_on_once(money):
    match = ended("t", {"ana": 185, "ben": 0}, rake=10, pool="domino:100", jackpot_share=4)
    await money.hold_for(match)
    await money.tell_wallet(match, match, ended("free", {"ana": 0}, stake=0))
    await money.tell_wallet(match)
    other_result = ended("t", {"ana": 0, "ben": 185}, rake=10, pool="domino:100", jackpot_share=4)
    assert (await refusal(money.tell_wallet(other_result))).reason == "KEY_REUSED"
    await money.release("t-ben")

    assert (await money.balance("ana"), await money.balance("ben")) == ((10_085, 0), (9900, 0))
    postings = {"held": -200, "player:ana": 185, "rake": 10, "pool:domino:100": 4, "house": 1}
    assert await transfers(money, "settlement", "release") == {"settle:t": (postings, ["t-ana", "t-ben"])}
    passed_on = {key: event.match_settled.match for key, event in (await money.unsent("wallet")).items()}
    assert passed_on == {"settled:t:jackpot": match, "settled:t:lobby": match}


async def test_an_aborted_match_leaves_its_holds_to_the_lobby(money):
    match = ended("t", {"ana": 100, "ben": 100}, kind=events.END_KIND_ABORTED)
    await money.hold(("t-ana", "ana", 100))
    await money.tell_wallet(match)

    assert await money.balance("ana") == (9900, 100)
    assert await transfers(money, "settlement") == {"settle:t": ({}, [])}
    assert set(await money.unsent("wallet")) == {"settled:t:jackpot", "settled:t:lobby"}


async def test_a_cash_out_is_paid_once_whether_it_comes_before_its_match_or_after(money):
    early, late = (ended(table, {"ana": 250, "ben": 40}, banked=True) for table in ("early", "late"))
    await money.hold_for(early)
    await money.hold_for(late)
    await money.tell_wallet(cashed_out("early", "ana", 250), cashed_out("early", "ana", 250))
    assert await money.balance("ana") == (10_050, 100)
    await money.tell_wallet(early, late, cashed_out("late", "ana", 250), cashed_out("early", "ana", 250))

    assert (await money.balance("ana"), await money.balance("ben")) == ((10_300, 0), (9880, 0))
    assert await transfers(money, "cashout", "settlement") == {
        "cashout:early-ana": ({"held": -100, "player:ana": 250, "house": -150}, ["early-ana"]),
        "settle:early": ({"held": -100, "player:ben": 40, "house": 60}, ["early-ben"]),
        "settle:late": (
            {"held": -200, "player:ana": 250, "player:ben": 40, "house": -90},
            ["late-ana", "late-ben"],
        ),
    }


async def test_an_award_may_come_before_the_funding_that_it_spends(money):
    prizes = [events.JackpotPrize(player_id=player, amount=1001) for player in ("ana", "ben")]
    award = events.PoolMoved(pool="bingo:100", seq=3, table_id="t", prizes=prizes, remainder=1, funded=500)
    funding = events.PoolMoved(pool="bingo:100", seq=1, funded=2000)
    await money.tell_wallet(award, funding, award)
    await money.tell_wallet(funding, award)

    won = {"player:ana": 1001, "player:ben": 1001, "house": -499, "pool:bingo:100": -1503}
    assert [
        (each["key"], each["kind"], each["table"], each["postings"])
        for each in (await money.ledger()).of("transfer")[2:]
    ] == [
        ("pool:bingo:100:3", "jackpot", "t", won),
        ("pool:bingo:100:1", "funding", "", {"house": -2000, "pool:bingo:100": 2000}),
    ]


def with_second_seat(**fields):
    match = ended("t", {"ana": 190}, rake=10)
    match.seats.add(**{"player_id": "ben", "hold_id": "t-ben", "held": 100} | fields)
    return match


async def test_an_event_that_does_not_fit_pays_nothing_and_holds_up_no_other(money):
    good = with_second_seat()
    await money.hold_for(good)
    await money.hold(*[(hold, "ben", 100) for hold in ("released", "u-ben", "v-ben")])
    await money.release("released", "buried")
    await money.tell_wallet(cashed_out("u", "ben", 100), ended("v", {"ben": 100}))
    stranger = [events.JackpotPrize(player_id=player, amount=5) for player in ("ana", "nobody")]
    misfits = [
        (with_second_seat(hold_id="unknown"), "never placed"),
        (with_second_seat(hold_id="buried"), "never placed"),
        (with_second_seat(player_id="ana"), "100 coins of ben, not 100 of ana"),
        (with_second_seat(held=101), "100 coins of ben, not 101 of ben"),
        (with_second_seat(hold_id="released"), "a release"),
        (with_second_seat(hold_id="u-ben"), "a cashout"),
        (with_second_seat(hold_id="v-ben"), "a settlement"),
        (with_second_seat(hold_id="t-ana", player_id="ana"), "have one hold"),
        (with_second_seat(hold_id="a\0b"), "letters, digits"),
        (with_second_seat(paid=1), "1 coins more than it held"),
        (with_second_seat(paid=-1), "less than nothing"),
        (ended("t", {"ana": 190, "ben": 0}, jackpot_share=4), "no name for a pool"),
        (ended("t", {"ana": 2**63 - 1, "ben": 0}, banked=True), "past 64 bits"),
        (cashed_out("t", "ana", 50, held=99), "not 99 of ana"),
        (cashed_out("t", "cai", 50), "never placed"),
        (cashed_out("v", "ana", 50, hold_id="t-ana"), "settled without"),
        (events.PoolMoved(pool="bingo:100", seq=2, table_id="t", prizes=stranger), "no account for"),
        (events.SeatLeft(table_id="t"), "takes no event"),
    ]
    for event, sentence in misfits:
        error = await refusal(money.tell_wallet(event))
        assert sentence in error.sentence
        assert not error.is_passing
    assert (await money.balance("ana"), await money.balance("ben")) == ((9900, 100), (9900, 100))

    await refusal(money.tell_wallet(with_second_seat(paid=1), good))
    assert (await money.balance("ana"), await money.balance("ben")) == ((10_090, 0), (9900, 0))
