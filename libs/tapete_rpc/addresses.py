"""Saying where a call is to go."""

import re

_WRONG_SCHEME = re.compile(r"(?i)\b(https?|grpcs?|tcp)://")


def check_address(address: str) -> None:
    """Raises ValueError for one that gRPC would take for the name of a host, and then wait for.

    `http://` is not read, since it does not say which of the two ports is meant.
    """
    if found := _WRONG_SCHEME.search(address):
        raise ValueError(
            f"An address cannot begin with {found[0]}. Give the gRPC port as HOST:PORT, or the web port as "
            "ws://HOST:PORT or wss://HOST:PORT."
        )


def routed(service: str) -> tuple[tuple[str, str], ...]:
    """The header by which a gateway sends a call of OperationsService to the right service."""
    return (("tapete-service", service),)
