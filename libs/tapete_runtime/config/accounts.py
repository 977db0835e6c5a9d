"""The settings of signing in, and of players' names."""

from typing import Annotated, Self

from pydantic import (
    Field,
    model_validator,
)

from tapete_runtime.config.values import Count, Section, Texts, Words


class Provider(Section):
    jwks_url: Annotated[str, Field(pattern="^https?://.+")]
    """Where it publishes its keys."""
    issuer: Annotated[str, Field(min_length=1)]
    """The `iss` of its JWTs. Its accounts are stored under this, so never change it."""
    issuer_aliases: Texts = []
    """Other spellings of `iss` that it uses for the same accounts."""
    audiences: Annotated[Texts, Field(min_length=1)]
    """The `aud` of each of your apps."""

    @property
    def spellings(self) -> set[str]:
        return {self.issuer, *self.issuer_aliases}


class SignIn(Section):
    guests: bool = True
    """Whether anyone may sign in as a guest."""
    token_hours: Annotated[float, Field(gt=0, le=24 * 365)] = 24
    """How long a player's token lasts."""
    jwks_url: str = ""
    """Where your own sign-in service publishes its keys. Needs `issuer` and `audience`."""
    issuer: str = ""
    """The `iss` of your JWTs."""
    audience: str = ""
    """The `aud` of your JWTs."""
    providers: list[Provider] = []
    """More sign-in services, or one with several audiences. Each is a `[[sign_in.providers]]`."""

    @model_validator(mode="after")
    def _jwks_is_whole(self) -> Self:
        if self.jwks_url and not (self.issuer and self.audience):
            raise ValueError("jwks_url needs issuer and audience")
        spellings = [self.issuer] if self.jwks_url else []
        spellings += [each for provider in self.providers for each in provider.spellings]
        if twice := next((each for each in spellings if spellings.count(each) > 1), None):
            raise ValueError(f"two providers have the issuer {twice}. Give one of them all the audiences")
        return self

    @property
    def has_accounts(self) -> bool:
        return bool(self.jwks_url or self.providers)


class Names(Section):
    refused_words: Words = []
    """Words that a new display name cannot have, in any spelling. Longer words that contain one are allowed."""
    refused_parts: Words = []
    """The same, but refused inside longer words too."""
    changes_per_day: Count | None = None
    """How often one player may change their name. By default there is no limit."""
