"""What the player knows of one match."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace

from tapete.games.v1.common_pb2 import DealScore
from tapete.v1 import table_pb2 as pb
from tapete.v1.lobby_pb2 import GameOffer
from tapete_terminal.choosing import MOVE, Order, Way
from tapete_terminal.drawing.colours import Words, joined, shortened
from tapete_terminal.layouts import layout_for
from tapete_terminal.narration import Narrator
from tapete_terminal.scene import Scene, enum_words

_NOTICES = {
    pb.SeatNotice.KIND_LATE: "{} ran out of time, and the house moved.",
    pb.SeatNotice.KIND_AWAY: "{} went away.",
    pb.SeatNotice.KIND_BACK: "{} came back.",
    pb.SeatNotice.KIND_LEFT: "{} left the table.",
}
_LONGEST_NAME = 16


class MatchState:
    def __init__(
        self,
        offer: GameOffer,
        info: pb.TableInfo,
        first: pb.Update,
        display_names: Mapping[str, str],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`first` has a view that this client can read."""
        self.info = info
        self.is_banked = offer.banked
        self.layout = layout_for(offer.id, first.view)
        self.news: deque[Words] = deque(maxlen=20)
        self.unseen_score = False
        """A deal has been scored, and its overlay has yet to be put away."""
        self.is_over = False
        """For this seat, which in Blackjack can be before the match is."""
        self.balance: int | None = None
        self._clock = clock
        self._absent: dict[int, str] = {}
        names = [_name(info, seat, display_names) for seat in range(len(info.seats))]
        in_pairs = info.in_pairs if info.HasField("in_pairs") else offer.in_pairs
        self._scene = Scene(first, info.your_seat, names, self._absent, in_pairs, info)
        self.narrator = Narrator(self._scene, self.layout)
        self.ways = self._ways()
        self._arrived = clock()
        self._server_ahead = info.server_time_ms / 1000 - clock()

    @property
    def scene(self) -> Scene:
        return replace(self._scene, age=self._clock() - self._arrived)

    @property
    def is_away(self) -> bool:
        return self._absent.get(self._scene.seat) == "away"

    @property
    def is_on_turn(self) -> bool:
        return self._scene.seat in self._scene.update.waiting_for and not self.is_over

    def seconds_left(self) -> float:
        return max(0, self._scene.update.deadline_ms / 1000 - self._server_ahead - self._clock())

    def take(self, update: pb.Update) -> None:
        if update.HasField("table"):
            self._server_ahead = update.table.server_time_ms / 1000 - self._clock()
            self._absent.clear()
            for seat, terms in enumerate(update.table.seats):
                if terms.left or terms.away:
                    self._absent[seat] = "left" if terms.left else "away"
        told = replace(self._scene, update=update)
        if line := joined(filter(None, [self._notice(update.notice), self.narrator.news(told)])):
            self.news.append(line)
        for score in told.events(DealScore):
            says_no_more = (
                update.HasField("ending") and score.deal == len({line.code for line in score.lines}) == 1
            )
            self.unseen_score = not says_no_more
        if update.HasField("view"):
            self._scene, self._arrived = told, self._clock()
            self.ways = self._ways()
        self.is_over = update.HasField("ending") or self._absent.get(told.seat) == "left"

    def hear(self, emote: pb.Emote) -> None:
        self.news.append(f"{self._scene.names[emote.seat]}: {enum_words(emote, 'phrase').capitalize()}!")

    def _ways(self) -> dict[Order, Way]:
        scene = self._scene
        return {Order(MOVE, move): self.layout.way(scene, *move.split()) for move in scene.update.legal_moves}

    def _notice(self, notice: pb.SeatNotice) -> str:
        if notice.kind == pb.SeatNotice.KIND_BACK:
            self._absent.pop(notice.seat, None)
        elif notice.kind in (pb.SeatNotice.KIND_AWAY, pb.SeatNotice.KIND_LEFT):
            self._absent[notice.seat] = enum_words(notice, "kind")
        return _NOTICES.get(notice.kind, "").format(self._scene.names[notice.seat])


def _name(info: pb.TableInfo, seat: int, display_names: Mapping[str, str]) -> str:
    if seat == info.your_seat:
        return "You"
    if info.seats[seat].bot:
        return f"Bot {seat}"
    chosen = shortened(display_names.get(info.seats[seat].player_id, ""), _LONGEST_NAME).strip()
    return chosen if chosen.lower() not in ("", "you") else f"Player {seat}"
