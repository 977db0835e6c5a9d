"""Search for the slowest Remigio hands, and time them with cold caches: `python -m benchmarks.melds`.

One slow hand would stall every table in its process. Exits with 1 if any is over the target.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable

from tapete_bots import new_bot
from tapete_rules import new_match
from tapete_rules.families.melds.solver import solver_for
from tapete_rules.games.remigio import JOKER, MELDING, Remigio
from tapete_rules.pieces.cards import FRENCH_RANKS, Hand, rank, suit

TARGET_MS = 5.0
HELD = 11
BOT = new_bot("remigio", 0)
TASKS: dict[str, Callable[[Remigio], object]] = {
    "legal moves": lambda match: match.legal_moves(match.turn),
    "view": lambda match: match.view(match.turn),
    "default move": lambda match: match.default_move(match.turn),
    "view, legal moves and the bot's choice": lambda match: BOT.choose(
        match.view(match.turn), match.legal_moves(match.turn)
    ),
}


def milliseconds(task: Callable[[Remigio], object], match: Remigio, hand: list[str], repeats: int) -> float:
    """The least CPU time of a few tries, so that the search follows the hand and not the machine's noise."""
    match.deal.hands[match.turn], match.drawn = Hand(hand), True
    times = []
    for _ in range(repeats):
        solver_for.cache_clear()
        start = time.process_time()
        task(match)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def crowded_hand(rng: random.Random) -> list[str]:
    """Jokers, and cards from a few neighbouring ranks and suits: they make the most overlapping melds."""
    suit_count, rank_count = rng.choice([(1, 6), (1, 13), (2, 3), (2, 5), (4, 2), (4, 3)])
    suits, ranks = "cdhs"[:suit_count], (FRENCH_RANKS * 2)[rng.randrange(13) :][:rank_count]
    cards = [card for card in MELDING.pack if rank(card) in ranks and suit(card) in suits]
    jokers = rng.randrange(5)
    return [JOKER] * jokers + rng.sample(cards, HELD - jokers)


def with_one_card_changed(hand: list[str], rng: random.Random) -> list[str]:
    kept, rest = rng.sample(hand, HELD - 1), list(MELDING.pack)
    for card in kept:
        rest.remove(card)
    return [*kept, rng.choice(rest)]


def slowest(task: Callable[[Remigio], object], starts: int, steps: int) -> tuple[float, list[str]]:
    """Hill climbing, from the slowest tenth of some crowded hands."""
    rng, match = random.Random(0), new_match("remigio", seats=2, seed=b"benchmark")
    assert isinstance(match, Remigio)
    hands = [crowded_hand(rng) for _ in range(10 * starts)]
    peaks = []
    for peak in sorted((milliseconds(task, match, hand, 2), hand) for hand in hands)[-starts:]:
        for _ in range(steps):
            changed = with_one_card_changed(peak[1], rng)
            peak = max(peak, (milliseconds(task, match, changed, 2), changed))
        peaks.append((milliseconds(task, match, peak[1], 9), peak[1]))
    return max(peaks)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.melds", description=__doc__)
    parser.add_argument("--starts", type=int, default=20, help="hands to climb from; default: 20")
    parser.add_argument("--steps", type=int, default=200, help="changes tried on each; default: 200")
    arguments = parser.parse_args()
    if arguments.starts < 1:
        parser.error("--starts must be 1 or more.")
    print("| Task | Slowest hand found | Milliseconds |")
    print("| --- | --- | ---: |")
    worst = 0.0
    for name, task in TASKS.items():
        taken, hand = slowest(task, arguments.starts, arguments.steps)
        print(f"| {name} | `{' '.join(sorted(hand, key=MELDING.pack.index))}` | {taken:.2f} |", flush=True)
        worst = max(worst, taken)
    if worst >= TARGET_MS:
        sys.exit(f"The slowest hand takes {worst:.2f} ms, and the target is under {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
