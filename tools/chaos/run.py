"""One run: start everything, inject the faults, let it come to rest, and judge it."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

from chaos.checks.exports import Exports
from chaos.checks.final_state import FinalState, read_final_state
from chaos.checks.history import History
from chaos.checks.public_log import PublicLogWatch
from chaos.checks.recovery import Recovery
from chaos.checks.tournaments import TournamentVerdict
from chaos.checks.verdict import Verdict
from chaos.checks.webhooks import WebhookCheck, read_feed
from chaos.clients.crowd import EXTRA_PLAYERS, GRANT, OLD_SETTINGS, SETTINGS, Crowd
from chaos.clients.friends import MOST_FRIENDS, FriendCircle
from chaos.clients.organiser import Organiser
from chaos.clients.player import Player
from chaos.deployment import sabotage
from chaos.deployment.cluster import Cluster, OldRelease, cluster
from chaos.deployment.site import ManyHosts, OneHost
from chaos.faults import schedule
from chaos.faults.host_injector import HostFaultInjector
from chaos.faults.injector import FaultInjector
from chaos.faults.upgrade import RollingUpgrade
from chaos.outcome import Outcome
from chaos.pests.trial import PestTrial
from chaos.waiting import comes_true
from tapete_audit import Report, audit
from tapete_runtime.garbage_collection import collecting_garbage
from testkit import release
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
    hosts: bool = False
    """Whether each part has a host of its own. The process must then be isolated."""
    upgrade: bool = False
    """Whether it begins on release 0.1.0."""


async def run(plan: Plan, folder: Path, say: Callable[[str], object]) -> Outcome:
    patience = 1 if plan.sabotage else _PATIENCE
    if (
        plan.sabotage == "stale-owner"
    ):  # only a client that stays, as 0.1.0's does, hears what a woken owner says
        patch("tapete_client.pings.QUIET_SECONDS", 3600).start()
    guests = plan.clients + EXTRA_PLAYERS + MOST_FRIENDS
    pests = PestTrial(guests, plan.windows) if plan.pests or plan.windows else None
    webhook = WebhookCheck()
    async with (
        _deployed(plan, folder, pests.settings(SETTINGS) if pests else SETTINGS, webhook) as system,
        system.operator() as operator,
        collecting_garbage(),  # or this process's own pauses would be in the times
    ):
        transports = [system.addresses, system.socket_addresses]
        crowd = Crowd(
            transports[:1] if plan.upgrade else transports, plan.clients, plan.seed
        )  # 0.1.0 has no socket
        injector = (HostFaultInjector if plan.hosts else FaultInjector)(system, crowd, say)
        exports, watch = Exports(operator, folder), PublicLogWatch(system, folder)
        friends, upgrade = (
            FriendCircle(transports, crowd.stopping),
            RollingUpgrade(system, crowd, injector, say),
        )
        async with asyncio.TaskGroup() as group:
            await comes_true(system.is_balanced, 30)
            lives = [group.create_task(Player(crowd, player).play()) for player in crowd.in_queues]
            if plan.upgrade:
                await _upgrade(upgrade, exports)
                webhook.may_skip = len(await read_feed(operator))
            crowd.claims_top_ups = True
            lives += [group.create_task(Player(crowd, player).play()) for player in crowd.others]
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
                lives.append(group.create_task(friends.live()))
                await _inject(plan, system, injector)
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
        keys, seen = system.deployment.tokens.keys.public, await watch.evidence(max(patience, 15))
        report = audit(exports.taken, keys, checkpoints=seen, witnesses=[str(system.witness.key)])
        logged = await watch.figures(report)
        verdict = _judge(plan, system, crowd, injector, final, exports, report, logged)
        posted = [] if plan.sabotage else await webhook.problems(operator, patience)
        recovery = Recovery(injector.resumed)
        for sentence in recovery.sentences():
            say(sentence)
        figures = {
            **verdict.figures,
            "friend_changes": friends.changes,
            "wrong_friends": len(friends.problems),
            "webhook_posts": webhook.posts,
            "wrong_webhooks": len(posted),
            **recovery.figures(),
            **upgrade.figures,
        }
        outcome = Outcome(figures, [*verdict.problems, *friends.problems, *posted])
        return _with_pests(outcome, pests, plan, crowd, say) if pests else outcome


@asynccontextmanager
async def _deployed(
    plan: Plan, folder: Path, settings: Mapping[str, Any], webhook: WebhookCheck
) -> AsyncIterator[Cluster]:
    counts = _SABOTAGED_REPLICAS if plan.sabotage else _REPLICAS
    program = sabotage.program(plan.sabotage) if plan.sabotage else TAPETE
    old = OldRelease([str(release.installed().tapete)], OLD_SETTINGS) if plan.upgrade else None
    with ExitStack() as stack:
        is_synchronous = plan.sabotage != sabotage.ASYNC_STANDBY
        site = ManyHosts(stack, synchronous=is_synchronous) if plan.hosts else OneHost(stack)
        settings = {**settings, **stack.enter_context(webhook.receiving(site.here))}
        async with cluster(folder, settings, counts, program, site, old) as system:
            yield system


async def _upgrade(upgrade: RollingUpgrade, exports: Exports) -> None:
    """With exports all through it, so that periods are cut by either release and by both."""
    is_done = asyncio.Event()
    async with asyncio.TaskGroup() as group:
        group.create_task(exports.take_until(is_done))
        await upgrade.carry_out()
        is_done.set()


async def _inject(plan: Plan, system: Cluster, injector: FaultInjector) -> None:
    rounds: Iterator[schedule.Round]
    if plan.sabotage:
        aimed = (schedule.AIMED | schedule.AIMED_ACROSS_HOSTS)[plan.sabotage]
        rounds = itertools.repeat([aimed], 10 * plan.faults)
    else:
        rounds = schedule.rounds(plan.seed, list(system.replicas), across_hosts=plan.hosts)
    last = injector.injected.total() + plan.faults
    while (to_inject := last - injector.injected.total()) > 0:
        await injector.inject(next(rounds)[:to_inject])


def _with_pests(
    outcome: Outcome, pests: PestTrial, plan: Plan, crowd: Crowd, say: Callable[[str], object]
) -> Outcome:
    misses = list(pests.misses(crowd.timed_moves))
    if misses and not plan.pests:
        say(f"MISSED: {' '.join(misses)}")
    problems = [*outcome.problems, *(misses if plan.pests else ()), *pests.escapes()]
    return Outcome({**outcome.figures, **pests.figures(crowd.timed_moves)}, problems)


def _judge(
    plan: Plan,
    system: Cluster,
    crowd: Crowd,
    injector: FaultInjector,
    final: FinalState,
    exports: Exports,
    report: Report,
    logged: dict[str, int],
) -> Outcome:
    gains = {
        player: each.available + each.held + each.entered - GRANT for player, each in final.balances.items()
    }
    history, records = History(exports.taken), [player.record for player in crowd.players]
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
        *exports.refusals,
        *crowd.problems,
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
        "exports": len(exports.taken),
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
        **logged,
    }
    stuck = [f"Table {table} was still in play at the end." for table in final.stuck_matches]
    stuck += [f"Tournament {name} was not over at the end." for name in final.stuck_tournaments]
    return Outcome(figures, [*tournaments.wrong_entries, *verdict.losses, *stuck, *holds, *findings])
