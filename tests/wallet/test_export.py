import asyncio
import random
from collections import Counter

from tapete_runtime.db.paging import Paged
from tests.money import cashed_out, ended


async def test_a_period_opens_as_the_last_one_closed_whatever_has_happened_since(money):
    going_on = ended("on", {"ana": 30, "ben": 100}, banked=True, ended_ms=9000)
    over = ended("over", {"ana": 100, "ben": 0}, banked=True, ended_ms=7000)
    await money.open("cai")
    await money.adjust("all", "cai", -10_000)
    await money.hold_for(going_on)
    await money.hold_for(over)
    await money.release("never-placed")
    await money.tell_wallet(
        cashed_out("on", "ana", 30, time_ms=6000), cashed_out("over", "ana", 100, time_ms=5000), over
    )
    first = await money.ledger(1)
    await money.tell_wallet(going_on)
    await money.open("dan")
    second = await money.ledger(2)
    await money.adjust("later", "ana", 5)
    third = await money.ledger(3)

    assert [each["type"] for each in first] == ["header", "terms", *["transfer"] * 11, "signature"]
    assert [each["type"] for each in second] == [
        "header",
        *["balance"] * 5,
        "hold",
        "terms",
        *["transfer"] * 3,
        "signature",
    ]
    balances = {"held": 100, "house": 170, "issued": -20_000, "player:ana": 9930, "player:ben": 9800}
    assert [(each["account"], each["amount"]) for each in second.of("balance")] == list(balances.items())
    placed = next(each["at"] for each in first.of("transfer") if each["key"] == "hold:on-ben")
    assert second.of("hold") == [
        {"type": "hold", "hold": "on-ben", "player": "ben", "amount": 100, "at": placed}
    ]
    listed = [(each["position"], each["key"]) for each in second.of("transfer")]
    assert listed == [(10, "cashout:on-ana"), (13, "settle:on"), (14, "grant:dan")]
    assert (third.of("hold"), [each["key"] for each in third.of("transfer")]) == ([], ["adjust:later"])
    assert (first.carry_since, second.carry_since) == (5000, 9000)
    assert (await money.ledger(1), await money.ledger(2)) == (first, second)


async def keep_playing(money, player, chance):
    for number in range(12):
        paid = chance.randrange(200)
        match = ended(f"{player}{number}", {player: paid, "ana": 200 - paid}, banked=True)
        await money.hold_for(match)
        if chance.random() < 0.2:
            await money.release(*(seat.hold_id for seat in match.seats))
            continue
        await money.tell_wallet(cashed_out(match.table_id, player, paid))
        await money.tell_wallet(match)


async def test_the_periods_of_a_busy_ledger_follow_from_each_other(money, monkeypatch):
    monkeypatch.setattr(Paged, "size", 3)
    players = ["ben", "Cai", "dan", "_eva", "-fin", "9gus"]
    await money.open(*players)
    busy = asyncio.gather(*(keep_playing(money, player, random.Random(player)) for player in players))
    parts = []
    while not busy.done():
        parts.append(await money.ledger(len(parts) + 1))
    await busy
    parts += [await money.ledger(len(parts) + step) for step in (1, 2)]

    balances, holds, cashouts, position = Counter(), set(), [], 1
    for part in parts:
        assert [terms["position"] for terms in part.of("terms")] == [1]
        carried = [each for each in part.of("transfer") if each["position"] <= position]
        opening = [(each["account"], each["amount"]) for each in part.of("balance")]
        assert opening == sorted((account, amount) for account, amount in balances.items() if amount)
        assert ({each["hold"] for each in part.of("hold")}, carried) == (holds, cashouts)
        for transfer in part.of("transfer")[len(carried) :]:
            position += 1
            assert (transfer["position"], sum(transfer["postings"].values())) == (position, 0)
            balances.update(transfer["postings"])
            holds ^= set(transfer["holds"])
            if transfer["kind"] == "cashout":
                cashouts.append(transfer)
            elif transfer["kind"] == "settlement":
                cashouts = [each for each in cashouts if each["table"] != transfer["table"]]
    assert any(part.of("hold") for part in parts)
    assert (holds, balances["held"], balances["house"]) == (set(), 0, 0)
    assert await money.ledger(2) == parts[1]
