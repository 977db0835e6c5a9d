"""The benchmark runs, and reports what it should. Its speed is not judged here, and the peers are not installed."""

import os

from benchmarks.speed import knockout, many_connections
from benchmarks.speed.drivers import python_driver
from benchmarks.speed.environment import Environment
from testkit.servers import Nats, Postgres


def check_figures(row):
    by_process = row["cpu_us_per_move_by_process"]
    assert set(by_process) == {"lobby", "table", "wallet", "jackpot", "postgresql", "nats"}
    assert min(by_process["table"], by_process["postgresql"], row["driver_cpu_us_per_move"]) > 0
    # A wrong unit would make the servers use next to no CPU, or more than the machine has.
    busy_cores = row["server_cpu_us_per_move"] * row["moves_per_s"] / 1e6
    assert 0.001 < busy_cores < os.cpu_count()
    assert 0 < row["p50_ms"] <= row["p99_ms"]


async def test_the_python_driver_plays_a_knockout_is_seated_and_a_crowd_comes_back_from_a_restart():
    with Postgres() as postgres, Nats() as nats:
        env = Environment(postgres, nats)
        async with env.tapete() as system:
            check_figures(await python_driver.measure(env, system, tables=2, warmup=0, seconds=2))
            first_round = await knockout.measure(system, entrants=16, other_tables=100, quiet_seconds=1)
            crowd = await many_connections.measure_crowd(env, system, connections=40, seconds=1)
    assert 0 < first_round["seated_s"] <= first_round["playing_s"]
    assert first_round["moves_without"] >= 99  # each table moves once a second
    assert 0 < first_round["p50_ms_during"] <= first_round["p99_ms_during"]
    assert (crowd["transport"], crowd["restart_matches"]) == ("websocket", 10)
    assert 0 < crowd["p50_ms"] <= crowd["p99_ms"]
