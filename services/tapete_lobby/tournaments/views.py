"""A tournament's standings and bracket, worked out once for each change, however many are looking."""

import time
from collections.abc import Iterable, Sequence

from tapete.v1 import tournaments_pb2 as pb
from tapete_lobby.accounts.names import names_of
from tapete_lobby.model.tournaments import TournamentRow
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.tournaments.listing import shown
from tapete_lobby.tournaments.replays import Replays
from tapete_lobby.tournaments.store import unknown_tournament
from tapete_log.tournaments import steps
from tapete_log.tournaments.knockout import BracketMatch, Knockout
from tapete_log.tournaments.standings import Standing
from tapete_log.tournaments.tournament import Tournament
from tapete_runtime.batching import Batcher

TOP_STANDINGS, LAST_MATCHES = 50, 64
_KEPT_S = 10
"""Names can change while a tournament does not."""


class Snapshot:
    """The state is shared with later snapshots, so a match can be shown a step or two ahead of the standings."""

    def __init__(self, row: TournamentRow, state: Tournament) -> None:
        self.row, self._state, self.made_at = row, state, time.monotonic()
        self.standings = state.standings()
        self._by_player = {player: each for each in self.standings for player in each.players}
        self._bracket = state.play if isinstance(state.play, Knockout) else None
        rounds = self._bracket.rounds if self._bracket else []
        self.matches = [match for each in rounds for match in each]
        last = self.matches[-LAST_MATCHES:]
        is_cut = len(last) < len(self.matches) and last[0].index > 0
        self.common = pb.TournamentView(
            tournament=shown(row),
            standings=map(self.standing, self.standings[:TOP_STANDINGS]),
            bracket=[self.match(each) for each in last if not (is_cut and each.round == last[0].round)],
            rounds=len(rounds),
        )

    def view(self, player: str) -> pb.TournamentView:
        if player not in self._by_player or player not in self._state.named:
            return self.common
        view = pb.TournamentView()
        view.CopyFrom(self.common)
        view.tournament.entered = True
        view.own.partner_id = self._state.named[player]
        view.own.table_id = self._state.table_of.get(player, "")
        view.own.standing.CopyFrom(self.standing(self._by_player[player]))
        if self._bracket:
            view.own.match.CopyFrom(self.match(self._bracket.match_of[player]))
        return view

    def standing(self, standing: Standing) -> pb.TournamentStanding:
        prizes = self._state.end.prizes if isinstance(self._state.end, steps.Finished) else {}
        return pb.TournamentStanding(
            rank=standing.rank,
            player_ids=standing.players,
            points=standing.points,
            played=standing.played,
            out=standing.is_out,
            prize=sum(prizes.get(player, 0) for player in standing.players),
        )

    def match(self, match: BracketMatch) -> pb.BracketMatch:
        listed = pb.BracketMatch(round=match.round, index=match.index, table_id=match.table)
        for side in match.sides:
            listed.sides.add(
                player_ids=side.players,
                draw_place=side.place,
                won=side is match.winner,
                forfeited=side.has_forfeited and side is not match.winner,
            )
        if match.is_decided:
            listed.state = pb.BRACKET_STATE_DECIDED
        elif self._bracket and match in self._bracket.called:
            listed.state = pb.BRACKET_STATE_CALLED
            listed.until_ms = self.row.call_ends_at(match, self._state.terms.call_ms)
        elif match.table:
            listed.state = pb.BRACKET_STATE_PLAYING
        return listed


def players_in(standings: Iterable[pb.TournamentStanding], matches: Iterable[pb.BracketMatch]) -> set[str]:
    in_bracket = {player for match in matches for side in match.sides for player in side.player_ids}
    return in_bracket.union(*(each.player_ids for each in standings))


class Views:
    def __init__(self, store: LobbyStore) -> None:
        self._store = store
        self._replays = Replays()
        self._snapshots: dict[str, Snapshot] = {}
        self._reads = Batcher("readings of tournaments", self._read, interval=0.02)

    async def latest(self, tournament: str) -> Snapshot:
        return await self._reads.submit(tournament)

    async def _read(self, asked: list[str]) -> Sequence[Snapshot | Exception]:
        kept = {
            key: each for key, each in self._snapshots.items() if time.monotonic() < each.made_at + _KEPT_S
        }
        async with self._store.read() as uow:
            for key, row in (await uow.tournaments.by_id(asked)).items():
                if key not in kept or kept[key].row.version != row.version:
                    kept[key] = Snapshot(row, await self._replays.state_of(uow.connection, row))
                    view = kept[key].common
                    view.display_names.update(
                        await names_of(uow.connection, players_in(view.standings, view.bracket))
                    )
        self._snapshots = kept
        return [kept.get(key) or unknown_tournament() for key in asked]
