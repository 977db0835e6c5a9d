"""What can be wrong with a log."""

UNKNOWN_GAME = "unknown_game"
"""The code of a log that may be honest, and cannot be judged here because its game is not installed."""


class LogFault(Exception):
    """An entry that could not have been written by an honest table. `code` is stable."""

    def __init__(self, code: str, sentence: str, *, expected: object = "", found: object = "") -> None:
        super().__init__(sentence)
        self.code = code
        self.sentence = sentence
        self.expected = expected
        self.found = found
        self.seq = 0
