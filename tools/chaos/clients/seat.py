"""Playing one match as a bot, at a person's pace."""

import asyncio
import secrets
import time

from chaos.clients.crowd import Crowd
from chaos.clients.player_state import PlayerState
from chaos.clients.records import TableSession
from chaos.waiting import rest
from tapete.v1 import table_pb2 as pb
from tapete_bots import new_bot
from tapete_client import Client, MoveRefused
from tapete_rules import GAMES

_LEAVES = 0.04
"""The chance, at each move of Blackjack, that a player walks out."""


class Seat:
    def __init__(self, crowd: Crowd, player: PlayerState, client: Client, session: TableSession) -> None:
        self._crowd = crowd
        self._player = player
        self._client = client
        self._session = session
        self._table = table = session.table
        self._resume_timer = crowd.resume_timer
        self._news = asyncio.Event()
        self._thought_of = 0
        game = GAMES[table.info.game]
        self._bot = new_bot(game.id, table.info.your_seat, options=game.from_numbers(table.info.options))

    async def play(self) -> None:
        reader = asyncio.create_task(self._read())
        try:
            while not reader.done():
                self._news.clear()
                if self._choice():
                    await self._think()
                    await self._act()
                else:
                    await self._news.wait()
            await reader
            if self._table.ending or self._crowd.seated_at(self._table.id) == 1:
                self._resume_timer.forget(self._table.id)
        finally:
            reader.cancel()
            self._table.close()

    async def _read(self) -> None:
        try:
            async for update in self._table.updates():
                self._session.attached_ms = update.table.server_time_ms or self._session.attached_ms
                self._news.set()
        finally:
            self._news.set()

    def _choice(self) -> str | None:
        table = self._table
        is_asked = table.seat in table.latest.waiting_for or GAMES[table.info.game].room
        legal = table.latest.legal_moves
        return self._bot.choose(table.view, legal) if is_asked and legal else None

    async def _think(self) -> None:
        """Once a turn, though it can have many moves."""
        turn = self._table.latest.deadline_ms
        if turn != self._thought_of and not self._crowd.stopping.is_set():
            self._thought_of = turn
            seconds = self._crowd.thinking * self._player.rng.uniform(0.5, 1.5)
            await rest(seconds, self._resume_timer.hurry[self._table.id])

    async def _act(self) -> None:
        table, session = self._table, self._session
        seen, move = table.latest, self._choice()
        if move is None:
            return
        if table.info.game == "blackjack" and self._player.rng.random() < _LEAVES:
            await table.leave()
            return
        session.unanswered += 1
        sent = time.monotonic()
        try:
            await (self._repeat(move) if sent < self._player.repeats_until else table.move(move))
            self._crowd.timed_moves.append((sent, time.monotonic() - sent))
            await asyncio.sleep(0)  # for the reader to note a new stream
            self._resume_timer.confirmed(table, session.attached_ms)
        except MoveRefused:
            pass  # overtaken by another entry
        session.unanswered -= 1
        if table.latest is seen and not table.ending:
            self._news.clear()
            await rest(5, self._news)

    async def _repeat(self, move: str) -> None:
        """Three times at once, to whichever replicas, and then an old move again."""
        repeated = self._session.repeated
        action = pb.Action(id=secrets.token_hex(8), move=move, seq=self._table.latest.seq)
        answers = await asyncio.gather(*(self._send(action) for _ in range(3)))
        accepted = [answer for answer in answers if answer.seq]
        if not accepted:
            raise MoveRefused.of(answers[0].refusal)
        repeated.append((action, accepted[0]))
        old_action, old_answer = self._player.rng.choice(repeated)
        if any(answer != accepted[0] for answer in answers) or await self._send(old_action) != old_answer:
            self._player.record.problems.append(
                f"A repeated move got another answer at table {self._table.id}."
            )

    async def _send(self, action: pb.Action) -> pb.Answer:
        request = pb.MoveRequest(table_id=self._table.id, action=action)
        return (await self._client.call(self._client.table.Move, request)).answer
