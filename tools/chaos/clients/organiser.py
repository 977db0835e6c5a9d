"""The operator's part in the tournaments: opening one after another, and calling some off."""

import asyncio
import itertools
import random

from chaos.clients.crowd import Crowd
from chaos.clients.series import Series
from chaos.waiting import unless_refused
from tapete.v1 import tournaments_pb2 as pb
from tapete_client import Client, TapeteError
from tapete_runtime.clock import now_ms

_OPEN_SECONDS = 3
_WHY = "A chaos run."


class Organiser:
    def __init__(self, operator: Client, crowd: Crowd, seed: int) -> None:
        self._tournaments = operator.tournaments
        self._crowd = crowd
        self._rng = random.Random(f"organiser {seed}")

    async def hold(self, series: Series) -> None:
        """Until the crowd stops, and one at least has ended as it was meant to: a fault can keep its players away."""
        has_shown = False
        for number, terms in enumerate(itertools.cycle(series.terms), 1):
            if has_shown and self._crowd.stopping.is_set():
                break
            try:
                if await self._open(name := f"{series.name}-{number}", terms):
                    series.latest = name
                    has_shown |= await (self._cancel(name) if series.is_cancelled else self._see_out(name))
            except TapeteError as error:
                self._crowd.problems.append(f"The organiser was told {error.reason}: {error.sentence}")
                await asyncio.sleep(1)
        series.has_ended = True

    async def _open(self, name: str, terms: pb.TournamentTerms) -> bool:
        timed = pb.TournamentTerms()
        timed.CopyFrom(terms)
        timed.starts_ms = now_ms() + _OPEN_SECONDS * 1000
        try:
            await self._tournaments.create(name, timed, _WHY)
        except TapeteError as error:
            if error.metadata.get("field") != "starts_ms":  # an outage has lasted until after its start
                raise
            return False
        return True

    async def _see_out(self, name: str) -> bool:
        return (await self._tournaments.result(name)).tournament.state == pb.TOURNAMENT_STATE_FINISHED

    async def _cancel(self, name: str) -> bool:
        await asyncio.sleep(self._rng.uniform(1, 2 * _OPEN_SECONDS))
        with unless_refused("TOURNAMENT_OVER"):
            tournament = await self._tournaments.cancel(name, _WHY)
            return tournament.called_off_reason == "operator" and tournament.entrants > 0
        return False
