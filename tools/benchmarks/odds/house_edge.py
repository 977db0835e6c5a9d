"""What Blackjack's house wins from basic strategy, as a share of first bets."""

from collections.abc import Iterator
from functools import partial

from benchmarks.odds.estimates import estimate
from benchmarks.odds.run import Row, Run
from tapete_bots import new_bot
from tapete_rules import new_match

BET = 2
BUY_IN = 1_000_000
ROUNDS_A_MATCH = 1_000


def match_edge(rounds: int, seed: str) -> float:
    """One seat, whose buy-in outlasts any run of losses: so every round is played, and is independent."""
    options = {"rounds": rounds, "min_bet": BET, "max_bet": BET}
    match = new_match("blackjack", seats=1, seed=seed.encode(), options=options, entries=[BUY_IN])
    bot, bet = new_bot("blackjack", 0, options=options), f"bet {BET}"
    while (outcome := match.outcome()) is None:
        legal = match.legal_moves(0)
        move = bet if bet in legal else bot.choose(match.view(0), legal)
        assert move
        match.play(0, move)
    return (BUY_IN - outcome.scores[0]) / (BET * rounds)


def rows(run: Run) -> Iterator[Row]:
    yield "Rounds", "House edge", "95% interval"
    rounds = min(ROUNDS_A_MATCH, run.size // 2)
    seeds = [f"{run.seed} blackjack {number}" for number in range(run.size // rounds)]
    edge = estimate(list(run.map(partial(match_edge, rounds), seeds)))
    yield f"{rounds * len(seeds):,}", f"{edge.mean:.2%}", f"{edge.low:.2%} to {edge.high:.2%}"
