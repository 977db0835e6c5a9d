"""A witness of the public log, as c2sp.org/tlog-witness has it. `tapete witness` runs it."""
