"""The panels shown over the table: a deal's score, the result, and help."""

from collections import Counter, defaultdict
from typing import NamedTuple

from tapete.games.v1.common_pb2 import DealScore, ScoreLine
from tapete.v1.events_pb2 import END_KIND_FINISHED
from tapete.v1.table_pb2 import Ending
from tapete_terminal.drawing.colours import (
    BRIGHT,
    PLAIN,
    QUIET,
    STRONG,
    Ink,
    Span,
    Words,
    counted,
    shortened,
    width_of,
    wrapped,
)
from tapete_terminal.match_state import MatchState
from tapete_terminal.scene import Scene

WIDTH = 74
_MOST_RANKED = 8
_LABELS = {
    "cards": "Card points",
    "marriage": "Declarations",
    "capot": "Every trick",
    "brelan": "Four of a kind",
    "unmelded": "Loose cards",
    "plain": "Closed",
    "low_card": "Closed, with a low card",
    "chinchon": "Chinchón",
    "chinchon_with_wild": "Chinchón, with the wild card",
    "no_bet": "No bet",
}
_KEYS = (
    "Click, or move with the arrows and pick with Enter or Space.",
    "An underlined letter picks its button, and digits jump to a number.",
    "Esc takes back a half-made move. / types one instead.",
    "Tab shows the score, ! says something, and q leaves the table.",
)


class Overlay(NamedTuple):
    title: str
    lines: list[Words]


def help_overlay(state: MatchState) -> Overlay:
    lines = [line for paragraph in state.layout.aim for line in [*wrapped(paragraph, WIDTH - 4), ""]]
    return Overlay("How to play", [*lines, *([Span(line, QUIET)] for line in _KEYS)])


def score_overlay(state: MatchState) -> Overlay:
    scene, layout = state.scene, state.layout
    score: DealScore | None = layout.last_deal(scene.view)
    if score is None:
        return Overlay("Score", _ranking(state, Ending(scores=scene.view.scores)))
    shown = layout.showdown(scene)
    room = max((width_of(scene.names[seat]) for seat, _ in shown), default=0) + 2
    hands: list[Words] = [
        [
            scene.names[seat] + " " * (room - width_of(scene.names[seat])),
            *([hand] if isinstance(hand, str) else hand),
        ]
        for seat, hand in shown
    ]
    return Overlay(
        f"Deal {score.deal}: {layout.unit}", [*hands, *[""] * bool(hands), *_itemised(scene, score)]
    )


def result_overlay(state: MatchState) -> Overlay:
    scene = state.scene
    balance = "" if state.balance is None else f" You have {counted(state.balance, 'coin')}."
    if not scene.update.HasField("ending"):
        score = scene.view.scores[scene.seat]
        return Overlay(
            "You have left", [f"You leave with {score:,} {state.layout.unit}.", "", balance.strip()]
        )
    ending = scene.update.ending
    coins: list[Words] = [*wrapped(_coins(state, ending) + balance, WIDTH)]
    if ending.kind != END_KIND_FINISHED:
        why = wrapped(f"The reason: {shortened(ending.void_reason, 200)}", WIDTH)
        return Overlay("The match was called off", [*why, "", *coins])
    return Overlay(_verdict(scene, ending), [*_ranking(state, ending), "", *coins])


def _verdict(scene: Scene, ending: Ending) -> str:
    if scene.seat in ending.winners:
        return "A draw" if len(ending.winners) == len(scene.names) > 1 else "You win!"
    if not ending.winners:
        return "Game over"
    return f"{scene.named(ending.winners)} {'wins' if len(ending.winners) == 1 else 'win'}"


def _coins(state: MatchState, ending: Ending) -> str:
    info, seat = state.info, state.info.your_seat
    if not info.stake:
        return "Played for no coins."
    staked = info.stake if state.is_banked else info.stake * info.seats[seat].entry
    jackpot = " The jackpot is yours too!" * (seat in ending.jackpot_seats)
    forfeit = _paid(ending, seat) - ending.paid[seat]
    forfeited = f" The winner left, so {forfeit:,} of that passed to you." * bool(forfeit)
    return f"You staked {staked:,} and are paid {_paid(ending, seat):,}.{forfeited}{jackpot}"


def _paid(ending: Ending, seat: int) -> int:
    return ending.paid[seat] + (ending.forfeits[seat] if ending.forfeits else 0)


def _ranking(state: MatchState, ending: Ending) -> list[Words]:
    """Winners first. A crowd is cut short, but never without the player."""
    scene, has_coins = state.scene, bool(state.info.stake and ending.paid)
    sign = 1 if state.layout.low_wins else -1
    seats = sorted(
        range(len(scene.names)), key=lambda seat: (seat not in ending.winners, sign * ending.scores[seat])
    )
    if scene.seat not in seats[:_MOST_RANKED]:
        seats.insert(_MOST_RANKED - 1, scene.seat)
    lines = [_row("", 20, [state.layout.unit, *["coins"] * has_coins], 15, QUIET)]
    for seat in seats[:_MOST_RANKED]:
        cells = [f"{ending.scores[seat]:,}"] + ([f"{_paid(ending, seat):,}"] if has_coins else [])
        has_won = seat in ending.winners
        lines.append(
            _row(
                f"{'★' if has_won else ' '} {scene.names[seat]}", 20, cells, 15, BRIGHT if has_won else PLAIN
            )
        )
    return lines + [f"  and {len(scene.names) - _MOST_RANKED} more"] * (len(scene.names) > _MOST_RANKED)


def _itemised(scene: Scene, score: DealScore) -> list[Words]:
    """A row for each kind of line, and a column for each seat or pair."""
    columns = [scene.seat, *scene.others[: 1 if scene.in_pairs else None]]
    rows: dict[str, Counter[int]] = defaultdict(Counter)
    for line in score.lines:
        rows[_label(line)].update(dict.fromkeys(line.seats, line.points))
    room = max(map(len, [*rows, "Match total"])) + 1
    width = min(10, (WIDTH - room) // len(columns))
    names = (
        ["Us", "Them"] if scene.in_pairs else [shortened(scene.names[seat], width - 1) for seat in columns]
    )
    return [
        _row("", room, names, width, QUIET),
        *(
            _row(label, room, [str(points[seat]) if seat in points else "" for seat in columns], width)
            for label, points in rows.items()
        ),
        [Span("─" * (room + width * len(columns)), QUIET)],
        _row("Match total", room, [str(score.totals[seat]) for seat in columns], width, STRONG),
    ]


def _label(line: ScoreLine) -> str:
    label = _LABELS.get(line.code, line.code.replace("_", " ").capitalize())
    if "round" in line.params:
        return f"{line.params['round'].text.capitalize()}: {label.lower()}"
    return f"Times {line.params['times'].number}" if "times" in line.params else label


def _row(label: str, room: int, cells: list[str], width: int, ink: Ink = PLAIN) -> Words:
    text = (
        label
        + " " * (room - width_of(label))
        + "".join(" " * (width - width_of(cell)) + cell for cell in cells)
    )
    return [Span(text, ink)]
