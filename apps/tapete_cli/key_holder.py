"""The client of a command that has the operator's key file, and no token."""

from pathlib import Path
from typing import Any

from tapete_client import Addresses, Client
from tapete_rpc.channels import bearer
from tapete_runtime.auth.key_file import OPERATOR
from tapete_runtime.auth.keys import Keys
from tapete_runtime.auth.tokens import Role, Tokens

_TOKEN_SECONDS = 24 * 3600
"""A stream ends with its token, and an export can be long."""


class KeyHolder(Client):
    """Each call's token is good for that kind of request alone, since the service that gets it can use it too."""

    def __init__(self, addresses: Addresses, keys: Path, role: str, name: str, **options: Any) -> None:
        self._tokens, self._role, self._name = Tokens(Keys(keys, [OPERATOR])), Role(role), name
        super().__init__(addresses, **options)

    def _metadata_for(self, request: Any) -> tuple[tuple[str, str], ...]:
        kind = request.DESCRIPTOR.name
        return bearer(self._tokens.issue(self._role, self._name, _TOKEN_SECONDS, only_for=kind))
