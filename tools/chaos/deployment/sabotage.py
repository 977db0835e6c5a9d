"""Runs `tapete` with a fault put in on purpose, to show that the harness catches it: `sabotage.py NAME serve ...`."""

import asyncio
import sys
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any
from unittest.mock import patch

from tapete_runtime.config.settings import SERVICES


def _confirm_early() -> None:
    from tapete_table.streams.broadcaster import Broadcaster

    send = Broadcaster.send

    def send_at_once(self: Broadcaster, seq: int, *rest: Any) -> None:
        send(self, 0, *rest)

    patch.object(Broadcaster, "send", send_at_once).start()


def _confirm_when_stale() -> None:
    from tapete_table.cluster.balancer import ShardBalancer
    from tapete_table.storage import group_commit
    from tapete_table.storage.lease_store import LeaseStore

    read = LeaseStore.cluster_state

    async def commit_as_if_owner(db: Any, group: group_commit.Group) -> set[int]:
        await group_commit.commit(db, group)
        return set(group.epochs)

    async def read_late(*arguments: Any) -> Any:
        """Harmless alone. It lets a woken owner take its waiting moves before it learns that it is deposed."""
        found = await read(*arguments)
        await asyncio.sleep(0.5)
        return found

    async def never_step_down(_: ShardBalancer) -> None:
        """Harmless alone too, but for the turns that it can cost."""

    patch.object(ShardBalancer, "step_down_if_lapsed", never_step_down).start()
    patch("tapete_table.storage.log_writer.commit", commit_as_if_owner).start()
    patch.object(LeaseStore, "cluster_state", read_late).start()


def _settle_twice() -> None:
    from tapete_log.accounts import HOUSE, of_player
    from tapete_wallet.orders.payments import Settle
    from tapete_wallet.unit_of_work import UnitOfWork

    apply = Settle.apply

    def pay_again(self: Settle, uow: UnitOfWork) -> int:
        if self.key in uow.outcomes:
            postings = Counter({of_player(seat.player_id): seat.paid for seat in self.seats})
            postings[HOUSE] = -postings.total()
            uow.post(f"{self.key}:{uuid.uuid4().hex}", "settlement", postings, table=self.match.table_id)
        return apply(self, uow)

    patch.object(Settle, "apply", pay_again).start()


def _refund_twice() -> None:
    from tapete_log.accounts import HOUSE
    from tapete_wallet.orders.tournaments import RecordStep
    from tapete_wallet.unit_of_work import UnitOfWork, Wanted

    want, apply, post = RecordStep.want, RecordStep.apply, UnitOfWork.post
    refunds: dict[str, dict[str, int]] = {}

    def key_of(step: RecordStep) -> str:
        return f"refund:{step.tournament}:{step.seq}"

    def post_and_note(self: UnitOfWork, key: str, kind: Any, postings: Any, **rest: Any) -> Any:
        if kind == "entry_refund":
            refunds[key] = {account: coins for account, coins in postings.items() if coins > 0}
        return post(self, key, kind, postings, **rest)

    def want_payees(self: RecordStep, wanted: Wanted) -> None:
        want(self, wanted)
        wanted.accounts.update(refunds.get(key_of(self), ()))

    def refund_again(self: RecordStep, uow: UnitOfWork) -> int:
        if self.key in uow.outcomes and (paid := refunds.get(key_of(self))):
            postings = {**paid, HOUSE: -sum(paid.values())}
            post(uow, f"{key_of(self)}:{uuid.uuid4().hex}", "entry_refund", postings)
        return apply(self, uow)

    patch.object(UnitOfWork, "post", post_and_note).start()
    patch.object(RecordStep, "want", want_payees).start()
    patch.object(RecordStep, "apply", refund_again).start()


def _lease_for_an_hour() -> None:
    patch("tapete_table.cluster.balancer.ShardBalancer.take_for_dead").start()
    patch("tapete_table.storage.lease_store.LEASE_MS", 3_600_000).start()


def _assume_commit() -> None:
    from tapete_table.storage import group_commit

    async def take_silence_for_yes(db: Any, group: group_commit.Group) -> set[int]:
        committing = asyncio.ensure_future(group_commit.commit(db, group))
        committing.add_done_callback(lambda done: done.cancelled() or done.exception())  # or it is logged
        is_answered, _ = await asyncio.wait([committing], timeout=0.5)
        return committing.result() if is_answered else set(group.epochs)

    patch("tapete_table.storage.log_writer.commit", take_silence_for_yes).start()


def _keep_one_copy() -> None:
    from nats.js.manager import JetStreamManager

    def with_one_copy(method: Any) -> Any:
        return lambda *arguments, **config: method(*arguments, **config | {"num_replicas": 1})

    for name in ("add_stream", "update_stream"):
        patch.object(JetStreamManager, name, with_one_copy(getattr(JetStreamManager, name))).start()


_PATCHES: dict[str, tuple[Sequence[str], Callable[[], None]]] = {
    "confirm-early": (["table"], _confirm_early),
    "stale-owner": (["table"], _confirm_when_stale),
    "settle-twice": (["wallet"], _settle_twice),
    "refund-twice": (["wallet"], _refund_twice),
    "endless-lease": (["table"], _lease_for_an_hour),
    "assume-commit": (["table"], _assume_commit),
    "one-copy": (SERVICES, _keep_one_copy),
}
ASYNC_STANDBY = "async-standby"
"""The one sabotage that is of a store, and of no service."""


def program(name: str) -> list[str]:
    return [sys.executable, "-m", __name__, name]


if __name__ == "__main__":
    from tapete_cli.main import main

    services, put_in = _PATCHES.get(sys.argv.pop(1), ((), lambda: None))
    if any(sys.argv[1:] == ["serve", service] for service in services):
        put_in()
    main()
