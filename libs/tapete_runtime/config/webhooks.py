"""The settings of a webhook."""

import base64
from typing import Annotated

from pydantic import AfterValidator, Field, HttpUrl

from tapete_runtime.config.values import Section

_PREFIX = "whsec_"


def key_in(secret: str) -> bytes:
    """Raises ValueError, without repeating the secret."""
    try:
        key = base64.b64decode(secret.removeprefix(_PREFIX), validate=True)
    except ValueError:
        key = b""
    if not 24 <= len(key) <= 64:
        raise ValueError(
            f"write {_PREFIX} and then 24 to 64 bytes in base64, as `openssl rand -base64 32` gives"
        )
    return key


def _checked_secret(secret: str) -> str:
    key_in(secret)
    return secret


Secret = Annotated[str, AfterValidator(_checked_secret)]
WebhookName = Annotated[str, Field(pattern="^[a-z][a-z0-9_]{0,39}$")]


class Webhook(Section):
    url: HttpUrl = Field(repr=False)
    """Where each entry of the feed is posted."""
    secret: Secret = Field(repr=False)
    """What signs them: `whsec_`, and then 24 to 64 random bytes in base64."""
    previous_secret: Secret | None = Field(None, repr=False)
    """Signs them too, while you change the receiver's secret."""
