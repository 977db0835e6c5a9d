"""The settings of the public log."""

from typing import Annotated, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from tapete_log.transparency.checkpoints import VerifierKey
from tapete_runtime.config.values import LISTED, Section


class ListedWitness(NamedTuple):
    url: str
    key: VerifierKey

    @classmethod
    def parse(cls, text: str) -> Self:
        address, _, key = text.partition("#")
        url = urlsplit(address.strip())
        is_plain = address.isascii() and " " not in address.strip() and not (url.query or url.username)
        if not (url.scheme in ("http", "https") and url.hostname and url.port != 0 and is_plain and key):
            raise ValueError("write a witness as `tapete witness` prints it: https://HOST:PORT#KEY")
        return cls(url.geturl().rstrip("/"), VerifierKey.of_witness(key))


def _checked_witnesses(listed: list[str]) -> list[str]:
    if len({ListedWitness.parse(each).key.name for each in listed}) < len(listed):
        raise ValueError("two witnesses have one name")
    return listed


class PublicLog(Section):
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9._:/-]{1,200}$")] = "tapete"
    """Begins the log's origin: your host name, say. It is read only when the log begins, and after a restore."""
    witnesses: Annotated[list[str], LISTED, Field(max_length=8), AfterValidator(_checked_witnesses)] = []
    """Those who are asked to cosign each checkpoint, each as `URL#KEY`. One that is down delays nothing."""
