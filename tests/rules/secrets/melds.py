from tapete_rules.testing import hands_and_stock

# The face-down card that closes a deal leaves the match, and a test of its own checks the event.
SECRETS = dict.fromkeys(
    ("chinchon", "chinchon-express", "remigio", "domino", "domino-express"), hands_and_stock
)
