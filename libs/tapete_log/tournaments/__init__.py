"""A tournament as a list of steps, and the standings and prizes that follow. The lobby and the audit both run this.

`docs/tournaments.md` has the rules, and `docs/log-format.md` the records.
"""
