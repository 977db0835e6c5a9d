"""What the commands `tapete` and `tapete-audit` share: the audit command, printing, and the handling of errors."""
