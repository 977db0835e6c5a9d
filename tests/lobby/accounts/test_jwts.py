import asyncio
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from grpc import StatusCode

from tapete_lobby.accounts import jwts
from tapete_lobby.storage import schema
from tapete_runtime.config.accounts import SignIn
from tapete_runtime.config.errors import SetupError
from tests.lobby.running_lobby import GRANT, error_of, reason_of, serving

KEYS = {
    "ec": ("ES256", ec.generate_private_key(ec.SECP256R1())),
    "ed": ("EdDSA", ed25519.Ed25519PrivateKey.generate()),
    "rsa": ("RS256", rsa.generate_private_key(65537, 2048)),
    "stranger": ("ES256", ec.generate_private_key(ec.SECP256R1())),
}


class Provider(HTTPServer):
    """An operator's sign-in service, on loopback."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Publisher)
        self.published, self.fetches = ["ec"], 0
        url = f"http://127.0.0.1:{self.server_port}/keys"
        self.settings = {"jwks_url": url, "issuer": "example", "audience": "tapete"}


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetches += 1
        keys = [
            jwt.get_algorithm_by_name(KEYS[name][0]).to_jwk(KEYS[name][1].public_key(), as_dict=True)
            | {"kid": name}
            for name in self.server.published
        ]
        self.send_response(200 if keys else 503)
        self.end_headers()
        self.wfile.write(json.dumps({"keys": keys}).encode())

    def log_message(self, *_):
        pass


def run_provider():
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


provider, second = pytest.fixture(run_provider, name="provider"), pytest.fixture(run_provider, name="second")


def listed(server, issuer, **more):
    return {"jwks_url": server.settings["jwks_url"], "issuer": issuer, "audiences": ["tapete"], **more}


def claims(**changes):
    usual = {"iss": "example", "aud": "tapete", "sub": "ana@example.com", "exp": time.time() + 600}
    return {name: value for name, value in (usual | changes).items() if value is not None}


def token(key="ec", headers=None, **changes):
    algorithm, private = KEYS[key]
    return jwt.encode(claims(**changes), private, algorithm, {"kid": key} if headers is None else headers)


async def test_only_a_token_that_is_right_in_every_way_is_accepted(provider):
    provider.published = ["rsa", "ed", "ec"]
    check = jwts.Jwts(SignIn(**provider.settings)).subject_hash
    good = [token("ec"), token("ed"), token("rsa"), token("ec", {}), token("ed", {}), token(pad="x" * 12_000)]
    assert len({await check(each) for each in good}) == 1
    assert await check(token(sub="ben")) != await check(token())
    for bad in (
        "",
        "not.a.jwt",
        token("stranger", {"kid": "ec"}),
        token("stranger", {"kid": "rsa"}),
        token("stranger"),
        token(iss="another"),
        token(iss="exam"),
        token(aud="another"),
        token(aud=None),
        token(exp=None),
        token(sub=None),
        token(sub=""),
        token(nbf=time.time() + 600),
        jwt.encode(claims(), "a shared secret of thirty-two bytes", "HS256", {"kid": "ec"}),
        jwt.encode(claims(), None, "none"),
    ):
        assert await reason_of(check(bad)) == "JWT_INVALID", bad
    assert await reason_of(check(token(exp=time.time() - 60))) == "JWT_EXPIRED"
    assert [await reason_of(check("x" * length)) for length in (16_384, 16_385)] == ["JWT_INVALID", "jwt"]
    assert provider.fetches == 1


async def test_keys_rotate_with_few_fetches_and_outlast_a_short_outage(provider, monkeypatch):
    check = jwts.Jwts(SignIn(**provider.settings)).subject_hash
    await asyncio.gather(*(check(token()) for _ in range(5)))
    provider.published = ["ec", "ed"]
    assert (await reason_of(check(token("ed"))), provider.fetches) == ("JWT_INVALID", 1)
    monkeypatch.setattr(jwts, "REFETCH_S", 0)
    assert await check(token("ed")) == await check(token("ec"))
    assert provider.fetches == 2

    provider.published = ["ed"]
    monkeypatch.setattr(jwts, "FRESH_S", 0)
    assert await reason_of(check(token("ec"))) == "JWT_INVALID"
    provider.published = []
    assert await check(token("ed"))
    assert await reason_of(check(token("rsa"))) == "JWKS_UNAVAILABLE"
    monkeypatch.setattr(jwts, "STALE_S", 0)
    assert await reason_of(check(token("ed"))) == "JWKS_UNAVAILABLE"


async def test_each_provider_vouches_only_for_its_own_accounts(provider, second):
    second.published = ["ed"]
    other = listed(second, "https://other", issuer_aliases=["other"], audiences=["ios", "web"])
    check = jwts.Jwts(SignIn(**provider.settings, providers=[other])).subject_hash
    ana = await check(token("ed", iss="https://other", aud="ios"))
    assert await check(token("ed", iss="other", aud=["web", "elsewhere"])) == ana
    assert await check(token("ec")) != ana
    for bad in (
        token("ed"),
        token("ec", iss="other", aud="ios"),
        token("ed", iss="other"),
        token("ec", aud="ios"),
        token("ec", iss=None),
        jwt.PyJWS().encode(json.dumps(claims(iss=["example"])).encode(), KEYS["ec"][1], "ES256"),
    ):
        assert await reason_of(check(bad)) == "JWT_INVALID", bad


async def test_one_provider_s_outage_stops_no_other(provider, second):
    second.published = []
    check = jwts.Jwts(SignIn(providers=[listed(second, "other"), listed(provider, "example")])).subject_hash
    assert await reason_of(check(token(iss="other"))) == "JWKS_UNAVAILABLE"
    assert await check(token())


async def test_an_account_of_release_0_1_0_is_the_same_once_its_provider_is_listed(provider):
    stored = hashlib.sha256(b'["example", "ana@example.com"]').hexdigest()
    moved = listed(provider, "example", issuer_aliases=["new"])
    assert await jwts.Jwts(SignIn(**provider.settings)).subject_hash(token()) == stored
    assert await jwts.Jwts(SignIn(providers=[moved])).subject_hash(token(iss="new")) == stored


def test_two_providers_cannot_share_an_issuer(provider):
    with pytest.raises(ValueError, match="two providers have the issuer example"):
        SignIn(**provider.settings, providers=[listed(provider, "other", issuer_aliases=["example"])])


def test_the_keys_must_come_over_http():
    with pytest.raises(SetupError, match=r"sign_in\.jwks_url"):
        jwts.Jwts(SignIn(jwks_url="keys.json", issuer="example", audience="tapete"))


async def test_an_account_signs_in_and_a_linked_guest_keeps_their_coins_and_may_win_jackpots(store, provider):
    async with serving(store, sign_in=provider.settings, jackpots={"guests_may_win": False}) as lobby:
        ana, again = lobby.caller(), lobby.caller()
        await asyncio.gather(ana.sign_in_with_jwt(token()), again.sign_in_with_jwt(token()))
        assert (ana.player_id, await ana.coins()) == (again.player_id, (GRANT, 0))

        ben, cy = await lobby.guests(2)
        assert await reason_of(ben.link_account(token())) == "ACCOUNT_TAKEN"
        assert (await error_of(ben.link_account(token(exp=1)))).code is StatusCode.INVALID_ARGUMENT
        for _ in range(2):
            assert (await ben.link_account(token(sub="ben"))).linked
        assert await reason_of(ben.link_account(token(sub="another"))) == "ALREADY_LINKED"
        await again.sign_in_with_jwt(token(sub="ben"))
        assert again.player_id == ben.player_id
        assert "example.com" not in str(await lobby.rows(schema.players))

        plan = lobby.plans[await lobby.seat([ana, ben, cy], "domino", stake=100, seats=3)]
        assert {seat.player_id for seat in plan.seats if not seat.jackpot_eligible} == {cy.player_id}

        await ben.delete_account()
        await again.sign_in_with_jwt(token(sub="ben"))
        assert again.player_id != ben.player_id
