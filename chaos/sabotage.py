"""Runs `tapete` with a fault put in on purpose, to show that the harness catches it: `sabotage.py NAME serve ...`."""

import asyncio
import sys
import uuid
from collections import Counter
from collections.abc import Callable
from typing import Any
from unittest.mock import patch


def _confirm_early() -> None:
    from tapete_table.audience import Audience

    send = Audience.send

    def send_at_once(self: Audience, seq: int, *rest: Any) -> None:
        send(self, 0, *rest)

    patch.object(Audience, "send", send_at_once).start()


def _confirm_when_stale() -> None:
    from tapete_table import group_commit
    from tapete_table.lease_store import LeaseStore
    from tapete_table.leases import Leases

    roster = LeaseStore.roster

    async def commit_as_if_owner(db: Any, group: group_commit.Group) -> set[int]:
        await group_commit.commit(db, group)
        return set(group.epochs)

    async def late_roster(*arguments: Any) -> Any:
        """Harmless alone. It lets a woken owner take its waiting moves before it learns that it is deposed."""
        found = await roster(*arguments)
        await asyncio.sleep(0.5)
        return found

    async def never_step_down(_: Leases) -> None:
        """Harmless alone too, but for the turns that it can cost."""

    patch.object(Leases, "step_down_if_lapsed", never_step_down).start()
    patch("tapete_table.writer.commit", commit_as_if_owner).start()
    patch.object(LeaseStore, "roster", late_roster).start()


def _settle_twice() -> None:
    from tapete_log.accounts import HOUSE, of_player
    from tapete_wallet.book import Book
    from tapete_wallet.payments import Settle

    apply = Settle.apply

    def pay_again(self: Settle, book: Book) -> int:
        if self.key in book.outcomes:
            postings = Counter({of_player(seat.player_id): seat.paid for seat in self.seats})
            postings[HOUSE] = -postings.total()
            book.post(f"{self.key}:{uuid.uuid4().hex}", "settlement", postings, table=self.match.table_id)
        return apply(self, book)

    patch.object(Settle, "apply", pay_again).start()


_PATCHES: dict[str, tuple[str, Callable[[], None]]] = {
    "confirm-early": ("table", _confirm_early),
    "stale-owner": ("table", _confirm_when_stale),
    "settle-twice": ("wallet", _settle_twice),
}


def program(name: str) -> list[str]:
    return [sys.executable, __file__, name]


if __name__ == "__main__":
    from tapete_cli.main import main

    service, put_in = _PATCHES[sys.argv.pop(1)]
    if sys.argv[1:] == ["serve", service]:
        put_in()
    main()
