"""Cuts through hundreds of live matches, with every message overtaking others, never look like a fault.

The deployment starts as release 0.1.0, and its services are upgraded one by one in the thick of it.
"""

import random

from tapete_audit import audit
from tapete_log.export_format import PARTS
from testkit.export_writer import KEYS
from testkit.simulated_deployment import MINUTE, SimulatedDeployment
from tests.audit.forger import read_records


class Rush:
    """Each step does one of the things that are waiting to be done, picked at random."""

    def __init__(self, seed):
        self.deployment, self.rng = SimulatedDeployment(upgraded=False), random.Random(seed)
        self.deployment.between_tables = 20
        self.free = [f"p{number}" for number in range(500)]
        self.tables, self.messages, self.logs = [], [], {}

    def step(self):
        if len(self.free) > 1 and self.rng.random() < 0.55:
            self.open([self.free.pop(), self.free.pop()])
        elif waiting := self.rng.choice([self.tables, self.messages, self.messages]):
            waiting.pop(self.rng.randrange(len(waiting)))()

    def open(self, players):
        deployment, luck = self.deployment, self.rng.random()
        if luck < 0.05:
            log = deployment.open("cinquillo", players, abort=True)
            self.messages += [lambda hold=seat.hold: deployment.release(hold) for seat in log.opening.seats]
            self.ended(log, players)
            return
        if luck < 0.1:
            self.ended(deployment.dodge(deployment.open("cinquillo", players), 0), players)
            return
        if luck < 0.5:
            log = deployment.start(deployment.open("blackjack", players, stake=10, entry=500, rounds=1))
            deployment.cash_out(log, 0)
            self.free.append(players.pop(0))
        else:
            log = deployment.start(deployment.open("cinquillo", players))
            if luck < 0.7:
                log.append(deployment.now, "left", 0)
        self.tables.append(
            lambda: self.ended(deployment.void(log) if luck > 0.9 else deployment.finish(log), players)
        )

    def ended(self, log, players):
        self.free += players
        self.logs[log.table] = log
        self.messages.append(lambda: self.settle(log))

    def settle(self, log):
        self.deployment.settle(log)
        self.messages.append(lambda: self.arrive(log))

    def arrive(self, log):
        self.messages += [
            lambda entry=entry: self.deployment.pay_pool(entry) for entry in self.deployment.arrive(log)
        ]

    def export(self, folder, steps):
        """Play goes on between the cuts, and only the matches that are referred to are carried."""
        referred = set()
        for part in PARTS:
            for _ in range(steps):
                self.step()
            self.deployment.earlier = [log for table, log in self.logs.items() if table in referred]
            self.deployment.earlier = [
                log for log in self.deployment.earlier if log not in self.deployment.ended
            ]
            self.deployment.cut(folder, part)
            referred |= {record.get("table") for record in read_records(folder / f"{part}.jsonl")}
        return folder


def test_every_period_is_clean_alone_and_in_a_row(tmp_path):
    rush = Rush(seed=1)
    folders = [rush.export(tmp_path / "old", steps=260)]
    for part, steps in zip(PARTS, (3, 40, 60), strict=True):
        rush.deployment.upgrade(part)
        folders.append(rush.export(tmp_path / part, steps))
    while rush.messages:
        rush.messages.pop()()
    rush.deployment.now += 25 * MINUTE
    folders.append(rush.export(tmp_path / "last", steps=0))

    alone = [audit(folder, KEYS) for folder in folders]
    assert [finding for report in alone for finding in report.findings] == []
    assert min(report.in_flight["live_matches"] for report in alone) > 200
    assert all(report.in_flight["payments"] for report in alone[:-1])
    assert any(flow.kind == "forfeit" for report in alone for flow in report.coin_flow)
    assert audit(folders, KEYS).findings == audit(folders[2:], KEYS).findings == []
