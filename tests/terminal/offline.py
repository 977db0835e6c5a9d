"""Seeded matches shown to the client's controls, with no server and no Textual."""

import random

from tapete.games.v1 import games_pb2
from tapete.v1 import table_pb2 as pb
from tapete.v1.events_pb2 import END_KIND_FINISHED
from tapete.v1.lobby_pb2 import GameOffer
from tapete_bots import new_bot, play_out
from tapete_rules import GAMES, new_match
from tapete_rules.core.wire import event_bytes, view_bytes
from tapete_terminal.controls import Controls
from tapete_terminal.match_state import MatchState
from tapete_terminal.prompts import Prompts


class Offline:
    """Bots play every seat, and `seat` is shown what a table would tell it."""

    def __init__(self, game, seats=None, *, seat=0, seed="1", name="", stake=0, **terms):
        kind, self.seat = GAMES[game], seat
        seats = seats or kind.usual_seats
        self.match, self._rehearsal = (
            new_match(game, seats=seats, seed=seed.encode(), **terms) for _ in "12"
        )
        self._bots = [new_bot(game, each, seed=f"{seed} {each}") for each in range(seats)]
        self.now, self.orders = 0, []
        info = pb.TableInfo(
            game=game,
            your_seat=seat,
            stake=stake,
            in_pairs=kind.has_pairs(seats, terms.get("options", {})),
            seats=[{"bot": not name, "player_id": "p", "entry": 1}] * seats,
        )
        offer = GameOffer(id=game, name=kind.name)
        self.prompts = Prompts(kind.name)
        self.state = self.prompts.state = MatchState(
            offer, info, self._update(()), {"p": name}, lambda: self.now
        )
        self.controls = Controls(self.prompts, self.orders.append)

    @property
    def legal(self):
        return self.match.legal_moves(self.seat)

    @property
    def text(self):
        return "\n".join(self.controls.canvas.lines())

    def steps(self):
        """Stops at the start, and after each step."""
        yield
        for step in play_out(self._rehearsal, self._bots, random.Random(0)):
            self.show(self.match.apply(step).events)
            yield

    def until(self, is_so):
        assert any(is_so() for _ in self.steps())
        return self

    def show(self, events):
        self.state.take(self._update(events))
        self.controls.changed()

    def wait(self, seconds):
        self.now += seconds
        self.controls.changed()

    def _update(self, events):
        match = self.match
        told = filter(None, (event.seen_by(self.seat) for event in events))
        update = pb.Update(
            events=[games_pb2.Event.FromString(event_bytes(event)) for event in told],
            view=games_pb2.View.FromString(view_bytes(match.view(self.seat))),
            legal_moves=self.legal,
            waiting_for=match.waiting_for(),
            deadline_ms=round((self.now + 20) * 1000),
        )
        if outcome := match.outcome():
            scores = match.view(self.seat).scores
            paid = [190 * (seat in outcome.winners) for seat in range(match.seats)]
            update.ending.CopyFrom(
                pb.Ending(kind=END_KIND_FINISHED, winners=outcome.winners, scores=scores, paid=paid)
            )
        return update
