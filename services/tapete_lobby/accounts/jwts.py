"""Checking the JWTs of the operator's own sign-in services against the keys that they publish."""

import asyncio
import json
import math
import time

import jwt
import structlog
from grpc import StatusCode

from tapete_lobby.accounts.sign_in import digest_of
from tapete_lobby.errors import refused
from tapete_rpc.errors import TapeteError, invalid, unavailable
from tapete_runtime.config.accounts import Provider, SignIn
from tapete_runtime.config.errors import SetupError

LONGEST_JWT = 16_384
REFETCH_S = 10.0
"""The least time between fetches, however many tokens name keys that nobody has."""
FRESH_S = 300.0
"""A key that has been withdrawn is out of use this soon."""
STALE_S = 3600.0
"""How long the last keys serve while they cannot be fetched."""

_LEEWAY_S = 30
_ALGORITHMS = [*(f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)), "EdDSA"]
_log = structlog.get_logger()


class Jwts:
    def __init__(self, settings: SignIn) -> None:
        providers = list(settings.providers)
        if url := settings.jwks_url:
            if not url.startswith(("https://", "http://")):
                raise SetupError(
                    "The setting sign_in.jwks_url is wrong: it must start with https:// or http://."
                )
            providers.append(Provider(jwks_url=url, issuer=settings.issuer, audiences=[settings.audience]))
        self._signers = list(map(_Signer, providers))

    async def subject_hash(self, token: str) -> str:
        """Names the token's account, and gives away nothing of it."""
        if not self._signers:
            raise refused("JWT_SIGN_IN_OFF", "This server has no sign-in service of the operator's.")
        if len(token) > LONGEST_JWT:
            raise invalid("jwt", f"A JWT can have {LONGEST_JWT} characters at most.")
        try:
            header = jwt.get_unverified_header(token)
            issuer = jwt.decode(token, options={"verify_signature": False}).get("iss")
        except (jwt.PyJWTError, RecursionError):
            raise _bad("It cannot be read.") from None
        if header.get("alg") not in _ALGORITHMS:
            raise _bad(f"Its algorithm must be one of {', '.join(_ALGORITHMS)}.")
        for signer in self._signers:
            if isinstance(issuer, str) and issuer in signer.provider.spellings:
                subject = await signer.subject(token, header.get("kid"))
                return _hash_of(signer.provider, subject)
        raise _bad("Its `iss` is not that of any of this server's providers.")

    def hashes_of(self, subject: str) -> list[str]:
        """What would name the account with this `sub`, at each provider."""
        return [_hash_of(signer.provider, subject) for signer in self._signers]


class _Signer:
    """One provider, with its own keys, so that none can vouch for another's accounts or hold up its sign-ins."""

    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        self._keys: list[jwt.PyJWK] = []
        self._fetched_at = self._tried_at = -math.inf
        self._fetching = asyncio.Lock()

    async def subject(self, token: str, key_id: str | None) -> str:
        for key in await self._keys_named(key_id):
            try:
                claims = jwt.decode(
                    token,
                    key.key,
                    _ALGORITHMS,
                    {"require": ["exp", "sub"]},
                    audience=self.provider.audiences,
                    leeway=_LEEWAY_S,
                )
            except jwt.ExpiredSignatureError:
                raise TapeteError(StatusCode.UNAUTHENTICATED, "JWT_EXPIRED", "The JWT has expired.") from None
            except (jwt.InvalidSignatureError, jwt.InvalidKeyError, TypeError):
                continue  # another key's, or of another kind
            except jwt.PyJWTError as error:
                raise _bad(f"{error}.") from None
            if not claims["sub"]:
                raise _bad("Its `sub` is empty.")
            return str(claims["sub"])
        raise _bad("None of the published keys signed it.")

    async def _keys_named(self, key_id: str | None) -> list[jwt.PyJWK]:
        def named() -> list[jwt.PyJWK]:
            return [key for key in self._keys if key_id in (None, key.key_id)]

        if not named() or time.monotonic() - self._fetched_at >= FRESH_S:
            async with self._fetching:
                if time.monotonic() - self._tried_at >= REFETCH_S:
                    await self._fetch()
        is_down = self._tried_at > self._fetched_at
        if is_down and (not named() or time.monotonic() - self._fetched_at >= STALE_S):
            raise unavailable("JWKS_UNAVAILABLE", "The sign-in service's keys cannot be fetched.", REFETCH_S)
        return named()

    async def _fetch(self) -> None:
        client = jwt.PyJWKClient(self.provider.jwks_url, cache_jwk_set=False, timeout=3)
        try:
            published = await asyncio.to_thread(client.get_jwk_set)
        except (jwt.PyJWTError, OSError, ValueError) as error:
            _log.warning(
                "the sign-in keys could not be fetched", issuer=self.provider.issuer, problem=str(error)
            )
            self._tried_at = time.monotonic()
        else:
            self._keys = [each for each in published.keys if each.public_key_use in (None, "sig")]
            self._fetched_at = self._tried_at = time.monotonic()


def _hash_of(provider: Provider, subject: str) -> str:
    return digest_of(json.dumps([provider.issuer, subject]))


def _bad(why: str) -> TapeteError:
    return TapeteError(StatusCode.UNAUTHENTICATED, "JWT_INVALID", f"The JWT is not accepted. {why}")
