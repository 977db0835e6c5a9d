"""What each seat is told of an entry. Nothing here reads an entry's data, which can name hidden cards."""

from collections.abc import Collection
from functools import lru_cache

from tapete.v1 import table_pb2 as pb
from tapete_log import entries as kinds
from tapete_log.entries import Entry
from tapete_log.payout import coins_to_win
from tapete_log.results import match_ended
from tapete_log.signing import Seal
from tapete_log.table_log import NOT_READY, STALL, TAKEOVER, THE_HOUSE, TableLog
from tapete_rules import GAMES, IllegalMove
from tapete_rules.catalogue import plug_in_descriptors
from tapete_rules.core.notation import Notation
from tapete_rules.core.wire import nested, typed, view_bytes
from tapete_rules.structured_moves import structure
from tapete_table.streams.serialised_events import SerialisedEvents, seen_by

_NOTICES = {
    kinds.READY: pb.SeatNotice.KIND_READY,
    kinds.LATE: pb.SeatNotice.KIND_LATE,
    kinds.AWAY: pb.SeatNotice.KIND_AWAY,
    kinds.BACK: pb.SeatNotice.KIND_BACK,
    kinds.LEFT: pb.SeatNotice.KIND_LEFT,
}
_VIEW, _LEGAL_MOVES = pb.Update.VIEW_FIELD_NUMBER, pb.Update.LEGAL_MOVES_FIELD_NUMBER
_UPDATE = pb.PlayResponse.UPDATE_FIELD_NUMBER


def told_seats(log: TableLog, entry: Entry, events: SerialisedEvents) -> Collection[int] | None:
    """The seats to which an entry shows something. None is everyone."""
    if entry.deadline or entry.kind in kinds.LAST:
        return None
    if entry.kind in _NOTICES and entry.kind != kinds.READY and not log.opening.kind.room:
        return None
    seats = {entry.seat}
    for _, only, otherwise in events:
        if only is None or otherwise:
            return None
        seats.update(only)
    return seats


def heading(entry: Entry, look_ms: int = 0) -> pb.Update:
    update = pb.Update(seq=entry.seq, time_ms=entry.at, receipt=bytes.fromhex(entry.hash))
    if look_ms:
        update.look_ms = look_ms
    if entry.kind in _NOTICES:
        update.notice.seat, update.notice.kind = entry.seat, _NOTICES[entry.kind]
    return update


def time_to_look(log: TableLog) -> int:
    """Milliseconds, after the last entry. Short clocks shorten it, but long ones do not draw it out."""
    seconds = log.match.time_to_look(log.events) if log.match else 0
    return round(seconds * 10 * min(100, log.opening.clock_percent)) if seconds else 0


def missed(log: TableLog, entry: Entry, events: SerialisedEvents, seat: int | None) -> bytes:
    """Empty if the entry shows this seat nothing."""
    told = told_seats(log, entry, events)
    if told is not None and seat not in told:
        return b""
    update = heading(entry)
    update.missed = True
    return nested(_UPDATE, update.SerializeToString() + seen_by(events, seat))


class CurrentUpdate:
    """The table as it stands. What is public is serialised once, however many are told."""

    def __init__(
        self,
        log: TableLog,
        update: pb.Update,
        events: SerialisedEvents,
        deadline: int,
        ending: pb.Ending | None,
    ) -> None:
        if ending:
            update.phase = pb.PHASE_OVER
            update.ending.CopyFrom(ending)
        elif log.match:
            update.phase, update.deadline_ms, update.turn_ms = pb.PHASE_PLAYING, deadline, log.turn_ms
            update.waiting_for.extend(log.match.waiting_for())
        else:
            update.phase, update.deadline_ms, update.turn_ms = pb.PHASE_GATHERING, deadline, log.turn_ms
            update.waiting_for.extend(seat for seat in range(len(log.opening.seats)) if seat not in log.seeds)
        self._match = log.match
        self._cannot_move = range(len(log.opening.seats)) if ending else log.left
        self._public = update.SerializeToString()
        self._events = events
        self._for_spectators = b""

    def to(self, seat: int | None, structured: bool = False) -> bytes:
        if seat is None and self._for_spectators:
            return self._for_spectators
        update = self._public + seen_by(self._events, seat)
        if self._match:
            update += nested(_VIEW, view_bytes(self._match.view(seat)))
            if seat is not None and seat not in self._cannot_move:
                legal = self._match.legal_moves(seat)
                for move in legal:
                    update += nested(_LEGAL_MOVES, move.encode())
                if structured and legal:
                    update += _structured(self._match.notation, tuple(legal))
        response = nested(_UPDATE, update)
        if seat is None:
            self._for_spectators = response
        return response


@lru_cache(maxsize=256)
def _structured(notation: Notation, legal: tuple[str, ...]) -> bytes:
    """A long list, such as all the bets, comes again and again."""
    return pb.Update(structured_moves=structure(notation, legal)).SerializeToString()


def whole_table(
    log: TableLog,
    seat: int | None,
    now: int,
    deadline: int,
    ending: pb.Ending | None,
    structured: bool = False,
) -> bytes:
    """The first current update of a stream."""
    update, opening = heading(log.last), log.opening
    update.ClearField("notice")
    update.table.CopyFrom(
        pb.TableInfo(
            table_id=log.table,
            game=opening.game,
            your_seat=seat,
            stake=opening.stake,
            rake=opening.rake,
            jackpot_share=opening.jackpot_share,
            private=opening.private,
            options={name: int(value) for name, value in opening.options.items()},
            commitment=bytes.fromhex(opening.commitment),
            server_time_ms=now,
            rules_version=opening.rules,
            in_pairs=opening.game in GAMES and opening.kind.has_pairs(len(opening.seats), opening.options),
            descriptors=plug_in_descriptors(opening.game, opening.rules),
        )
    )
    for number, terms in enumerate(opening.seats):
        update.table.seats.add(
            player_id=terms.player,
            bot=not terms.player,
            entry=terms.entry,
            ready=number in log.seeds,
            away=number in log.away,
            left=number in log.left,
            seed_hash=bytes.fromhex(terms.seed_hash),
        )
    if log.entries[0].kind == kinds.OPEN:  # an abort can name a game that there is not
        update.table.prize_coins = coins_to_win(opening)
        for name, share in opening.kind.prizes:
            update.table.prizes.add(
                name=name, coins=coins_to_win(opening, opening.options.get(share.name, 0))
            )
    return CurrentUpdate(log, update, (), deadline, ending).to(seat, structured)


def ending_of(log: TableLog, seal: Seal, upgraded_at: int | None) -> pb.Ending:
    """An interruption is given as `not_ready` too, since that is what tells a client to join again."""
    ended, data = match_ended(log), log.last.data
    pays_forfeits = upgraded_at is not None and log.last.at >= upgraded_at
    forfeits = [seat.forfeit for seat in ended.seats]
    is_interrupted = (
        ended.void_reason in (STALL, TAKEOVER) and isinstance(data, dict) and data["by"] == THE_HOUSE
    )
    return pb.Ending(
        kind=ended.kind,
        winners=[number for number, seat in enumerate(ended.seats) if seat.winner],
        scores=[seat.score for seat in ended.seats],
        paid=[seat.paid for seat in ended.seats],
        jackpot_seats=[number for number, seat in enumerate(ended.seats) if seat.jackpot_winner],
        forfeits=forfeits if pays_forfeits and any(forfeits) else [],
        void_reason=NOT_READY if is_interrupted else ended.void_reason,
        interruption=ended.void_reason if is_interrupted else "",
        secret=log.secret,
        seal=pb.Seal(
            table_id=seal.table,
            seq=seal.seq,
            time_ms=seal.at,
            hash=bytes.fromhex(seal.hash),
            key_id=seal.key,
            signature=bytes.fromhex(seal.signature),
        ),
    )


def accepted(action_id: str, entry: Entry | None) -> bytes:
    seq, receipt = (entry.seq, bytes.fromhex(entry.hash)) if entry else (0, b"")
    answer = pb.Answer(action_id=action_id, seq=seq, receipt=receipt)
    return nested(pb.PlayResponse.ANSWER_FIELD_NUMBER, answer.SerializeToString())


def refused(action_id: str, why: IllegalMove) -> bytes:
    refusal = pb.Refusal(code=why.code, params=typed(why.params), sentence=why.sentence)
    return pb.PlayResponse(answer=pb.Answer(action_id=action_id, refusal=refusal)).SerializeToString()
