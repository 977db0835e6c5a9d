"""One run: start everything, inject the faults, let it come to rest, and judge it."""

import asyncio
import itertools
import signal
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from chaos.checks.exports import Exports
from chaos.checks.final_state import FinalState, read_final_state
from chaos.checks.history import History
from chaos.checks.public_log import PublicLogWatch
from chaos.checks.tournaments import TournamentVerdict
from chaos.checks.verdict import Verdict
from chaos.clients.crowd import EXTRA_PLAYERS, GRANT, SETTINGS, Crowd
from chaos.clients.organiser import Organiser
from chaos.clients.player import Player
from chaos.deployment import sabotage
from chaos.deployment.cluster import Cluster, cluster
from chaos.faults import schedule
from chaos.faults.injector import FaultInjector
from chaos.outcome import Outcome, percentile
from chaos.pests.trial import PestTrial
from chaos.waiting import comes_true
from tapete_audit import Report, audit
from testkit.processes import TAPETE

_REPLICAS = {"lobby": 2, "table": 3, "wallet": 2, "jackpot": 2}
_SABOTAGED_REPLICAS = {"lobby": 1, "table": 2, "wallet": 1, "jackpot": 1}
_PATIENCE = 90


@dataclass(frozen=True)
class Plan:
    seed: int
    faults: int
    clients: int
    sabotage: str | None = None
    pests: bool = False
    """Whether they stay through the faults, and the run fails if they cost the honest players too much."""
    windows: int = 0
    """Pairs of them, before the faults, in which moves are timed with and without the pests."""


async def run(plan: Plan, folder: Path, say: Callable[[str], object]) -> Outcome:
    counts = _SABOTAGED_REPLICAS if plan.sabotage else _REPLICAS
    program = sabotage.program(plan.sabotage) if plan.sabotage else TAPETE
    patience = 1 if plan.sabotage else _PATIENCE
    pests = PestTrial(plan.clients + EXTRA_PLAYERS, plan.windows) if plan.pests or plan.windows else None
    async with (
        cluster(folder, pests.settings(SETTINGS) if pests else SETTINGS, counts, program) as system,
        system.operator() as operator,
    ):
        crowd = Crowd((system.addresses, system.socket_addresses), plan.clients, plan.seed)
        injector, exports = FaultInjector(system, crowd, say), Exports(operator, folder)
        watch = PublicLogWatch(system, folder)
        async with asyncio.TaskGroup() as group:
            await comes_true(system.is_balanced, 30)
            lives = [group.create_task(Player(crowd, player).play()) for player in crowd.players]
            await comes_true(crowd.is_connected, 30)
            organiser = Organiser(operator, crowd, plan.seed)
            holding = [group.create_task(organiser.hold(series)) for series in crowd.series]
            say(f"{len(crowd.players)} clients are playing")
            async with AsyncExitStack() as pestering:
                if pests:
                    await pestering.enter_async_context(pests.pestering(system, operator, say))
                if not plan.pests:
                    await pestering.aclose()
                exporting = group.create_task(exports.take_until(crowd.stopping))
                group.create_task(watch.collect_until(crowd.stopping))
                rounds = _rounds(plan, system)
                while (to_inject := plan.faults - injector.injected.total()) > 0:
                    await injector.inject(next(rounds)[:to_inject])
            say("playing the last matches and tournaments out")
            crowd.stopping.set()
            await asyncio.wait([*lives, *holding], timeout=patience)
            await exporting
            players = [player.record.player for player in crowd.players]
            for organising in holding:
                organising.cancel()  # or it would open another when a stuck one is called off
            final = await read_final_state(system, operator, players, patience)
            waiting = sum(life.cancel() for life in lives)
        if plan.sabotage:  # it was cut short, and must fail for the sabotage alone
            final.stuck_matches.clear()
            final.stuck_tournaments.clear()
        elif waiting:
            injector.problems.append(f"{waiting} clients were still waiting for something at the end.")
        await exports.take()
        say("auditing")
        keys, seen = system.deployment.tokens.keys.public, await watch.evidence(_PATIENCE)
        report = audit(exports.taken, keys, checkpoints=seen, witnesses=[str(system.witness.key)])
        logged = await watch.figures(report)
        figures, problems = _judge(plan, system, crowd, injector, final, exports.taken, report, logged)
        if pests is None:
            return Outcome(figures, problems)
        misses = list(pests.misses(crowd.timed_moves))
        if plan.pests:
            problems += misses
        elif misses:
            say(f"MISSED: {' '.join(misses)}")
        return Outcome({**figures, **pests.figures(crowd.timed_moves)}, [*problems, *pests.escapes()])


def _rounds(plan: Plan, system: Cluster) -> Iterator[schedule.Round]:
    if plan.sabotage:
        return itertools.repeat([schedule.AIMED[plan.sabotage]], 10 * plan.faults)
    return schedule.rounds(plan.seed, list(system.replicas))


def _judge(
    plan: Plan,
    system: Cluster,
    crowd: Crowd,
    injector: FaultInjector,
    final: FinalState,
    exports: list[Path],
    report: Report,
    logged: dict[str, int],
) -> Outcome:
    gains = {
        player: each.available + each.held + each.entered - GRANT for player, each in final.balances.items()
    }
    history, records = History(exports), [player.record for player in crowd.players]
    tournaments = TournamentVerdict(history, records, final.tournaments)
    verdict = Verdict(history, records, gains, tournaments.owed)
    findings = [
        *map(str, report.findings),
        *(
            f"The last export has {count} {what} in flight."
            for what, count in report.in_flight.items()
            if count
        ),
        *(f"The event {event} was never delivered." for event in final.stuck_events),
        *verdict.problems,
        *injector.problems,
        *(f"Table {table} did not resume in time." for table in crowd.resume_timer.never_resumed),
        *system.complaints(),
    ]
    if (behind := logged["unwitnessed_leaves"]) and not plan.sabotage:
        findings.append(f"{behind} leaves were not both exported and witnessed at the end.")
    holds = [
        f"{player} still has {each.held} coins held, and {each.entered} entered."
        for player, each in final.balances.items()
        if each.held or each.entered
    ]
    kills, stops = injector.resumed[signal.SIGKILL], injector.resumed[signal.SIGTERM]
    figures = {
        "seed": plan.seed,
        "faults": injector.injected.total(),
        "fault_kinds": len(injector.injected),
        "clients": plan.clients,
        "matches": report.matches,
        "jackpots_paid": report.jackpots_paid,
        **tournaments.seen,
        "rewards": verdict.rewards,
        "top_ups": verdict.top_ups,
        "exports": len(exports),
        "confirmed_moves": verdict.confirmed_moves,
        "confirmed_moves_by_socket": sum(
            len(session.confirmed)
            for player in crowd.players
            if player.addresses == system.socket_addresses
            for session in player.record.sessions
        ),
        "lost_moves": verdict.lost_moves,
        "lost_turns": verdict.lost_turns,
        "coin_drift": verdict.coin_drift,
        "wrong_entries": len(tournaments.wrong_entries),
        "stuck_tournaments": len(final.stuck_tournaments),
        "stuck_matches": len(final.stuck_matches),
        "stuck_holds": len(holds),
        "findings": len(findings),
        "takeovers": len(kills),
        "takeover_p99_s": percentile(kills, 99),
        "handovers": len(stops),
        "handover_p99_s": percentile(stops, 99),
        **logged,
    }
    stuck = [f"Table {table} was still in play at the end." for table in final.stuck_matches]
    stuck += [f"Tournament {name} was not over at the end." for name in final.stuck_tournaments]
    return Outcome(figures, [*tournaments.wrong_entries, *verdict.losses, *stuck, *holds, *findings])
