"""The game's name, option, refusal, events and score lines: one file a language. A model wrote the Spanish."""
