"""The figures of docs/odds.md, from fixed seeds: `python -m benchmarks.odds`."""
