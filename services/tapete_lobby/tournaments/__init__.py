"""Running tournaments: entries, pairings, results and schedules. Their rules are in `tapete_log.tournaments`."""
