"""Checks exports with no server, and trusts nothing in them. `docs/auditing.md` lists the checks.

The names exported here are the library's public face. The modules behind them may change.
"""

from tapete_audit.auditing import audit
from tapete_audit.findings import Finding, UnusableInput
from tapete_audit.report.report import Report

__all__ = ["Finding", "Report", "UnusableInput", "audit"]
