"""The lobby's SQL schema, and the transaction through which players and tickets are loaded and saved."""
