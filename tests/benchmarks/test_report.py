"""The report's medians, ratios and verdicts, from rows small enough to work out by hand."""

from xml.etree import ElementTree

from benchmarks.speed import report, targets


def runs(peer, moves, cpu, *, table=0, lobby=0, **fields):
    by_process = dict.fromkeys(["postgresql", "wallet", "jackpot", "nats"], 0) | {
        "table": table,
        "lobby": lobby,
    }
    same = {"p50_ms": 1, "p99_ms": 20, "server_rss_mib": 100, "driver_cpu_us_per_move": 50}
    same |= {"server_cpu_us_per_move": cpu, "cpu_us_per_move_by_process": by_process}
    return [
        {"peer": peer, "store": "memory", "run": run, "moves_per_s": rate, **same, **fields}
        for run, rate in enumerate(moves, 1)
    ]


MOVES = [
    *runs("boardgame.io", [1000, 2000, 1600], 500),
    *runs("tapete", [1500, 2200, 2000], 750, lobby=100, transport="websocket", table_replicas=1),
    *runs("tapete", [700, 900, 800], 1500, transport="grpc", table_replicas=1),
]


def verdicts(**rows_by_part):
    """Each target's measure, with what was measured and the verdict."""
    cells = [line.strip("| ").split(" | ") for line in list(targets.verdicts(rows_by_part))[3:]]
    return {measure: (measured, verdict) for measure, _, measured, _, verdict in cells}


def test_a_ratio_is_of_the_medians_and_its_range_is_of_the_rounds():
    # 2,000 / 1,600, and in the rounds 1.5, 1.1 and 1.25.
    line = "| tapete, websocket / boardgame.io, memory | 1.25 (1.10 to 1.50) | 1.50 | 1.00 | 1.00 |"
    assert line in report.tables(MOVES)


def test_each_target_is_met_missed_or_not_run():
    found, pair = verdicts(moves=MOVES), "tapete, websocket / boardgame.io, memory"
    assert found[f"Moves a second: {pair}"] == ("1.25 (1.10 to 1.50)", "met")
    assert found[f"p99: {pair}"] == ("1.00", "met")
    assert found[f"Server CPU a move: {pair}"] == ("1.50", "MISSED")
    assert found[f"Lobby CPU a match: {pair}"] == ("0.20", "met")
    assert found["Moves a second: tapete, grpc / boardgame.io, postgresql"] == ("", "not run")


def test_replicas_are_judged_by_the_table_services_cpu_alone():
    rows = [
        row
        for replicas, table in [(1, 200), (2, 250), (4, 280)]
        for row in runs("tapete", [1000], 900, table=table, transport="websocket", table_replicas=replicas)
    ]
    found = [each for measure, each in verdicts(replicas=rows).items() if measure.startswith("Table CPU")]
    assert found == [("1.25", "met"), ("1.40", "MISSED")]


def test_only_a_whole_crowd_can_meet_the_crowds_targets():
    row, measure = {"run": 1, "p99_ms": 40, "table_rss_mib": 500, "restart_s": 4}, "with 8,000 connections"
    whole = verdicts(crowd=[{**row, "connections": 8000}])
    assert whole[f"p99 {measure}, ms"] == ("40.00", "met")
    assert whole[f"Memory {measure}, MiB"] == ("500", "MISSED")
    assert verdicts(crowd=[{**row, "connections": 4000}])[f"p99 {measure}, ms"] == ("", "not run")


def test_only_a_whole_knockout_can_meet_its_targets():
    row, measure = {"run": 1, "seated_s": 5, "p99_ratio": 2.5}, "Seating a first round of 1,024, s"
    whole = verdicts(knockout=[{**row, "entrants": 1024}])
    assert whole[measure] == ("5.00", "met")
    assert whole["Other tables' p99 meanwhile, against without"] == ("2.50", "MISSED")
    assert verdicts(knockout=[{**row, "entrants": 512}])[measure] == ("", "not run")


def test_a_part_that_runs_once_is_judged():
    assert verdicts(join=[{"p50_ms": 63}])["From `Join` to a seat, idle, ms"] == ("63.00", "MISSED")


def test_the_chart_has_a_bar_for_each_transport_and_peer():
    texts = [each.text for each in ElementTree.fromstring(report.chart(MOVES)).findall("{*}text")]
    assert texts[:3] == ["tapete, websocket", "tapete, grpc", "boardgame.io, memory"]
    assert texts[3:7] == ["Moves a second", "2,000", "800", "1,600"]
