"""What stops a command from starting."""


class SetupError(Exception):
    """Something that the operator must put right. Its text says what, in a sentence."""
