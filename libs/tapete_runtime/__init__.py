"""What every service needs: settings, database, outbox, bus, access, metrics and serving."""
