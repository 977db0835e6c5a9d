"""Who is calling: issuing and checking JWTs."""

import functools
import hmac
import time
from enum import StrEnum
from typing import NamedTuple

import jwt
from grpc import StatusCode

from tapete_rpc.errors import TapeteError
from tapete_runtime.auth.key_file import OPERATOR, SHARED
from tapete_runtime.auth.keys import Keys
from tapete_runtime.config.settings import SERVICES

LONGEST_AUTHORIZATION = 2048
"""A longer one is not read: that would take milliseconds, before anyone is known who could pay for them."""
_ISSUER = "tapete"
_REMEMBERED, _LONGEST_REMEMBERED = 50_000, 512


class Role(StrEnum):
    PLAYER = "player"
    AUDITOR = "auditor"
    OPERATOR = "operator"
    SUPPORT = "support"
    BACK_END = "back_end"
    SERVICE = "service"


class Identity(NamedTuple):
    role: Role
    id: str
    """A player's id, or the name of a service or of someone on the staff."""
    expires: float
    key: str = ""
    """The id of the key that signed the token."""
    network: str = ""
    """A guest's: the same for all who signed in from one address. Tokens of 0.1.0 have none."""
    token_id: str = ""
    """A named token's. It works only while the lobby has it on its list."""
    only_for: str = ""
    """A service's or a command's: the one kind of request, or the one message, for which it is good."""


class Tokens:
    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self._decoded = functools.lru_cache(_REMEMBERED)(self._decode)

    def issue(
        self,
        role: Role,
        subject: str,
        seconds: float,
        *,
        guest_from: str = "",
        token_id: str = "",
        only_for: str = "",
    ) -> str:
        """`guest_from` is the address that a guest signs in from. The token holds only a keyed hash of it.

        Raises SetupError if the key file has no key that may sign it.
        """
        key = self.keys.token_key(_holder_of(role, subject))
        claims = {"iss": _ISSUER, "sub": subject, "role": role.value, "exp": int(time.time() + seconds)}
        if guest_from:
            claims["net"] = hmac.digest(key.secret, f"network:{guest_from}".encode(), "sha256")[:6].hex()
        if token_id:
            claims["jti"] = token_id
        if only_for:
            claims["for"] = only_for
        return jwt.encode(claims, key.signing, key.algorithm, headers={"kid": key.id})

    def check(self, authorization: str, *, comes_again: bool = True) -> Identity:
        """For the value of an `authorization` header. One that never comes again would only crowd the others out."""
        if not authorization:
            raise _refused("TOKEN_MISSING", "Sign in, and send the token as `authorization: Bearer TOKEN`.")
        if len(authorization) > LONGEST_AUTHORIZATION:
            raise _refused(
                "TOKEN_INVALID", "That is too long to be one of this server's tokens. Sign in again."
            )
        is_remembered = comes_again and len(authorization) <= _LONGEST_REMEMBERED
        identity = (self._decoded if is_remembered else self._decode)(authorization)
        if identity.expires <= time.time():
            raise _refused("TOKEN_EXPIRED", "The token has expired. Sign in again.")
        return identity

    def is_revoked(self, identity: Identity) -> bool:
        return identity.key not in self.keys.token_keys

    def reload_keys(self) -> None:
        if self.keys.reload():
            self._decoded.cache_clear()

    def _decode(self, authorization: str) -> Identity:
        scheme, _, token = authorization.partition(" ")
        try:
            key = self.keys.token_keys[jwt.get_unverified_header(token)["kid"]]
            options: jwt.types.Options = {"verify_exp": False, "require": ["exp", "sub", "role"]}
            claims = jwt.decode(token, key.checking, [key.algorithm], options, issuer=_ISSUER)
            role, subject = Role(claims["role"]), claims["sub"]
            if scheme.lower() == "bearer" and key.holder in (SHARED, _holder_of(role, subject)):
                extras = (str(claims.get(name, "")) for name in ("net", "jti", "for"))
                return Identity(role, subject, float(claims["exp"]), key.id, *extras)
        except (jwt.PyJWTError, KeyError, TypeError, ValueError, RecursionError):
            pass
        raise _refused(
            "TOKEN_INVALID", "The token was not issued by this server, or is revoked. Sign in again."
        )


def _holder_of(role: Role, subject: str) -> str:
    """Whose key alone may sign such a token."""
    if role is Role.SERVICE:
        return subject if subject in SERVICES else "service"
    return "lobby" if role is Role.PLAYER else OPERATOR


def _refused(reason: str, sentence: str) -> TapeteError:
    return TapeteError(StatusCode.UNAUTHENTICATED, reason, sentence)
