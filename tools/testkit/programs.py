"""What every part that starts a program needs: saying that it is missing, and waiting for it."""

import time
from collections.abc import Callable


class NotInstalled(Exception):
    pass


def wait_until(is_ready: Callable[[], object], what: str, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not is_ready():
        if time.monotonic() > deadline:
            raise TimeoutError(f"{what} was not ready within {seconds} s.")
        time.sleep(0.05)
