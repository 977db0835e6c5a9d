from prometheus_client import REGISTRY

from tapete_runtime.db.paging import Paged
from tapete_wallet import metrics
from tapete_wallet.schema import accounts
from tests.money import ended


def sample(name, **labels):
    return REGISTRY.get_sample_value(f"tapete_{name}", labels)


async def test_the_gauges_tell_where_the_coins_are(money, monkeypatch):
    settlements = sample("transfers_total", kind="settlement")
    match = ended("t", {"ana": 185, "ben": 0}, rake=10, pool="domino:100", jackpot_share=4)
    await money.hold_for(match)
    await money.tell_wallet(match, match)
    await money.hold(("h1", "ana", 30), ("h2", "ben", 40))
    placed = (await money.ledger()).of("transfer")[-1]["at"]
    monkeypatch.setattr(metrics, "now_ms", lambda: placed + 90_000)
    await metrics.LedgerGauges(money.server.runtimes["wallet"].db).measure()

    coins = {"player": 19_915, "held": 70, "rake": 10, "pool": 4, "house": 1, "issued": -20_000}
    assert {account: sample("ledger_coins", account=account) for account in coins} == coins
    assert (sample("open_holds"), sample("oldest_hold_seconds")) == (2, 90)
    assert sample("transfers_total", kind="settlement") == settlements + 1


async def test_a_recount_is_not_fooled_by_transfers_and_finds_a_changed_balance(money, monkeypatch):
    monkeypatch.setattr(Paged, "size", 2)
    db = money.server.runtimes["wallet"].db
    gauges = metrics.LedgerGauges(db)
    await gauges.recount()
    await money.adjust("between-pages", "ben", 500)
    await gauges.recount()
    assert sample("ledger_sum_coins") == 0

    async with db.write() as connection:
        await connection.run(
            accounts.update().where(accounts.c.account == "player:ben").values(balance=10_507)
        )
    await gauges.recount()
    await gauges.recount()
    assert sample("ledger_sum_coins") == 7
